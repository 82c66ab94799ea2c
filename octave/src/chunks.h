/* Fits of data that come in pieces. */
#ifndef GMMKL_OCTAVE_CHUNKS_H
#define GMMKL_OCTAVE_CHUNKS_H

#include "host.h"

#pragma GCC visibility push(hidden)

/* Whether gmmchunks made `array`. */
bool is_chunks(const mxArray *array);

/* `names` are those of every piece's columns, or NULL. */
const gmmkl_fit *fit_chunks(host_call *call, const mxArray *chunks, const mxArray *names,
                            const gmmkl_options *options);

#pragma GCC visibility pop

#endif
