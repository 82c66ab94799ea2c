#include "model/variables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

typedef struct {
  const char *name;
  size_t position;
} entry;

/* Sorted, so that matching many variables is not quadratic. */
typedef struct {
  size_t count;
  entry *entries;
} directory;

static const char *name_at(gk_variables variables, size_t j) {
  return variables.names && variables.names[j] ? variables.names[j] : "";
}

static int by_name(const void *a, const void *b) {
  return strcmp(((const entry *)a)->name, ((const entry *)b)->name);
}

static gmmkl_status list_names(gmmkl_context *ctx, gk_variables variables, directory *list) {
  *list = (directory){0, GK_NEW(ctx, entry, variables.count)};
  GK_TRY(ctx->status);
  for (size_t j = 0; j < variables.count; j++)
    if (*name_at(variables, j)) list->entries[list->count++] = (entry){variables.names[j], j};
  qsort(list->entries, list->count, sizeof(entry), by_name);
  return GMMKL_OK;
}

static bool is_repeated(directory list, const entry *at) {
  return (at > list.entries && by_name(at - 1, at) == 0) ||
         (at + 1 < list.entries + list.count && by_name(at, at + 1) == 0);
}

static gk_text owner(gk_variables variables) { return gk_label(variables.label, "the model"); }

gk_text gk_list_names(gk_variables variables) {
  gk_text list = {""};
  const size_t shown = gk_min(variables.count, 20);
  for (size_t j = 0; j < shown; j++)
    gk_list_add(&list, gk_variable(variables.names, j).text, j, variables.count, "and");
  return shown < variables.count ? gk_print("%s and more", list.text) : list;
}

static gmmkl_status look_up(gmmkl_context *ctx, directory list, gk_variables among,
                            const char *name, const char *asker, size_t *position) {
  const entry key = {name ? name : "", 0};
  const entry *found = bsearch(&key, list.entries, list.count, sizeof(entry), by_name);
  if (!found)
    return gk_fail(ctx, GMMKL_MISMATCH, "%s has the variable %s, but %s has %s", asker,
                   gk_quote(name).text, owner(among).text,
                   list.count ? gk_list_names(among).text : "no variable names");
  if (is_repeated(list, found))
    return gk_fail(ctx, GMMKL_MISMATCH, "%s has more than one variable named %s; rename one",
                   owner(among).text, gk_quote(name).text);
  *position = found->position;
  return GMMKL_OK;
}

static bool same_names(gk_variables a, gk_variables b) {
  if (a.count != b.count) return false;
  for (size_t j = 0; j < a.count; j++)
    if (strcmp(name_at(a, j), name_at(b, j)) != 0) return false;
  return true;
}

static gmmkl_status match_by_position(gmmkl_context *ctx, gk_variables wanted,
                                      gk_variables offered) {
  if (wanted.count != offered.count)
    return gk_fail(ctx, GMMKL_MISMATCH,
                   "the dimensions differ: %s has %zu variable%s, but %s has %zu",
                   owner(wanted).text, wanted.count, gk_plural(wanted.count), owner(offered).text,
                   offered.count);
  for (size_t j = 0; wanted.names && j < wanted.count; j++) {
    const char *a = name_at(wanted, j), *b = name_at(offered, j);
    if (*a && *b && strcmp(a, b) != 0)
      return gk_fail(ctx, GMMKL_MISMATCH,
                     "variable %zu is %s in %s but %s in %s; to match them in any order, give each "
                     "a name of its own",
                     j + 1, gk_quote(a).text, owner(wanted).text, gk_quote(b).text,
                     owner(offered).text);
  }
  return GMMKL_OK;
}

static bool names_all(directory list, size_t count) {
  for (size_t j = 0; j < list.count; j++)
    if (is_repeated(list, list.entries + j)) return false;
  return list.count == count;
}

static gk_variables without_false_names(gk_variables own, gk_variables other) {
  for (size_t j = 0; own.tentative && own.names && j < own.count; j++) {
    size_t at = 0;
    while (at < other.count && strcmp(name_at(other, at), own.names[j]) != 0) at++;
    if (at == other.count) own.names = NULL;
  }
  return own;
}

gmmkl_status gk_match_variables(gmmkl_context *ctx, gk_variables wanted, gk_variables offered,
                                bool extras, const size_t **positions) {
  *positions = NULL;
  wanted = without_false_names(wanted, offered);
  offered = without_false_names(offered, wanted);
  if (!wanted.names || !offered.names || same_names(wanted, offered))
    return match_by_position(ctx, wanted, offered);
  directory wanted_list, offered_list;
  GK_TRY(list_names(ctx, wanted, &wanted_list));
  GK_TRY(list_names(ctx, offered, &offered_list));
  if (!names_all(wanted_list, wanted.count) || offered_list.count == 0)
    return match_by_position(ctx, wanted, offered);

  size_t *found = GK_NEW(ctx, size_t, wanted.count);
  GK_TRY(ctx->status);
  const gk_text asker = owner(wanted);
  for (size_t j = 0; j < wanted.count; j++)
    GK_TRY(look_up(ctx, offered_list, offered, wanted.names[j], asker.text, found + j));
  for (size_t j = 0, unused = 0; !extras && j < offered.count; j++)
    GK_TRY(look_up(ctx, wanted_list, wanted, offered.names[j], owner(offered).text, &unused));
  *positions = found;
  return GMMKL_OK;
}

gmmkl_status gk_pick_variables(gmmkl_context *ctx, const gmmkl_model *model,
                               const size_t *positions, size_t count, gmmkl_model *result) {
  const gmmkl_model from = *model;
  const size_t d = from.d, cells = from.diagonal ? count : count * count;
  double *means = GK_NEW(ctx, double, from.k * count);
  double *covariances = GK_NEW(ctx, double, from.k * cells);
  const char **names = from.names ? GK_NEW(ctx, const char *, count) : NULL;
  double *box = from.noise_box ? GK_NEW(ctx, double, 2 * count) : NULL;
  GK_TRY(ctx->status);
  for (size_t i = 0; box && i < 2 * count; i++)
    box[i] = from.noise_box[i / count * d + positions[i % count]];
  for (size_t i = 0; names && i < count; i++) names[i] = from.names[positions[i]];
  for (size_t c = 0; c < from.k; c++)
    for (size_t i = 0; i < count; i++) {
      const size_t source = c * d + positions[i], target = c * count + i;
      means[target] = from.means[source];
      if (from.diagonal)
        covariances[target] = from.covariances[source];
      else
        for (size_t j = 0; j < count; j++)
          covariances[target * count + j] = from.covariances[source * d + positions[j]];
    }
  *result = from;
  result->d = count;
  result->means = means;
  result->covariances = covariances;
  result->names = names;
  result->noise_box = box;
  return GMMKL_OK;
}

gmmkl_status gk_align(gmmkl_context *ctx, gk_variables reference, const gmmkl_model *model,
                      gmmkl_model *aligned) {
  const size_t *positions = NULL;
  GK_TRY(gk_match_variables(ctx, reference, gk_variables_of(model), false, &positions));
  if (positions) return gk_pick_variables(ctx, model, positions, reference.count, aligned);
  *aligned = *model;
  return GMMKL_OK;
}

static gmmkl_status read_position(gmmkl_context *ctx, gk_variables among, const char *argument,
                                  double number, size_t *position) {
  if (!(number >= 1 && number <= (double)among.count) || number != floor(number))
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"%s\" must be names, or whole numbers from 1 to %zu, not %s", argument,
                   among.count, gk_number(number).text);
  *position = (size_t)number - 1;
  return GMMKL_OK;
}

gmmkl_status gk_find_variables(gmmkl_context *ctx, gk_variables among, const char *argument,
                               const gmmkl_value *choice, const size_t **positions) {
  if ((choice->kind != GMMKL_NUMBERS && choice->kind != GMMKL_WORDS) || choice->count == 0)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"%s\" must be the names or numbers of variables, not %s", argument,
                   gk_describe(choice).text);
  size_t *found = GK_NEW(ctx, size_t, choice->count);
  bool *taken = GK_NEW(ctx, bool, among.count);
  directory list;
  GK_TRY(list_names(ctx, among, &list));
  for (size_t i = 0; i < choice->count; i++) {
    if (choice->kind == GMMKL_WORDS)
      GK_TRY(look_up(ctx, list, among, choice->words[i], gk_quote(argument).text, found + i));
    else
      GK_TRY(read_position(ctx, among, argument, choice->numbers[i], found + i));
    if (taken[found[i]])
      return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"%s\" has variable %s twice", argument,
                     gk_variable(among.names, found[i]).text);
    taken[found[i]] = true;
  }
  *positions = found;
  return GMMKL_OK;
}

gmmkl_status gk_find_two_sets(gmmkl_context *ctx, gk_variables among, const gmmkl_value *a,
                              const gmmkl_value *b, size_t *positions, size_t *counts) {
  const size_t *in_a = NULL, *in_b = NULL;
  bool *taken = GK_NEW(ctx, bool, among.count);
  GK_TRY(ctx->status);
  GK_TRY(gk_find_variables(ctx, among, "a", a, &in_a));
  if (b->kind != GMMKL_ABSENT) GK_TRY(gk_find_variables(ctx, among, "b", b, &in_b));
  size_t count = 0;
  for (; in_a && count < a->count; count++) taken[positions[count] = in_a[count]] = true;
  for (size_t i = 0; i < (in_b ? b->count : among.count); i++) {
    const size_t j = in_b ? in_b[i] : i;
    if (in_b && taken[j])
      return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                     "variable %s is in both \"a\" and \"b\", and its information about itself is "
                     "infinite",
                     gk_variable(among.names, j).text);
    if (!taken[j]) positions[count++] = j;
  }
  counts[0] = a->count;
  counts[1] = count - a->count;
  if (counts[1] > 0) return GMMKL_OK;
  return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"a\" has every variable, which leaves none for \"b\"");
}
