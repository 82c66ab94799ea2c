/* Functions of a row in which a log ratio may be linear. They are made without the rows' labels, so
 * the estimator and the test both use them.
 *
 * A sheet holds the basic functions of up to GK_BLOCK rows, one line each. Every feature is the
 * product of two lines. Features form pieces, and pieces of one kind form a block. */
#ifndef GK_FEATURES_H
#define GK_FEATURES_H

#include "fit/data/rows.h"
#include "model/mixture.h"
#include "samples/completion.h"

#define GK_NO_COLUMN SIZE_MAX

typedef enum {
  GK_SCORES,       /* each measured column's normal score */
  GK_SPREADS,      /* its square, on the column's own scale */
  GK_CURVES,       /* cosines of its rank, and Hermite's cubic of its score for skewness */
  GK_LEVELS,       /* indicators of a column's levels, or of its much repeated values */
  GK_INTERACTIONS, /* a common level times the scores, and times other levels */
  GK_MEAN,         /* the scores of one Gaussian: the whitened row, */
  GK_RADIUS,       /* its squared length, */
  GK_PRODUCTS,     /* and the products of its coordinates */
  GK_SHARES,       /* the scores of the mixture: the posteriors, */
  GK_SHIFT,        /* one shift of all components, */
  GK_STRETCH,      /* one change of scale of them all, */
  GK_MEANS,        /* and the same three as above for each component */
  GK_RADII,
  GK_COMPONENT_PRODUCTS,
  GK_WIDE_BUMPS, /* Gaussian bumps about random rows */
  GK_MEDIUM_BUMPS,
  GK_NARROW_BUMPS,
  GK_BLOCK_KINDS
} gk_block_kind;

typedef struct {
  uint32_t a, b;
  double scale;
} gk_feature;

typedef struct {
  size_t from, count;
} gk_range;

typedef struct {
  gk_range range;
  gk_block_kind kind;
  size_t column; /* the pool's, if it concerns one alone */
  size_t frame;  /* 0 for the one Gaussian, and otherwise the component from 1 */
} gk_piece;

typedef struct {
  size_t column;
  uint32_t code;
} gk_level_of;

/* Where the mixture comes from. */
typedef struct {
  gmmkl_value k;          /* the numbers of components to choose among, or absent */
  const uint32_t *labels; /* or else a partition of all the pool's rows, */
  size_t parts;           /* into so many, */
  bool diagonal;          /* from a fit that is stored so */
} gk_components;

typedef struct {
  const gk_pool *pool;
  gk_completed completed;
  size_t d, m;   /* of the pool's columns that are used, and of those in the mixture */
  size_t scored; /* of the measured ones: those m, and then traits, which get no curves */
  const size_t *columns, *measured;
  const double **places; /* each measured column's values, on the scale of the mixture */
  size_t q;              /* the coordinates: the measured columns, summed if there are many */
  gk_mixture gaussian, mixture;
  size_t k;              /* of the mixture, or 0 if there is none */
  bool one_population;   /* the rows wanted a single component, but the mixture has two */
  bool diagonal;         /* how fits that describe the rows are stored */
  const gk_rows *sample; /* the coordinates of the rows that it was fitted to */
  size_t level_count, common_levels;
  gk_level_of *levels; /* the commonest first */
  size_t bumps;
  double *centres; /* q coordinates, q inverse widths and an offset for each */
  struct {
    size_t scores, spreads, curves, levels, coordinates, frames, shift, bumps, count;
  } lines;
  size_t count, piece_count;
  gk_feature *each;
  gk_piece *pieces;
  gk_range blocks[GK_BLOCK_KINDS];
} gk_features;

/* The lines of a frame: its posterior, and the posterior times the standardised squared radius.
 * Then q each of the whitened coordinates z, of the posterior times z, and of it times z^2 - 1. */
enum { GK_POSTERIOR_LINE, GK_RADIUS_LINE, GK_WHITENED_LINES };

static inline size_t gk_frame_line(const gk_features *features, size_t frame) {
  return features->lines.frames + frame * (GK_WHITENED_LINES + 3 * features->q);
}

enum { GK_COSINES = 6, GK_CURVE_LINES = GK_COSINES + 1 };

/* Each kind of bump has four times as many as the last. */
static inline size_t gk_bumps_of(gk_block_kind kind) {
  return (size_t)24 << (2U * (kind - GK_WIDE_BUMPS));
}

/* Features of `d` of the pool's columns, shaped on `rows`. With NULL for `components` there is no
 * mixture. */
gmmkl_status gk_features_new(gmmkl_context *ctx, const gk_pool *pool, gk_completed completed,
                             const size_t *columns, size_t d, gk_pool_rows rows,
                             const gk_components *components, gk_features *features);

/* Of all the pool's rows, and all its columns or only the given ones. */
gmmkl_status gk_pool_features(gmmkl_context *ctx, const gk_pool *pool, gk_completed completed,
                              bool only_given, const gk_components *components,
                              gk_features *features);

/* The last step of those: lists the features, pieces and blocks. */
gmmkl_status gk_list_features(gmmkl_context *ctx, gk_features *features);

/* ---- Sheets ---- */

gmmkl_status gk_sheet_new(gmmkl_context *ctx, const gk_features *features, double **sheet);

/* Writes at least the first `lines` lines, for the rows from `from` on. The last row is repeated to
 * fill a block. */
gmmkl_status gk_fill_sheet(gmmkl_context *ctx, const gk_features *features, gk_pool_rows rows,
                           size_t from, size_t lines, double *sheet);

/* A line for each feature of the range. */
void gk_write_features(const gk_features *features, const double *sheet, gk_range range,
                       double *out);

/* out = scale a b, for lines. */
void gk_multiply_lines(const double *restrict a, const double *restrict b, double scale,
                       double *restrict out);

#endif
