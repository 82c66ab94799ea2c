/* The calls behind the hosts' plots and printouts. Users do not call them. */
#include "bridge/call.h"
#include "report/stored.h"

/* ---- Results, as their host stores them ---- */

/* The fields that printouts and pictures read. The others can be large. */
static const char *const FIELDS[] = {
    "estimates", "variables",    "levels",    "pairs",   "components", "clusters",
    "design",    "point_ratios", "level",     "p.value", "p",          "n",
    "data.name", "null",         "statistic", "measure", "aspects"};

static gmmkl_status read_result(const gk_call *call, gmmkl_object result, gmmkl_node *record) {
  const gmmkl_inputs groups = gk_items(call, gk_field(call, result, "comparisons"));
  if (groups.count == 0) return gk_read_members(call, result, FIELDS, GK_COUNT(FIELDS), record);
  gmmkl_node *list = GK_NEW(call->ctx, gmmkl_node, groups.count + 1);
  GK_TRY(call->ctx->status);
  *list = (gmmkl_node){GMMKL_NODE_LIST, "comparisons", .count = groups.count, .items = list + 1};
  *record = (gmmkl_node){GMMKL_NODE_RECORD, .count = 1, .items = list};
  for (size_t g = 0; g < groups.count; g++)
    GK_TRY(gk_read_members(call, groups.each[g].object, FIELDS, GK_COUNT(FIELDS), &list[g + 1]));
  return GMMKL_OK;
}

/* R has a list of x and y under one name, where Octave has a field for each. */
static gmmkl_object side_of(const gk_call *call, gmmkl_object result, size_t side,
                            const char *r_name, const char *matlab_name) {
  const char *symbol = side == 0 ? "x" : "y";
  return call->matlab ? gk_field(call, result, gk_print("%s_%s", symbol, matlab_name).text)
                      : gk_field(call, gk_field(call, result, r_name), symbol);
}

static gmmkl_status read_fits(gk_call *call, gmmkl_object result, gmmkl_scene *scene) {
  static const char *const labels[][2] = {{"x$fits$x", "x$fits$y"}, {"r.x_fit", "r.y_fit"}};
  const gmmkl_model **fits = GK_NEW(call->ctx, const gmmkl_model *, 2);
  GK_TRY(call->ctx->status);
  scene->models = fits;
  for (size_t side = 0; side < 2; side++) {
    const gmmkl_object fit = side_of(call, result, side, "fits", "fit");
    if (fit)
      fits[scene->model_count++] =
          call->reader->model(call->reader->user, fit, labels[call->matlab][side]);
  }
  return GMMKL_OK;
}

static gmmkl_status report(gk_call *call) {
  gmmkl_node result;
  gmmkl_scene scene = {0};
  const char *text = NULL;
  GK_TRY(read_result(call, call->in[0].object, &result));
  if (gk_part_of(&result, "estimates")) GK_TRY(read_fits(call, call->in[0].object, &scene));
  GK_TRY(gmmkl_report(call->ctx, &result, scene.model_count == 2 ? scene.models : NULL,
                      &call->in[1].value, &text));
  return gk_return(call, NULL, gk_word_item(call, text));
}

const gmmkl_call gk_call_report = {
    report, "text = __gmm_report__ (r)", GK_NO_OPTIONS, .required = 1,
    .arguments = {{"x", "r", GK_IN_OBJECT}, {"digits", NULL, GK_IN_VALUE}}};

static gmmkl_status candidates(gk_call *call) {
  const gmmkl_node selection = gk_node_of(call, call->in[0].object);
  const gmmkl_value criterion = gk_value_of(call, call->in[1].object);
  gmmkl_candidates found;
  GK_TRY(gmmkl_read_candidates(call->ctx, &selection, &criterion, &found));
  gmmkl_item out = GK_RECORD;
  gk_add(call, &out, "criterion", gk_word_item(call, found.criterion));
  gk_add(call, &out, "family", gk_words_item(found.families, found.count));
  gk_add(call, &out, "value", gk_row_item(found.values, found.count));
  gk_add(call, &out, "remark", gk_word_item(call, found.remark));
  return gk_return(call, NULL, out);
}

const gmmkl_call gk_call_candidates = {
    candidates, "found = __gmm_candidates__ (selection, criterion)", GK_NO_OPTIONS, .required = 2,
    .arguments = {{"selection", "selection", GK_IN_OBJECT},
                  {"criterion", "Criterion", GK_IN_OBJECT}}};

/* ---- Pictures ---- */

static gmmkl_status return_picture(gk_call *call, const gmmkl_picture *picture) {
  gmmkl_item out = GK_RECORD;
  gk_add(call, &out, "panels", gk_table_item(picture->panels));
  gk_add(call, &out, "layers", gk_table_item(picture->layers));
  gk_add(call, &out, "points", gk_table_item(picture->points));
  gk_add(call, &out, "ticks", gk_table_item(picture->ticks));
  gk_add(call, &out, "subtitle", gk_word_item(call, picture->subtitle));
  gk_add(call, &out, "own_axes", gk_flag_item(call, picture->own_axes));
  return gk_return(call, NULL, out);
}

/* The pictures of models and of results take these after what they show. */
enum { SHOWN, WHAT, NAMES, VARIABLES, MASS, LIMITS, SETS, WEIGHTS, CALLED };

#define SCENE_ARGUMENTS                                                                            \
  {"what", "What", GK_IN_WORD}, {"labels", "Names", GK_IN_VALUE},                                  \
      {"variables", "Variables", GK_IN_VARIABLES}, {"mass", "Mass", GK_IN_VALUE}, {                \
    "xlim", "XLim", GK_IN_VALUE                                                                    \
  }

static gmmkl_scene scene_of(const gk_call *call) {
  const gk_argument *in = call->in;
  const char *what = in[WHAT].word ? in[WHAT].word : "";
  return (gmmkl_scene){.outline = strcmp(what, "ellipses") == 0   ? GMMKL_ELLIPSES
                                  : strcmp(what, "contours") == 0 ? GMMKL_CONTOURS
                                  : strcmp(what, "summary") == 0  ? GMMKL_NO_OUTLINE
                                                                  : GMMKL_ANY_OUTLINE,
                       .labels = in[NAMES].value,
                       .variables = in[VARIABLES].value,
                       .mass = in[MASS].value,
                       .limits = in[LIMITS].value,
                       .weights = in[WEIGHTS].value};
}

static gmmkl_status read_sets(gk_call *call, gmmkl_inputs sets, gmmkl_scene *scene) {
  gmmkl_data *data = GK_NEW(call->ctx, gmmkl_data, sets.count);
  GK_TRY(call->ctx->status);
  scene->data = data;
  for (size_t i = 0; scene->model_count > 0 && i < sets.count; i++) {
    gk_argument set = {sets.each[i].name ? sets.each[i].name : "Data",
                       .object = sets.each[i].object};
    GK_TRY(gk_read(call, GK_IN_ROWS, scene->models[0], &set));
    data[scene->data_count++] = *set.data;
  }
  return GMMKL_OK;
}

static gmmkl_status draw(gk_call *call) {
  const gmmkl_inputs listed = gk_items(call, call->in[SHOWN].object);
  const gmmkl_value called = call->in[CALLED].value; /* in messages */
  const gmmkl_model **models = GK_NEW(call->ctx, const gmmkl_model *, listed.count);
  GK_TRY(call->ctx->status);
  gmmkl_scene scene = scene_of(call);
  gmmkl_picture picture;
  scene.models = models;
  for (size_t i = 0; i < listed.count; i++)
    models[scene.model_count++] =
        call->reader->model(call->reader->user, listed.each[i].object,
                            called.kind == GMMKL_WORDS && i < called.count ? called.words[i] : "x");
  GK_TRY(read_sets(call, gk_items(call, call->in[SETS].object), &scene));
  GK_TRY(gmmkl_draw(call->ctx, &scene, &picture));
  return return_picture(call, &picture);
}

const gmmkl_call gk_call_draw = {draw, "p = __gmm_draw__ (fits, ...)", GK_NO_OPTIONS, .required = 1,
                                 .arguments = {{"x", "fits", GK_IN_OBJECT},
                                               SCENE_ARGUMENTS,
                                               {"data", "Data", GK_IN_OBJECT},
                                               {"weights", "Weights", GK_IN_VALUE},
                                               {"called", "Called", GK_IN_VALUE}}};

static gmmkl_status draw_result(gk_call *call) {
  const gmmkl_object stored = call->in[SHOWN].object;
  gmmkl_scene scene = scene_of(call);
  gmmkl_node result;
  gmmkl_picture picture;
  GK_TRY(read_result(call, stored, &result));
  if (call->in[WHAT].word && strcmp(call->in[WHAT].word, "test") == 0) {
    GK_TRY(gmmkl_draw_test(call->ctx, &result, &picture));
    return return_picture(call, &picture);
  }
  gmmkl_input points[] = {{"points", .object = side_of(call, stored, 0, "points", "points")},
                          {"points", .object = side_of(call, stored, 1, "points", "points")}};
  GK_TRY(read_fits(call, stored, &scene));
  if (points[0].object && points[1].object)
    GK_TRY(read_sets(call, (gmmkl_inputs){2, points}, &scene));
  GK_TRY(gmmkl_draw_comparison(call->ctx, &result, &scene, &picture));
  return return_picture(call, &picture);
}

const gmmkl_call gk_call_draw_result = {draw_result, "p = __gmm_draw_result__ (r, ...)",
                                        GK_NO_OPTIONS, .required = 1,
                                        .arguments = {{"x", "r", GK_IN_OBJECT}, SCENE_ARGUMENTS}};

static gmmkl_status draw_selection(gk_call *call) {
  const gmmkl_node selection = gk_node_of(call, call->in[0].object);
  const gmmkl_value criterion = gk_value_of(call, call->in[1].object);
  gmmkl_picture picture;
  GK_TRY(gmmkl_draw_selection(call->ctx, &selection, &criterion, &picture));
  return return_picture(call, &picture);
}

const gmmkl_call gk_call_draw_selection = {draw_selection,
                                           "p = __gmm_draw_selection__ (selection, criterion)",
                                           GK_NO_OPTIONS, .required = 2,
                                           .arguments = {{"selection", "selection", GK_IN_OBJECT},
                                                         {"criterion", "Criterion", GK_IN_OBJECT}}};

static gmmkl_status draw_profiles(gk_call *call) {
  const gk_argument *in = call->in;
  const bool own_units = in[3].given && !in[3].flag;
  const gmmkl_profiles profiles = {in[0].model, in[1].value, in[2].value, own_units,
                                   in[4].value, in[5].value, in[6].value};
  gmmkl_picture picture;
  GK_TRY(gmmkl_draw_profiles(call->ctx, &profiles, &picture));
  return return_picture(call, &picture);
}

const gmmkl_call gk_call_draw_profiles = {draw_profiles, "p = __gmm_draw_profiles__ (a, ...)",
                                          GK_NO_OPTIONS, .required = 1,
                                          .arguments = {{"x", "a", GK_IN_MODEL},
                                                        {"variables", "Variables", GK_IN_VARIABLES},
                                                        {"labels", "Names", GK_IN_VALUE},
                                                        {"standardise", "Standardise", GK_IN_FLAG},
                                                        {"lower", "Lower", GK_IN_VALUE},
                                                        {"upper", "Upper", GK_IN_VALUE},
                                                        {"level", "Level", GK_IN_VALUE}}};

/* `room` has the four limits, whether each axis is fixed, the legend's extent and its corner. */
static gmmkl_status place_legend(gk_call *call) {
  const gmmkl_value ink = call->in[0].value, room = call->in[1].value;
  if (ink.kind != GMMKL_NUMBERS || room.kind != GMMKL_NUMBERS || room.count != 9 ||
      !(room.numbers[8] >= GMMKL_ANY_CORNER && room.numbers[8] <= GMMKL_BOTTOM_LEFT))
    return gk_fail(call->ctx, GMMKL_BAD_ARGUMENT, "only the plots call this function");
  const double *r = room.numbers;
  gmmkl_legend legend = {
      (gmmkl_corner)r[8], {{r[0], r[1]}, {r[2], r[3]}}, {r[4] != 0, r[5] != 0}, {r[6], r[7]}};
  gmmkl_place_legend(ink.numbers, ink.numbers + ink.count / 2, ink.count / 2, &legend);
  gmmkl_item out = GK_RECORD;
  gk_add(call, &out, "corner", gk_number_item(call, legend.corner));
  gk_add(call, &out, "limits",
         gk_row_item(gk_clone(call->ctx, legend.limits, 4, sizeof(double)), 4));
  return gk_return(call, NULL, out);
}

const gmmkl_call gk_call_place_legend = {
    place_legend, "room = __gmm_place_legend__ (ink, room)", GK_NO_OPTIONS, .required = 2,
    .arguments = {{"ink", "ink", GK_IN_VALUE}, {"room", "room", GK_IN_VALUE}}};
