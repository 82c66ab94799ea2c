/* Registers the entry points. */
#include "binding.h"

#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>

/* The cast through a plain function type is the one that compilers accept without a warning. */
#define ENTRY(name, arguments)                                                                     \
  { #name, (DL_FUNC)(void (*)(void))r_##name, arguments }

static const R_CallMethodDef entries[] = {ENTRY(set_up, 2),
                                          ENTRY(limit_threads, 1),
                                          ENTRY(default_threads, 0),
                                          ENTRY(draw_seed, 0),
                                          ENTRY(defaults, 1),
                                          ENTRY(refuse, 4),
                                          ENTRY(is_regular_file, 1),
                                          ENTRY(no_delay, 2),
                                          ENTRY(new_model, 5),
                                          ENTRY(check_model, 2),
                                          ENTRY(check_file, 4),
                                          ENTRY(marginal, 2),
                                          ENTRY(conditional, 3),
                                          ENTRY(reduce, 2),
                                          ENTRY(moments, 1),
                                          ENTRY(density, 5),
                                          ENTRY(posterior, 4),
                                          ENTRY(classify, 4),
                                          ENTRY(sample, 4),
                                          ENTRY(cdf, 3),
                                          ENTRY(quantile, 3),
                                          ENTRY(fit, 2),
                                          ENTRY(stream_open, 2),
                                          ENTRY(stream_state, 1),
                                          ENTRY(stream_take, 2),
                                          ENTRY(stream_finish, 1),
                                          ENTRY(stream_close, 1),
                                          ENTRY(answer, 4),
                                          ENTRY(kl, 3),
                                          ENTRY(similarity, 3),
                                          ENTRY(divergence, 3),
                                          ENTRY(explain, 3),
                                          ENTRY(fit_groups, 5),
                                          ENTRY(dist, 4),
                                          ENTRY(test, 5),
                                          {NULL, NULL, 0}};

attribute_visible void R_init_gmmkl(DllInfo *dll) {
  R_registerRoutines(dll, NULL, entries, NULL, NULL);
  R_useDynamicSymbols(dll, FALSE);
  R_forceSymbols(dll, TRUE);
}
