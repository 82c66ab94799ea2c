/* The text of a model file. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "model/validate.h"
#include "store/figures.h"
#include "store/scan.h"

/* After a failure, which the context holds, nothing more is written. */
typedef struct {
  gmmkl_context *ctx;
  char *text;
  size_t length, room;
  size_t members; /* of the object being written, so far */
} page;

static void put(page *out, const char *text) {
  const size_t count = strlen(text), length = out->length + count;
  if (length > GMMKL_MAX_FILE_BYTES)
    gk_fail(out->ctx, GMMKL_TOO_LARGE, "the model is too large for a file; the limit is %d bytes",
            GMMKL_MAX_FILE_BYTES);
  if (out->ctx->status != GMMKL_OK) return;
  if (!out->text || length >= out->room) {
    const size_t room = gk_max(4096, 2 * length);
    char *larger = gk_enlarge(out->ctx, out->text, out->length, room, 1);
    if (!larger) return;
    if (out->text) gk_release_one(out->ctx, out->text);
    out->text = larger;
    out->room = room;
  }
  memcpy(out->text + out->length, text, count + 1);
  out->length = length;
}

static void put_number(page *out, double number) {
  char digits[40] = "null";
  if (isfinite(number)) (void)snprintf(digits, sizeof digits, "%.17g", number);
  char *comma = strchr(digits, ','); /* from the program's locale */
  if (comma) *comma = '.';
  put(out, digits);
}

static void put_flag(page *out, bool flag) { put(out, flag ? "true" : "false"); }

static void put_word(page *out, const char *word) {
  put(out, word ? "\"" : "null");
  for (const char *c = word; c && *c; c++) {
    if ((unsigned char)*c < ' ')
      put(out, gk_print("\\u%04x", (unsigned)*c).text);
    else
      put(out, *c == '"' ? "\\\"" : *c == '\\' ? "\\\\" : (const char[]){*c, '\0'});
  }
  if (word) put(out, "\"");
}

/* Arrays within arrays, the outermost first. Returns the numbers that follow. */
// NOLINTNEXTLINE(misc-no-recursion): at most three levels
static const double *put_array(page *out, const double *numbers, const size_t *dims, size_t rank) {
  if (rank == 0) {
    put_number(out, *numbers);
    return numbers + 1;
  }
  for (size_t i = 0; i < *dims && gk_poll(out->ctx, 1000) == GMMKL_OK; i++) {
    put(out, i == 0 ? "[" : ", ");
    numbers = put_array(out, numbers, dims + 1, rank - 1);
  }
  put(out, "]");
  return numbers;
}

static void put_table(page *out, const gmmkl_table *table) {
  for (size_t i = 0; i < table->rows; i++) {
    put(out, i == 0 ? "[\n      " : ",\n      ");
    for (size_t j = 0; j < table->count; j++) {
      const gmmkl_column *column = &table->columns[j];
      put(out, j == 0 ? "{" : ", ");
      put_word(out, column->name);
      put(out, ": ");
      if (column->numbers) put_number(out, column->numbers[i]);
      if (column->flags) put_flag(out, column->flags[i]);
      if (column->words) put_word(out, column->words[i]);
    }
    put(out, "}");
  }
  put(out, "\n    ]");
}

static void put_key(page *out, const char *name) { put(out, gk_print(",\n  \"%s\": ", name).text); }

static void put_fit_key(page *out, const char *name) {
  put(out, out->members++ == 0 ? ",\n  \"fit\": {" : ",");
  put(out, gk_print("\n    \"%s\": ", name).text);
}

static void put_figure(page *out, const gk_figure_row *row, const gmmkl_figure *figure) {
  const bool negated = row->negated && out->ctx->host.spelling == GMMKL_SPELL_MATLAB;
  if (figure->kind != GMMKL_FIGURE_ABSENT) put_fit_key(out, row->name);
  switch (figure->kind) {
  case GMMKL_FIGURE_NUMBER: put_number(out, negated ? -figure->number : figure->number); break;
  case GMMKL_FIGURE_FLAG: put_flag(out, figure->number != 0); break;
  case GMMKL_FIGURE_WORD: put_word(out, figure->word); break;
  case GMMKL_FIGURE_NUMBERS: put_array(out, figure->numbers, &figure->count, 1); break;
  case GMMKL_FIGURE_TABLE: put_table(out, &figure->table); break;
  case GMMKL_FIGURE_ABSENT: break;
  }
}

static void put_fit(page *out, const gmmkl_model *model, const gmmkl_figures *figures) {
  if (model->collapsed) {
    put_fit_key(out, "collapsed");
    for (size_t c = 0; c < model->k; c++) {
      put(out, c == 0 ? "[" : ", ");
      put_flag(out, model->collapsed[c]);
    }
    put(out, "]");
  }
  for (size_t i = 0; figures && i < gk_figure_count; i++)
    put_figure(out, &gk_figure_rows[i], &figures->each[i]);
  if (out->members > 0) put(out, "\n  }");
}

static void put_names(page *out, const gmmkl_model *model) {
  put_key(out, "variables");
  for (size_t j = 0; j < model->d; j++) {
    const char *name = model->names[j] ? model->names[j] : "";
    if (!gk_is_utf8(name, strlen(name)))
      gk_fail(out->ctx, GMMKL_BAD_MODEL, "the name of variable %zu is not UTF-8; convert it",
              j + 1);
    put(out, j == 0 ? "[" : ", ");
    put_word(out, name);
  }
  put(out, "]");
}

static void put_model(page *out, const gmmkl_model *model) {
  const size_t dims[] = {model->k, model->d, model->d};
  put(out, "{\n  \"format\": \"gmmkl\"");
  put_key(out, "version");
  /* A reader of version 1 would skip the noise, and so misread the density. */
  put_number(out, model->noise > 0 ? 2 : 1);
  if (model->names) put_names(out, model);
  put_key(out, "covariance_type");
  put_word(out, model->diagonal ? "diagonal" : "full");
  put_key(out, "weights");
  put_array(out, model->weights, dims, 1);
  put_key(out, "means");
  put_array(out, model->means, dims, 2);
  put_key(out, "covariances");
  put_array(out, model->covariances, dims, model->diagonal ? 2 : 3);
  if (!model->noise_box) return;
  put_key(out, "noise");
  put_number(out, model->noise);
  put_key(out, "noise_box");
  put_array(out, model->noise_box, (const size_t[]){2, model->d}, 2);
}

gmmkl_status gmmkl_file_text(gmmkl_context *ctx, const gmmkl_model *model,
                             const gmmkl_figures *figures, const char **text) {
  gk_begin(ctx);
  GK_TRY(gk_check_model(ctx, model));
  page out = {.ctx = ctx};
  put_model(&out, model);
  put_fit(&out, model, figures);
  put(&out, "\n}\n");
  GK_TRY(ctx->status);
  if (!gk_is_utf8(out.text, out.length))
    return gk_fail_model(ctx, model->label, "its figures hold text that is not UTF-8");
  *text = out.text;
  return GMMKL_OK;
}
