/* The table of a fit's figures. */
#ifndef GK_FIGURES_H
#define GK_FIGURES_H

#include "store/nodes.h"

/* The C type of a field of gmmkl_fit. */
typedef enum { GK_DOUBLE, GK_SIZE, GK_BOOL, GK_STRING, GK_DOUBLES, GK_TABLE } gk_field_type;

typedef struct {
  const char *name; /* in C, in R and in the file */
  size_t offset;
  gk_field_type type;
  const char *matlab_name;
  enum { GK_SINGLE, GK_PER_VARIABLE, GK_PER_ITERATION } length;
  bool negated; /* in MATLAB's spelling */
} gk_figure_row;

extern const gk_figure_row gk_figure_rows[];
extern const size_t gk_figure_count;

/* Reads the figures of a model of d variables from a record, which may be NULL. A file's are in
 * R's spelling, and the result is in the context's. */
gmmkl_status gk_read_figures(const gk_source *source, const gmmkl_node *record, size_t d,
                             gmmkl_figures *figures);

#endif
