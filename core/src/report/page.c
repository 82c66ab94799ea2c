#include "report/page.h"

#include "base/memory.h"

enum { LINE_WIDTH = 80 };

static void append(gk_page *page, const char *text) {
  const size_t length = strlen(text);
  if (page->length + length >= page->capacity) {
    const size_t capacity = 2 * (page->length + length) + 4096;
    char *larger = gk_enlarge(page->ctx, page->text, page->length, capacity, 1);
    if (!larger) return;
    page->text = larger;
    page->capacity = capacity;
  }
  memcpy(page->text + page->length, text, length + 1);
  page->length += length;
}

void gk_write(gk_page *page, const char *format, ...) {
  gk_text piece;
  va_list arguments;
  va_start(arguments, format);
  gk_format(piece.text, sizeof piece.text, format, arguments);
  va_end(arguments);
  append(page, piece.text);
}

/* The columns of a terminal that a byte of UTF-8 adds. Its first byte tells combining accents,
 * which take none, and East Asian characters and emoji, which take two. */
static size_t byte_width(char byte) {
  const unsigned char code = (unsigned char)byte;
  if ((code & 0xC0) == 0x80 || code == 0xCC) return 0;
  return (code >= 0xE3 && code <= 0xED) || code >= 0xF0 ? 2 : 1;
}

static size_t text_width(const char *text) {
  size_t width = 0;
  for (; *text; text++) width += byte_width(*text);
  return width;
}

void gk_end_paragraph(gk_page *page) {
  size_t start = page->length, width = 0, since_space = 0;
  while (start > 0 && page->text[start - 1] != '\n') start--;
  char *space = NULL;
  for (size_t i = start; i < page->length; i++) {
    const size_t added = byte_width(page->text[i]);
    width += added;
    since_space = page->text[i] == ' ' ? 0 : since_space + added;
    if (page->text[i] == ' ') space = page->text + i;
    if (width <= LINE_WIDTH || !space) continue;
    *space = '\n';
    space = NULL;
    width = since_space;
  }
  append(page, "\n");
}

void gk_add_cell(gk_sheet *sheet, const char *format, ...) {
  gk_text cell;
  va_list arguments;
  va_start(arguments, format);
  gk_format(cell.text, sizeof cell.text, format, arguments);
  va_end(arguments);
  /* A spreadsheet's head may hold a line break. */
  for (char *at = cell.text; *at; at++)
    if ((unsigned char)*at < ' ') *at = ' ';
  gmmkl_context *ctx = sheet->page->ctx;
  const char **cells =
      (const char **)gk_grow(ctx, (void *)sheet->cells, sheet->count, sizeof *cells);
  if (!cells) return;
  cells[sheet->count++] = gk_keep_text(ctx, cell.text);
  sheet->cells = cells;
}

void gk_write_sheet(const gk_sheet *sheet) {
  const size_t columns = strlen(sheet->align);
  size_t widths[GK_MOST_COLUMNS] = {0};
  for (size_t i = sheet->count; i-- > 0;)
    if (i >= columns || widths[i] > 0)
      widths[i % columns] = gk_max(widths[i % columns], text_width(sheet->cells[i]));
  for (size_t first = 0; first + columns <= sheet->count; first += columns) {
    size_t owed = 0; /* spaces are written only before a cell, so that no line ends in them */
    for (size_t j = 0; j < columns; j++) {
      if (widths[j] == 0) continue;
      const char *cell = sheet->cells[first + j];
      const size_t spare = widths[j] - text_width(cell);
      const size_t before = sheet->align[j] == 'r' ? spare : 0;
      if (*cell) gk_write(sheet->page, "%*s%s", (int)(owed + before), "", cell);
      owed = (*cell ? spare - before : owed + spare) + 2;
    }
    append(sheet->page, "\n");
  }
}

/* Halves go to the even neighbour. That is not left to printf, which rounds them up on Windows. */
static double rounded(double number, double decimals) {
  const double scale = pow(10, decimals), whole = nearbyint(number * scale);
  return whole == 0 ? 0 : fabs(whole) < 1e15 ? whole / scale : number;
}

gk_text gk_fixed(double number, int decimals) {
  if (isnan(number)) return gk_print("NA");
  if (isinf(number)) return gk_print("%s", number > 0 ? "Inf" : "-Inf");
  return gk_print("%.*f", decimals, rounded(number, decimals));
}

gk_text gk_p_text(double p_value) {
  if (!(p_value > 0)) return gk_fixed(p_value, 0);
  return gk_print("%.2g", rounded(p_value, 1 - floor(log10(p_value))));
}

gk_text gk_significant(double number, int digits) {
  if (number == 0 || !isfinite(number)) return gk_fixed(number, 0);
  const double rounded_up = fabs(number) * (1 + 0.5 * pow(10, -digits));
  return gk_fixed(number, (int)fmin(fmax(digits - 1 - floor(log10(rounded_up)), 0), 20));
}

gk_text gk_count_text(double count) {
  const gk_text plain = gk_fixed(fmin(fabs(count), 1e100), 0);
  gk_text text = {{0}};
  const size_t length = strlen(plain.text);
  for (size_t i = 0, at = 0; i < length; i++) {
    if (i > 0 && (length - i) % 3 == 0) text.text[at++] = ',';
    text.text[at++] = plain.text[i];
  }
  return isfinite(count) ? text : gk_fixed(count, 0);
}

gk_text gk_percent(double share) {
  return gk_print("%s%%", gk_significant(100 * share, share < 0.0995 ? 2 : 1).text);
}
