/* What the entry points that take groups or subjects share. */
#ifndef GMMKL_R_SAMPLES_H
#define GMMKL_R_SAMPLES_H

#include "binding.h"

/* From a list of each row's number and of the names. NULL for NULL. */
static inline const gmmkl_labels *read_labels(session *s, SEXP labels, const char *argument) {
  if (labels == R_NilValue) return NULL;
  gmmkl_labels *read = (gmmkl_labels *)session_alloc(s, 1, sizeof *read);
  *read = (gmmkl_labels){argument, read_value(s, VECTOR_ELT(labels, 0)),
                         read_value(s, VECTOR_ELT(labels, 1))};
  return read;
}

#endif
