/* Results as hosts store them, which live as long as the enclosing block. */
#ifndef TEST_RESULTS_H
#define TEST_RESULTS_H

#include <math.h>

#include "support/nodes.h"

#define PAIR(name, first, second) LIST(name, NUMBER(NULL, first), NUMBER(NULL, second))
#define INTERVAL(estimate, low, high)                                                              \
  NUMBER("estimate", estimate), NUMBER("conf.low", low), NUMBER("conf.high", high)

/* The fields of 0.2.0, for two variables and two components. Two tables are lists of rows, as in R,
 * and one is a record of columns, as in Octave. */
#define COMPARISON_FIELDS                                                                          \
  LIST("estimates", RECORD(NULL, INTERVAL(0.5, 0.25, INFINITY)),                                   \
       RECORD(NULL, INTERVAL(0.4, 0.2, 0.8)), RECORD(NULL, INTERVAL(0.9, 0.5, INFINITY)),          \
       RECORD(NULL, INTERVAL(0.1, 0.05, 0.2))),                                                    \
      LIST("variables",                                                                            \
           RECORD(NULL, WORD("variable", "still"), INTERVAL(0, 0, 0.1), NUMBER("p.adjusted", 1)),  \
           RECORD(NULL,                                                                            \
                  WORD("variable", "gr\xC3\xB6\xC3\x9F"                                            \
                                   "e %s"),                                                        \
                  INTERVAL(0.45, 0.3, 0.7), NUMBER("p.adjusted", 0.002))),                         \
      RECORD("components", PAIR("share_x", 0.25, 0.75), PAIR("share_y", 0.05, 0.95),               \
             PAIR("log_ratio", 1.609, -0.236), PAIR("p_adjusted", 0.01, 0.3)),                     \
      NUMBER("p.value", 0.001), NUMBER("level", 0.95), NUMBER("B", 999), PAIR("n", 12345, 60)

#define TEST_FIELDS                                                                                \
  NUMBER("statistic", 7), NUMBER("p", 0.2), WORD("measure", "js"),                                 \
      LIST("null", NUMBER(NULL, 1), NUMBER(NULL, 2), NUMBER(NULL, 2), NUMBER(NULL, 4))

#define CANDIDATE(k, code, bic, chosen, note)                                                      \
  RECORD(NULL, NUMBER("k", k), WORD("code", code), WORD("covariance", "full"), NUMBER("BIC", bic), \
         FLAG("chosen", chosen), WORD("note", note))
#define SELECTION                                                                                  \
  LIST(NULL, CANDIDATE(2, "VVV", 90, 1, ""), CANDIDATE(1, "VVV", 120, 0, ""),                      \
       CANDIDATE(3, "VEV", 80, 0, "passed over: a spike"), CANDIDATE(4, "VEV", NAN, 0, "skipped"))

#endif
