/* The model file. */
#ifndef GMMKL_FILE_H
#define GMMKL_FILE_H

#include "gmmkl/fit.h"

#define GMMKL_FILE_VERSION 1

/* Checks the three fields that say what a model file holds, and gives the kind of its spread. */
gmmkl_status gmmkl_check_file(gmmkl_context *ctx, const char *path, const gmmkl_value *format,
                              const gmmkl_value *version, const gmmkl_value *covariance_type,
                              gmmkl_spread *spread_kind);

#endif
