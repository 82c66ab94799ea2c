/* What is stored of a fit: its figures, which hosts keep beside the model, and the model file. */
#ifndef GMMKL_FILE_H
#define GMMKL_FILE_H

#include "gmmkl/fit.h"

/* The newest version that is read. A model is written in the oldest version that can hold it. */
#define GMMKL_FILE_VERSION 2

#define GMMKL_MAX_FILE_BYTES 2000000000 /* R's strings end at 2^31 */
#define GMMKL_MAX_FIGURES 32

/* ---- Figures ---- */

typedef enum {
  GMMKL_FIGURE_ABSENT,
  GMMKL_FIGURE_NUMBER,
  GMMKL_FIGURE_FLAG,
  GMMKL_FIGURE_WORD,
  GMMKL_FIGURE_NUMBERS,
  GMMKL_FIGURE_TABLE
} gmmkl_figure_kind;

typedef struct {
  const char *name;
  gmmkl_figure_kind kind;
  double number; /* a flag is 0 or 1 */
  const char *word;
  size_t count;
  const double *numbers;
  gmmkl_table table;
} gmmkl_figure;

/* Every figure that a fit can have, in a fixed order and in a host's spelling. MATLAB's has the
 * negative of the log-likelihood, and adds AIC and BIC. */
typedef struct {
  size_t count;
  gmmkl_figure each[GMMKL_MAX_FIGURES];
  bool shared; /* whether every candidate had one covariance for all components */
} gmmkl_figures;

/* With NULL for `fit`, all are absent. */
void gmmkl_figures_of(const gmmkl_fit *fit, gmmkl_spelling spelling, gmmkl_figures *figures);

/* ---- Nodes: parsed JSON, or a host's nested value ---- */

typedef enum {
  GMMKL_NODE_NULL,
  GMMKL_NODE_FLAG,
  GMMKL_NODE_NUMBER,
  GMMKL_NODE_WORD,
  GMMKL_NODE_LIST,
  GMMKL_NODE_RECORD,
  GMMKL_NODE_OTHER
} gmmkl_node_kind;

/* The core looks no deeper than this, so a host may put GMMKL_NODE_OTHER below. */
#define GMMKL_NODE_DEPTH 8

/* A list of one item may be given as that item, since some parsers cannot tell them apart. A table
 * is a list of records. */
typedef struct gmmkl_node {
  gmmkl_node_kind kind;
  const char *name; /* within a record */
  double number;
  const char *word; /* for GMMKL_NODE_OTHER, what it is in the host's words */
  size_t count;
  const struct gmmkl_node *items;
} gmmkl_node;

/* Checks the figures that a host kept with `model`. `fields` is a record, in the context's
 * spelling; other members are ignored. */
gmmkl_status gmmkl_check_figures(gmmkl_context *ctx, const gmmkl_model *model,
                                 const gmmkl_node *fields, gmmkl_figures *figures);

/* ---- The model file. Hosts move the bytes, and parse the JSON. ---- */

/* The file's text, ending in a null character. `figures` are in the context's spelling, or NULL. */
gmmkl_status gmmkl_file_text(gmmkl_context *ctx, const gmmkl_model *model,
                             const gmmkl_figures *figures, const char **text);

/* Comes before parsing, and refuses what parsers treat differently: a repeated key, bytes that are
 * not UTF-8, extensions of JSON, and deep nesting. The JSON begins `start` bytes in. */
gmmkl_status gmmkl_check_file_text(gmmkl_context *ctx, const char *path, const char *bytes,
                                   size_t length, size_t *start);

gmmkl_status gmmkl_read_file(gmmkl_context *ctx, const char *path, const gmmkl_node *document,
                             const gmmkl_model **model, gmmkl_figures *figures);

#endif
