/* Checking, storing and reading options. */
#include "base/options.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/text.h"

static const char *spelled(const gmmkl_context *ctx, const gk_option_row *row) {
  return ctx->host.spelling == GMMKL_SPELL_R ? row->r_name : row->matlab_name;
}

/* Four letters will do, as in "diag". */
static size_t find_choice(const gk_option_row *row, const char *word) {
  const int length = word ? (int)gk_min(100, gk_max(4, strlen(word))) : 0;
  for (size_t i = 0; word && row->choices[i]; i++)
    if (gk_same_ignoring_case(gk_print("%.*s", length, row->choices[i]).text, word)) return i;
  return SIZE_MAX;
}

static gk_text describe_wanted(const gk_option_row *row) {
  if (row->type == GK_FLAG) return gk_print("true or false");
  if (row->type == GK_WHOLE)
    return gk_print("a whole number from %.0f to %.0f", row->least, row->most);
  if (row->type == GK_REAL && row->most == DBL_MAX) return gk_print("a finite number, 0 or more");
  if (row->type == GK_REAL) return gk_print("a number from %g to %g", row->least, row->most);
  gk_text list = gk_print("a name");
  size_t count = 0;
  while (row->choices && row->choices[count]) count++;
  for (size_t i = 0; i < count; i++)
    gk_list_add(&list, gk_quote(row->choices[i]).text, i, count, "or");
  return list;
}

static bool acceptable(const gk_option_row *row, const gmmkl_value *value, size_t i) {
  if (row->type == GK_WORD)
    return value->words[i] && (!row->choices || find_choice(row, value->words[i]) != SIZE_MAX);
  const double number = value->numbers[i];
  if (row->type == GK_FLAG) return number == 0 || number == 1;
  if (row->type == GK_WHOLE && number != floor(number)) return false;
  return number >= row->least && number <= row->most;
}

static gmmkl_status check(gmmkl_context *ctx, const gk_option_row *row, const gmmkl_value *value) {
  if (row->type == GK_ANY) return GMMKL_OK;
  gmmkl_value culprit = *value;
  gmmkl_status status = GMMKL_BAD_ARGUMENT;
  const bool counted = row->several ? value->count > 0 : value->count == 1;
  if (counted && value->kind == (row->type == GK_WORD ? GMMKL_WORDS : GMMKL_NUMBERS)) {
    size_t i = 0;
    while (i < value->count && acceptable(row, value, i)) i++;
    if (i == value->count) return GMMKL_OK;
    culprit.count = 1;
    if (row->type == GK_WORD)
      culprit.words += i;
    else
      culprit.numbers += i;
    if (row->type == GK_WHOLE && isfinite(*culprit.numbers) && *culprit.numbers > row->most)
      status = GMMKL_TOO_LARGE;
  }
  return gk_fail(ctx, status, "\"%s\" must be %s, not %s", spelled(ctx, row),
                 describe_wanted(row).text, gk_describe(&culprit).text);
}

gmmkl_status gk_whole_number(gmmkl_context *ctx, const char *name, const gmmkl_value *value,
                             double least, double most, size_t *number) {
  const gk_option_row row = {
      .r_name = name, .matlab_name = name, .type = GK_WHOLE, .least = least, .most = most};
  GK_TRY(check(ctx, &row, value));
  *number = (size_t)value->numbers[0];
  return GMMKL_OK;
}

static gmmkl_status refuse_name(gmmkl_context *ctx, gmmkl_job job, const char *name) {
  const char *known[GK_OPTION_COUNT];
  size_t count = 0;
  for (const gk_option_row *row = NULL; (row = gk_option_row_after(job, row));)
    if (spelled(ctx, row)) known[count++] = spelled(ctx, row);
  gk_text list = {""};
  for (size_t i = 0; i < count; i++) gk_list_add(&list, known[i], i, count, "and");
  return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "unknown option %s; the options here include %s",
                 gk_quote(name).text, list.text);
}

gmmkl_status gmmkl_options_new(gmmkl_context *ctx, gmmkl_job job, gmmkl_options **options) {
  gk_begin(ctx);
  *options = GK_NEW(ctx, gmmkl_options, 1);
  if (*options) (*options)->job = job;
  return ctx->status;
}

gmmkl_status gmmkl_set(gmmkl_context *ctx, gmmkl_options *options, const char *name,
                       const gmmkl_value *value) {
  gk_begin(ctx);
  const bool any_case = ctx->host.spelling == GMMKL_SPELL_MATLAB;
  for (const gk_option_row *row = NULL; (row = gk_option_row_after(options->job, row));) {
    const char *known = spelled(ctx, row);
    if (!known || !(any_case ? gk_same_ignoring_case(known, name) : strcmp(known, name) == 0))
      continue;
    if (value->kind == GMMKL_ABSENT) return GMMKL_OK;
    GK_TRY(check(ctx, row, value));
    options->given[row->id] = *value;
    return GMMKL_OK;
  }
  return refuse_name(ctx, options->job, name);
}

gmmkl_status gmmkl_set_number(gmmkl_context *ctx, gmmkl_options *options, const char *name,
                              double number) {
  gk_begin(ctx);
  const gmmkl_value value = {GMMKL_NUMBERS, 1, .numbers = gk_clone(ctx, &number, 1, sizeof number)};
  GK_TRY(ctx->status);
  return gmmkl_set(ctx, options, name, &value);
}

gmmkl_status gmmkl_set_word(gmmkl_context *ctx, gmmkl_options *options, const char *name,
                            const char *word) {
  gk_begin(ctx);
  const gmmkl_value value = {GMMKL_WORDS, 1, .words = gk_clone(ctx, &word, 1, sizeof word)};
  GK_TRY(ctx->status);
  return gmmkl_set(ctx, options, name, &value);
}

static const gk_option_row *find_row(gmmkl_job job, gk_option id) {
  const gk_option_row *row = gk_option_row_after(job, NULL);
  while (row && row->id != id) row = gk_option_row_after(job, row);
  return row;
}

const gmmkl_value *gk_option_value(const gmmkl_options *options, gk_option id) {
  const gk_option_row *row = gk_given(options, id) ? NULL : find_row(options->job, id);
  return row ? &row->fallback : &options->given[id];
}

double gk_option_number(const gmmkl_options *options, gk_option id) {
  const gmmkl_value *value = gk_option_value(options, id);
  return value->kind == GMMKL_NUMBERS ? value->numbers[0] : 0;
}

size_t gk_option_choice(const gmmkl_options *options, gk_option id, size_t index) {
  return find_choice(find_row(options->job, id), gk_option_value(options, id)->words[index]);
}

gmmkl_status gk_resolve_options(gmmkl_context *ctx, gmmkl_job job, const gmmkl_options **options) {
#define DEFAULTS(constant, name) {.job = GMMKL_JOB_##constant},
  static const gmmkl_options defaults[] = {GMMKL_JOBS(DEFAULTS)};
  if (!*options) *options = &defaults[job];
  if ((*options)->job == job) return GMMKL_OK;
  return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "these options were made for another job");
}

gmmkl_status gk_begin_job(gmmkl_context *ctx, gmmkl_job job, const gmmkl_options **options) {
  gk_begin(ctx);
  GK_TRY(gk_resolve_options(ctx, job, options));
  const gmmkl_value *given = (*options)->given;
  const bool has_threads = gk_given(*options, GK_THREADS);
  ctx->threads = gk_thread_count(ctx, has_threads ? (size_t)given[GK_THREADS].numbers[0] : 0);

  bool wanted = ctx->host.interactive, asked = true;
  if (gk_given(*options, GK_PROGRESS))
    wanted = given[GK_PROGRESS].numbers[0] != 0;
  else if (gk_given(*options, GK_DISPLAY))
    wanted = !gk_same_ignoring_case(given[GK_DISPLAY].words[0], "off");
  else
    asked = false;
  if (wanted && ctx->host.progress)
    ctx->progress = (gk_progress){.shown = true, .forced = asked, .began = gk_seconds()};
  return GMMKL_OK;
}

/* Seeds have 53 bits, so that a double can carry one. */
double gmmkl_draw_seed(gmmkl_context *ctx) {
  const uint64_t bits = ctx->host.draw_seed ? ctx->host.draw_seed(ctx->host.user) : 0;
  return (double)((bits ^ (bits >> 53U)) & ((UINT64_C(1) << 53U) - 1));
}

uint64_t gk_seed(gmmkl_context *ctx, const gmmkl_options *options) {
  const bool given = gk_given(options, GK_SEED);
  return (uint64_t)(int64_t)(given ? gk_option_number(options, GK_SEED) : gmmkl_draw_seed(ctx));
}
