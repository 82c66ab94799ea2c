/* From a parsed model file to a checked model and its figures. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "model/validate.h"
#include "store/figures.h"

static bool is_word(const gmmkl_node *node, const char *word) {
  node = gk_bare(node);
  return node && node->kind == GMMKL_NODE_WORD && strcmp(node->word, word) == 0;
}

static gmmkl_status read_version(const gk_source *file, const gmmkl_node *document,
                                 double *version) {
  if (!is_word(gk_member(document, "format"), "gmmkl"))
    return gk_fail_source(file, "it is not a gmmkl model file, whose \"format\" is \"gmmkl\"");
  const gmmkl_node *node = gk_bare(gk_member(document, "version"));
  *version = node && node->kind == GMMKL_NODE_NUMBER ? node->number : 0;
  if (!(*version >= 1) || *version != floor(*version))
    return gk_refuse_node(file, "version", "a whole number from 1", node);
  if (*version <= GMMKL_FILE_VERSION) return GMMKL_OK;
  return gk_fail_source(file,
                        "its format version %s is newer than the version %d that "
                        "this gmmkl reads; upgrade gmmkl",
                        gk_number(*version).text, GMMKL_FILE_VERSION);
}

/* Arrays within arrays, the outermost first, and what a message calls their shape. */
typedef struct {
  size_t rank, dims[3];
  gk_text words;
} shape;

/* Whether the node has that shape. With `next`, it copies the numbers there. */
// NOLINTNEXTLINE(misc-no-recursion): at most three levels
static bool flatten(const gmmkl_node *node, const size_t *dims, size_t rank, double **next) {
  if (rank == 0) {
    node = gk_bare(node);
    if (next) *(*next)++ = node->number;
    return node->kind == GMMKL_NODE_NUMBER;
  }
  bool fits = gk_length(node) == *dims;
  for (size_t i = 0; fits && i < *dims; i++)
    fits = flatten(gk_item(node, i), dims + 1, rank - 1, next);
  return fits;
}

/* The shape is checked first, so that a short file cannot ask for much memory. */
static gmmkl_status read_array(const gk_source *file, const gmmkl_node *document, const char *name,
                               shape wanted, const double **numbers) {
  const gmmkl_node *node = gk_member(document, name);
  if (!node) return gk_refuse_node(file, name, "", NULL);
  if (gk_length(node) != wanted.dims[0])
    return gk_fail_source(file, "\"%s\" must be %s, but its length is %zu", name, wanted.words.text,
                          gk_length(node));
  size_t count = 1;
  for (size_t axis = 0; axis < wanted.rank; axis++) count *= wanted.dims[axis];
  for (size_t i = 0; i < wanted.dims[0]; i++)
    if (!flatten(gk_item(node, i), wanted.dims + 1, wanted.rank - 1, NULL))
      return gk_fail_source(file, "\"%s\" must be %s, but its item %zu is not", name,
                            wanted.words.text, i + 1);
  double *next = GK_NEW(file->ctx, double, count);
  GK_TRY(file->ctx->status);
  *numbers = next;
  flatten(node, wanted.dims, wanted.rank, &next);
  return gk_poll(file->ctx, 10 * (double)count);
}

static gmmkl_status read_parameters(const gk_source *file, const gmmkl_node *document,
                                    gmmkl_model *model) {
  const gmmkl_node *type = gk_member(document, "covariance_type"),
                   *weights = gk_member(document, "weights"), *means = gk_member(document, "means");
  model->diagonal = is_word(type, "diagonal");
  if (!model->diagonal && !is_word(type, "full"))
    return gk_refuse_node(file, "covariance_type", "\"full\" or \"diagonal\"", type);
  const size_t k = model->k = weights ? gk_length(weights) : 0;
  const size_t d = model->d = means ? gk_max(1, gk_length(gk_item(means, 0))) : 0;
  const gk_text each = gk_print("for each weight (%zu in all)", k);
  const shape list = {1, {k}, gk_print("an array of numbers")},
              vectors = {2,
                         {k, d},
                         gk_print("an array of %zu number%s %s", d, gk_plural(d), each.text)},
              matrices = {3, {k, d, d}, gk_print("a %zu x %zu matrix %s", d, d, each.text)};
  GK_TRY(read_array(file, document, "weights", list, &model->weights));
  GK_TRY(read_array(file, document, "means", vectors, &model->means));
  return read_array(file, document, "covariances", model->diagonal ? vectors : matrices,
                    &model->covariances);
}

static gmmkl_status read_noise(const gk_source *file, const gmmkl_node *document,
                               gmmkl_model *model) {
  const gmmkl_node *share = gk_bare(gk_member(document, "noise"));
  if (!share || share->kind != GMMKL_NODE_NUMBER)
    return gk_refuse_node(file, "noise", "a number", share);
  model->noise = share->number;
  const shape box = {2, {2, model->d}, gk_print("the %zu lower and the upper limits", model->d)};
  return read_array(file, document, "noise_box", box, &model->noise_box);
}

static gmmkl_status read_names(const gk_source *file, const gmmkl_node *list, gmmkl_model *model) {
  const gk_text wanted = gk_print("%zu name%s", model->d, gk_plural(model->d));
  if (gk_length(list) != model->d) return gk_refuse_node(file, "variables", wanted.text, list);
  const char **names = GK_NEW(file->ctx, const char *, model->d);
  for (size_t j = 0; names && j < model->d; j++) {
    const gmmkl_node *item = gk_bare(gk_item(list, j));
    if (item->kind != GMMKL_NODE_WORD) return gk_refuse_node(file, "variables", wanted.text, item);
    names[j] = item->word;
  }
  model->names = names;
  return file->ctx->status;
}

static gmmkl_status read_marks(const gk_source *file, const gmmkl_node *list, gmmkl_model *model) {
  const gk_text wanted = gk_print("%zu logical value%s", model->k, gk_plural(model->k));
  if (gk_length(list) != model->k) return gk_refuse_node(file, "collapsed", wanted.text, list);
  bool *marks = GK_NEW(file->ctx, bool, model->k);
  for (size_t c = 0; marks && c < model->k; c++) {
    const gmmkl_node *item = gk_bare(gk_item(list, c));
    if (!gk_is_flag(item)) return gk_refuse_node(file, "collapsed", wanted.text, item);
    marks[c] = item->number != 0;
  }
  model->collapsed = marks;
  return file->ctx->status;
}

gmmkl_status gmmkl_read_file(gmmkl_context *ctx, const char *path, const gmmkl_node *document,
                             const gmmkl_model **model, gmmkl_figures *figures) {
  gk_begin(ctx);
  const gk_source file = {ctx, path, true};
  double version = 0;
  GK_TRY(read_version(&file, document, &version));
  gmmkl_model *result = GK_NEW(ctx, gmmkl_model, 1);
  GK_TRY(ctx->status);
  result->label = path;
  GK_TRY(read_parameters(&file, document, result));
  /* In version 1, "noise" alone is somebody's own field. */
  if (gk_member(document, "noise_box") || (version > 1 && gk_member(document, "noise")))
    GK_TRY(read_noise(&file, document, result));
  const gmmkl_node *names = gk_member(document, "variables"),
                   *fit = gk_bare(gk_member(document, "fit")), *marks = gk_member(fit, "collapsed");
  if (fit && fit->kind != GMMKL_NODE_RECORD) return gk_refuse_node(&file, "fit", "an object", fit);
  if (names) GK_TRY(read_names(&file, names, result));
  if (marks) GK_TRY(read_marks(&file, marks, result));
  GK_TRY(gk_read_figures(&file, fit, result->d, figures));
  *model = result;
  return gk_settle_model(ctx, gk_mark_now(ctx), result);
}
