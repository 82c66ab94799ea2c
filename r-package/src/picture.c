/* The entry point for pictures of models. */
#include "binding.h"

static SEXP draw(session *s, const SEXP *args) {
  gmmkl_scene scene = {.model_count = (size_t)Rf_xlength(args[0]),
                       .data_count = (size_t)Rf_xlength(args[1]),
                       .models = read_models(s, args[0]),
                       .outline = (gmmkl_outline)Rf_asInteger(args[2])};
  const gmmkl_value names = read_names(s, Rf_getAttrib(args[1], R_NamesSymbol));
  gmmkl_data *sets = session_alloc(s, scene.data_count, sizeof *sets);
  for (size_t i = 0; i < scene.data_count; i++)
    sets[i] = read_data(s, VECTOR_ELT(args[1], (R_xlen_t)i), names.words[i], scene.models[0]);
  scene.data = sets;
  scene.labels = read_value(s, args[3]);
  scene.variables = read_value(s, args[4]);
  scene.mass = read_value(s, args[5]);
  scene.limits = read_value(s, args[6]);
  gmmkl_picture picture;
  check(s, gmmkl_draw(s->ctx, &scene, &picture));
  SEXP out = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"panels", "layers", "points", ""}));
  SET_VECTOR_ELT(out, 0, make_table(&picture.panels));
  SET_VECTOR_ELT(out, 1, make_table(&picture.layers));
  SET_VECTOR_ELT(out, 2, make_table(&picture.points));
  UNPROTECT(1);
  return out;
}

/* Both lists have names, for messages, and there is at least one model. */
SEXP r_draw(SEXP models, SEXP data, SEXP outline, SEXP labels, SEXP variables, SEXP mass,
            SEXP limits) {
  return run_session(draw, (SEXP[]){models, data, outline, labels, variables, mass, limits});
}
