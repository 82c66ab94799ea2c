/* Entry points for what the R code needs of the system, and R does not offer. */
#include <sys/stat.h>

#include "binding.h"

/* R cannot tell a file from a device or a pipe, which must not be replaced or waited on. */
SEXP r_is_regular_file(SEXP path) {
  struct stat info;
  const char *name = R_ExpandFileName(Rf_translateChar(STRING_ELT(path, 0)));
  return Rf_ScalarLogical(stat(name, &info) == 0 && S_ISREG(info.st_mode));
}
