/* Entry points that build, check and store models. */
#include "binding.h"

#include <string.h>

static gmmkl_spread spread_named(const char *name) {
  if (strcmp(name, "sd") == 0) return GMMKL_SD;
  return strcmp(name, "variances") == 0 ? GMMKL_VARIANCES : GMMKL_COVARIANCES;
}

static SEXP new_model(session *s, const SEXP *args) {
  const gmmkl_model_parts parts = {.weights = read_value(s, args[0]),
                                   .means = read_value(s, args[1]),
                                   .spread = read_value(s, args[2]),
                                   .spread_kind = spread_named(CHAR(Rf_asChar(args[3]))),
                                   .names = read_names(s, args[4]),
                                   .normalize = read_flag(s, args[5], "normalize"),
                                   .noise = read_value(s, args[6]),
                                   .noise_box = read_value(s, args[7])};
  const gmmkl_model *model = NULL;
  check(s, gmmkl_model_new(s->ctx, &parts, &model));
  return make_model(model);
}

SEXP r_new_model(SEXP weights, SEXP means, SEXP spread, SEXP spread_name, SEXP names,
                 SEXP normalize, SEXP noise, SEXP noise_box) {
  return run_session(
      new_model, (SEXP[]){weights, means, spread, spread_name, names, normalize, noise, noise_box});
}

static SEXP check_model(session *s, const SEXP *args) {
  return make_model(read_model(s, args[0], read_text(s, Rf_asChar(args[1]))));
}

/* The model in its standard shapes, without a fit's figures. */
SEXP r_check_model(SEXP model, SEXP label) {
  return run_session(check_model, (SEXP[]){model, label});
}

/* The model is already one of this package's. */
static const gmmkl_model *read_stored(session *s, const SEXP *args, gmmkl_figures *figures) {
  const gmmkl_model *model = read_model(s, args[0], read_text(s, Rf_asChar(args[1])));
  gmmkl_node fields[GMMKL_MAX_FIGURES];
  gmmkl_figures_of(NULL, GMMKL_SPELL_R, figures);
  for (size_t i = 0; i < figures->count; i++) {
    fields[i] = read_node(s, list_field(args[0], figures->each[i].name));
    fields[i].name = figures->each[i].name;
  }
  const gmmkl_node record = {GMMKL_NODE_RECORD, .count = figures->count, .items = fields};
  check(s, gmmkl_check_figures(s->ctx, model, &record, figures));
  return model;
}

static SEXP check_fit(session *s, const SEXP *args) {
  gmmkl_figures figures;
  return make_stored(read_stored(s, args, &figures), &figures);
}

SEXP r_check_fit(SEXP model, SEXP label) { return run_session(check_fit, (SEXP[]){model, label}); }

static SEXP file_text(session *s, const SEXP *args) {
  gmmkl_figures figures;
  const char *text = NULL;
  check(s, gmmkl_file_text(s->ctx, read_stored(s, args, &figures), &figures, &text));
  return make_text(text);
}

SEXP r_file_text(SEXP model, SEXP label) { return run_session(file_text, (SEXP[]){model, label}); }

static SEXP check_file_text(session *s, const SEXP *args) {
  const char *path = read_text(s, Rf_asChar(args[0])), *bytes = (const char *)RAW(args[1]);
  const size_t length = (size_t)XLENGTH(args[1]);
  size_t start = 0;
  check(s, gmmkl_check_file_text(s->ctx, path, bytes, length, &start));
  return Rf_ScalarString(Rf_mkCharLenCE(bytes + start, (int)(length - start), CE_UTF8));
}

/* From a file's bytes to the text that is to be parsed. */
SEXP r_check_file_text(SEXP path, SEXP bytes) {
  return run_session(check_file_text, (SEXP[]){path, bytes});
}

static SEXP read_file(session *s, const SEXP *args) {
  const gmmkl_node document = read_node(s, args[1]);
  const gmmkl_model *model = NULL;
  gmmkl_figures figures;
  check(s, gmmkl_read_file(s->ctx, read_text(s, Rf_asChar(args[0])), &document, &model, &figures));
  return make_stored(model, &figures);
}

SEXP r_read_file(SEXP path, SEXP json) { return run_session(read_file, (SEXP[]){path, json}); }
