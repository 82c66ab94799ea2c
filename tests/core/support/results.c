#include "support/results.h"

#include <stdlib.h>
#include <string.h>

/* The fields of 0.2.0. Two tables are lists of rows, as in R, and one is a record of columns, as in
 * Octave. */
const char old_comparison[] =
    "{estimates=[{estimate=0.5 conf.low=0.25 conf.high=inf} {estimate=0.4 conf.high=0.8} "
    "{estimate=0.9 conf.high=inf} {estimate=0.1 conf.high=0.2}] "
    "variables=[{variable='still' estimate=0 p.adjusted=1} "
    "{variable='größe %s' estimate=0.45 p.adjusted=0.002}] "
    "components={share_x=[0.25 0.75] share_y=[0.05 0.95] p_adjusted=[0.01 0.3]} "
    "p.value=0.001 level=0.95 n=[12345 60]}";

/* A number and a factor, with a cluster of two components and a cluster of one. */
#define STUDY(group, p)                                                                            \
  "{estimates={estimate=[0.3 0.3 0.3 0.3 0.3] conf_low=[0.2 0.2 0.2 0.2 0.251] "                   \
  "conf_high=[0.4 0.4 0.4 0.4 0.359]} "                                                            \
  "variables={variable=['dose' 'site'] estimate=[0.1 0.2] conf_low=[0 0.1] conf_high=[0.2 0.3] "   \
  "p_adjusted=[0.01 0.02] jeffreys=[0.25 0.4] shift=[-0.5 nan] level=['' 'north'] "                \
  "missing_x=[0.4 0] missing_y=[0.01 0] p_missing=[0.001 1]} "                                     \
  "levels={variable=['site' 'site'] level=['south' 'north'] share_x=[0.3 0.7] share_y=[0.6 0.4]} " \
  "pairs={first='dose' second='site' p_adjusted=0.03} components={cluster=[1 1 2]} "               \
  "clusters={share_x=[0.5 0.5] share_y=[0.25 0.75] log_ratio=[0.693 -0.405] conf_low=[0.405 -1] "  \
  "conf_high=[1.099 0.1] p_share=[0.004 0.3] p_adjusted=[0.01 0.04]} "                             \
  "point_ratios={x=[1 2] y=[-1 0]} design={units='subjects' groups=['" group "' 'control'] "       \
  "rows=[4000 3000] subjects=[8 6] paired=6 given=['age' 'sex']} "                                 \
  "p=" p " level=0.95 n=[4000 3000]}"

const char paired_study[] = STUDY("drug", "0.01");
const char many_groups[] = "{comparisons=[" STUDY("May", "0.4") STUDY("June", "0.01") "]}";

const gmmkl_model study_fit = {.k = 3,
                               .d = 1,
                               .weights = (const double[]){0.25, 0.25, 0.5},
                               .means = (const double[]){1, 3, 10},
                               .covariances = (const double[]){1, 1, 1},
                               .names = (const char *const[]){"dose"}};

const char refit_test[] = "{statistic=7 p=0.2 measure='js' null=[1 2 2 4]}";

const char selection[] = "{k=[2 1 3 4] code=['VVV' 'VVV' 'VEV' 'VEV'] BIC=[90 120 80 nan] "
                         "covariance=['full' 'full' 'full' 'full'] chosen=[1 0 0 0] "
                         "note=['' '' 'passed over: a spike' 'skipped']}";

enum { MOST_ITEMS = 16 };

static _Thread_local struct {
  char text[4096], *at;
  gmmkl_node nodes[1024];
  size_t count;
} reading;

static const char *read_until(char end) {
  const char *word = reading.at;
  reading.at = strchr(word, end);
  *reading.at++ = '\0';
  return word;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the texts above
static gmmkl_node read_node(void) {
  const char first = *reading.at++;
  if (first == '\'') return (gmmkl_node){GMMKL_NODE_WORD, .word = read_until('\'')};
  if (first != '{' && first != '[')
    return (gmmkl_node){GMMKL_NODE_NUMBER, .number = strtod(reading.at - 1, &reading.at)};
  gmmkl_node items[MOST_ITEMS], *kept = NULL;
  size_t count = 0;
  for (; !strchr("]}", *reading.at); reading.at += strspn(reading.at, " ")) {
    const char *name = first == '{' ? read_until('=') : NULL;
    items[count] = read_node();
    items[count++].name = name;
  }
  reading.at++;
  kept = memcpy(reading.nodes + reading.count, items, count * sizeof *items);
  reading.count += count;
  return (gmmkl_node){first == '{' ? GMMKL_NODE_RECORD : GMMKL_NODE_LIST, .count = count,
                      .items = kept};
}

const gmmkl_node *stored(const char *text) {
  reading.at = memcpy(reading.text, text, strlen(text) + 1);
  reading.count = 1;
  reading.nodes[0] = read_node();
  return reading.nodes;
}
