/* EM in parts, and fits of data that come in pieces. */
#ifndef GMMKL_PIECES_H
#define GMMKL_PIECES_H

#include "gmmkl/fit.h"

/* ---- EM in parts ---- */

typedef struct gmmkl_statistics gmmkl_statistics;

/* The E-step on one piece of data. Sums are taken about the model's means. */
gmmkl_status gmmkl_accumulate(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                              const gmmkl_options *options, gmmkl_statistics **statistics);

/* Adds `from` to `into`. Both must come from the same model. */
gmmkl_status gmmkl_merge(gmmkl_context *ctx, gmmkl_statistics *into, const gmmkl_statistics *from);

/* The M-step, by the options covariance, shared, ridge, fixed and resolution. `loglik`, which may
 * be NULL, receives the log-likelihood of the model that the statistics came from. */
gmmkl_status gmmkl_update(gmmkl_context *ctx, const gmmkl_statistics *statistics,
                          const gmmkl_options *options, const gmmkl_model **model, double *loglik);

/* ---- Fits of data that come in pieces ----
 *
 *   gmmkl_stream_new(ctx, pieces, options, &stream);
 *   while ((request = gmmkl_stream_request(stream)).count > 0)
 *     for each piece, in order:
 *       gmmkl_answer(any_ctx, request, piece, &data, &reply);   // here, or in another process
 *       gmmkl_stream_take(ctx, stream, reply);
 *   gmmkl_stream_fit(stream);
 */

typedef struct gmmkl_stream gmmkl_stream;

/* The stream lives in `ctx`, which must be the context of every later call on it. */
gmmkl_status gmmkl_stream_new(gmmkl_context *ctx, size_t pieces, const gmmkl_options *options,
                              gmmkl_stream **stream);

/* What to ask of every piece next; valid until the last piece's reply is taken. Empty when done. */
gmmkl_packet gmmkl_stream_request(const gmmkl_stream *stream);

/* Answers for piece number `piece`, from 0, whose label names it in messages. The first request
 * needs only piece 0, and fixes the variables: later ones carry them, and refuse other columns. */
gmmkl_status gmmkl_answer(gmmkl_context *ctx, gmmkl_packet request, size_t piece,
                          const gmmkl_data *data, gmmkl_packet *reply);

/* How many pieces, counted from the first, the current request is for. */
size_t gmmkl_stream_pieces(const gmmkl_stream *stream);

/* Takes the next piece's reply. A reply to another request, or from another piece, is refused. The
 * last one sets off the work that leads to the next request, which may be long. */
gmmkl_status gmmkl_stream_take(gmmkl_context *ctx, gmmkl_stream *stream, gmmkl_packet reply);

/* The best model so far, which works as a start; NULL while there is none. */
const gmmkl_model *gmmkl_stream_model(const gmmkl_stream *stream);

/* NULL until the stream is done. */
const gmmkl_fit *gmmkl_stream_fit(const gmmkl_stream *stream);

#endif
