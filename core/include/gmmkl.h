/* gmmkl: fit Gaussian mixtures, and say how different two of them are.
 *
 * Every call takes a context and returns a status. Whatever a call returns by pointer lives in the
 * context, until gmmkl_context_free(). Inputs are borrowed, and must outlive the calls that use
 * them. A context serves one thread at a time. Arrays that come from a host, and matrices with a
 * row per observation, are column-major. Numbers that users see (rows, components) count from 1.
 *
 * Programs include this file. The headers that it lists hold the calls, by topic. */
#ifndef GMMKL_H
#define GMMKL_H

#ifdef __cplusplus
extern "C" {
#endif

#include "gmmkl/algebra.h"
#include "gmmkl/calls.h"
#include "gmmkl/clusters.h"
#include "gmmkl/compare.h"
#include "gmmkl/discriminant.h"
#include "gmmkl/distribution.h"
#include "gmmkl/divergence.h"
#include "gmmkl/file.h"
#include "gmmkl/fit.h"
#include "gmmkl/hosts.h"
#include "gmmkl/inference.h"
#include "gmmkl/model.h"
#include "gmmkl/picture.h"
#include "gmmkl/pieces.h"
#include "gmmkl/report.h"
#include "gmmkl/test.h"

#ifdef __cplusplus
}
#endif
#endif
