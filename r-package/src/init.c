/* Registers the entry points. */
#include "binding.h"

#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>

/* The cast through a plain function type is the one that compilers accept without a warning. */
#define ENTRY(name, arguments) {#name, (DL_FUNC)(void (*)(void))r_##name, arguments},

static const R_CallMethodDef entries[] = {
#include "entries.h"
    {NULL, NULL, 0}};

attribute_visible void R_init_gmmkl(DllInfo *dll) {
  R_registerRoutines(dll, NULL, entries, NULL, NULL);
  R_useDynamicSymbols(dll, FALSE);
  R_forceSymbols(dll, TRUE);
}
