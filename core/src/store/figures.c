/* Takes the figures from a fit, or from what was stored of one. */
#include "store/figures.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

static gmmkl_figure number(double value) {
  return (gmmkl_figure){.kind = GMMKL_FIGURE_NUMBER, .number = value};
}

static gmmkl_figure from_field(const gmmkl_fit *fit, const gk_figure_row *row) {
  const void *field = (const char *)fit + row->offset;
  gmmkl_figure figure = {0};
  switch (row->type) {
  case GK_DOUBLE: return number(*(const double *)field);
  case GK_SIZE: return number((double)*(const size_t *)field);
  case GK_BOOL: return (gmmkl_figure){.kind = GMMKL_FIGURE_FLAG, .number = *(const bool *)field};
  case GK_STRING:
    figure.word = *(const char *const *)field;
    if (figure.word) figure.kind = GMMKL_FIGURE_WORD;
    break;
  case GK_DOUBLES:
    figure.numbers = *(const double *const *)field;
    figure.count = row->length == GK_PER_VARIABLE ? fit->model.d : fit->iterations + 1;
    if (figure.numbers) figure.kind = GMMKL_FIGURE_NUMBERS;
    break;
  case GK_TABLE:
    figure.table = *(const gmmkl_table *)field;
    if (figure.table.rows > 0) figure.kind = GMMKL_FIGURE_TABLE;
  }
  return figure;
}

static const gmmkl_figure *figure_at(const gmmkl_figures *figures, size_t offset) {
  size_t i = 0;
  while (gk_figure_rows[i].offset != offset) i++;
  return &figures->each[i];
}

/* NaN if it is absent. */
static double number_at(const gmmkl_figures *figures, size_t offset) {
  const gmmkl_figure *figure = figure_at(figures, offset);
  return figure->kind == GMMKL_FIGURE_ABSENT ? (double)NAN : figure->number;
}

/* The candidates count too, so that the shape of a result does not hang on which of them won. */
static bool had_to_share(const gmmkl_figures *figures) {
  bool shared = number_at(figures, offsetof(gmmkl_fit, shared)) == 1;
  const gmmkl_table *table = &figure_at(figures, offsetof(gmmkl_fit, selection))->table;
  for (size_t j = 0; shared && j < table->count; j++) {
    const gmmkl_column *column = &table->columns[j];
    if (!column->flags || strcmp(column->name, "shared") != 0) continue;
    for (size_t i = 0; i < table->rows; i++) shared = shared && column->flags[i];
  }
  return shared;
}

static void add_criterion(gmmkl_figures *figures, const char *name, double value) {
  figures->each[figures->count] = isnan(value) ? (gmmkl_figure){0} : number(value);
  figures->each[figures->count++].name = name;
}

/* Names the figures, whose values are as in C, and puts them into a host's spelling. */
static void spell(gmmkl_figures *figures, gmmkl_spelling spelling) {
  const bool matlab = spelling == GMMKL_SPELL_MATLAB;
  figures->count = gk_figure_count;
  figures->shared = had_to_share(figures);
  if (matlab) {
    const double loglik = number_at(figures, offsetof(gmmkl_fit, loglik)),
                 df = number_at(figures, offsetof(gmmkl_fit, df)),
                 n = number_at(figures, offsetof(gmmkl_fit, n));
    add_criterion(figures, "AIC", gmmkl_aic(loglik, df));
    add_criterion(figures, "BIC", gmmkl_bic(loglik, df, n));
  }
  for (size_t i = 0; i < gk_figure_count; i++) {
    const gk_figure_row *row = &gk_figure_rows[i];
    figures->each[i].name = matlab ? row->matlab_name : row->name;
    if (matlab && row->negated) figures->each[i].number *= -1;
  }
}

void gmmkl_figures_of(const gmmkl_fit *fit, gmmkl_spelling spelling, gmmkl_figures *figures) {
  for (size_t i = 0; i < gk_figure_count; i++)
    figures->each[i] = fit ? from_field(fit, &gk_figure_rows[i]) : (gmmkl_figure){0};
  spell(figures, spelling);
}

static gmmkl_status read_numbers(const gk_source *source, const gmmkl_node *list,
                                 const gk_figure_row *row, size_t d, gmmkl_figure *figure) {
  const bool any = row->length == GK_PER_ITERATION;
  const size_t count = gk_length(list);
  const gk_text wanted = any ? gk_print("numbers") : gk_print("%zu number%s", d, gk_plural(d));
  if (!any && count != d) return gk_refuse_node(source, figure->name, wanted.text, list);
  double *numbers = GK_NEW(source->ctx, double, count);
  GK_TRY(source->ctx->status);
  for (size_t i = 0; i < count; i++) {
    const gmmkl_node *item = gk_bare(gk_item(list, i));
    if (item->kind != GMMKL_NODE_NUMBER && !(any && item->kind == GMMKL_NODE_NULL))
      return gk_refuse_node(source, figure->name, wanted.text, item);
    numbers[i] = item->kind == GMMKL_NODE_NUMBER ? item->number : (double)NAN;
  }
  *figure = (gmmkl_figure){.kind = GMMKL_FIGURE_NUMBERS, .count = count, .numbers = numbers};
  return GMMKL_OK;
}

static gmmkl_status read_figure(const gk_source *source, const gmmkl_node *node,
                                const gk_figure_row *row, size_t d, gmmkl_figure *figure) {
  switch (row->type) {
  case GK_DOUBLES: return read_numbers(source, node, row, d, figure);
  case GK_TABLE:
    figure->kind = GMMKL_FIGURE_TABLE;
    return gk_read_table(source, figure->name, node, &figure->table);
  case GK_STRING:
    if (node->kind != GMMKL_NODE_WORD) return gk_refuse_node(source, figure->name, "a word", node);
    *figure = (gmmkl_figure){.kind = GMMKL_FIGURE_WORD, .word = node->word};
    return GMMKL_OK;
  case GK_BOOL:
    if (!gk_is_flag(node)) return gk_refuse_node(source, figure->name, "true or false", node);
    *figure = (gmmkl_figure){.kind = GMMKL_FIGURE_FLAG, .number = node->number};
    return GMMKL_OK;
  default:
    if (node->kind != GMMKL_NODE_NUMBER)
      return gk_refuse_node(source, figure->name, "a number", node);
    *figure = number(node->number);
    return GMMKL_OK;
  }
}

gmmkl_status gk_read_figures(const gk_source *source, const gmmkl_node *record, size_t d,
                             gmmkl_figures *figures) {
  const gmmkl_spelling spelling = source->ctx->host.spelling;
  const bool matlab = !source->is_file && spelling == GMMKL_SPELL_MATLAB;
  for (size_t i = 0; i < gk_figure_count; i++) {
    const gk_figure_row *row = &gk_figure_rows[i];
    gmmkl_figure *figure = &figures->each[i];
    *figure = (gmmkl_figure){.name = matlab ? row->matlab_name : row->name};
    const gmmkl_node *node = gk_member(record, figure->name);
    if (node) GK_TRY(read_figure(source, gk_bare(node), row, d, figure));
    if (matlab && row->negated) figure->number *= -1;
  }
  spell(figures, spelling);
  return GMMKL_OK;
}

gmmkl_status gmmkl_check_figures(gmmkl_context *ctx, const gmmkl_model *model,
                                 const gmmkl_node *fields, gmmkl_figures *figures) {
  gk_begin(ctx);
  return gk_read_figures(&(gk_source){ctx, model->label, false}, fields, model->d, figures);
}
