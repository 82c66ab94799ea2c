/* Text for the screen: lines, wrapped paragraphs and aligned tables. A failed allocation stays in
 * the context's status, so a writer checks once, at the end. */
#ifndef GK_PAGE_H
#define GK_PAGE_H

#include "base/text.h"

typedef struct {
  gmmkl_context *ctx;
  char *text;
  size_t length, capacity;
} gk_page;

void gk_write(gk_page *page, const char *format, ...) GK_PRINTF(2);

/* Wraps what was written since the last line ended, and ends it. */
void gk_end_paragraph(gk_page *page);

enum { GK_MOST_COLUMNS = 8 };

/* Cells, row by row. `align` has an "l" or an "r" for each column. */
typedef struct {
  gk_page *page;
  const char *align;
  size_t count;
  const char **cells;
} gk_sheet;

void gk_add_cell(gk_sheet *sheet, const char *format, ...) GK_PRINTF(2);

/* The first row has the heads. A column with nothing under its head is left out. */
void gk_write_sheet(const gk_sheet *sheet);

/* Numbers as both hosts spell them, with "Inf" and "NA". */
gk_text gk_fixed(double number, int decimals);
gk_text gk_significant(double number, int digits);
gk_text gk_count_text(double count); /* 12,345 */
gk_text gk_percent(double share);    /* 36%, 4.2% */
gk_text gk_p_text(double p_value);   /* 0.5, 0.012 */

#endif
