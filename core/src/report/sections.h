/* The parts of the printouts. */
#ifndef GK_SECTIONS_H
#define GK_SECTIONS_H

#include "report/page.h"
#include "report/stored.h"

enum { GK_MOST_LISTED = 10 }; /* rows of a table, so that a report fits a screen or two */

/* ---- phrases.c, for pictures too ---- */

/* A variable's name or, if it has none, what the host's other output calls it. */
const char *gk_shown_name(gmmkl_context *ctx, const gmmkl_model *model, size_t j);

typedef struct {
  double mean, sd;
} gk_spread;

gk_spread gk_spread_of(const gmmkl_model *model, size_t j);

/* "overlap 71% (95% interval 66% to 76%)" or, for a result of 0.2.0, the same of KL. */
gk_text gk_scale_text(const gk_stored_comparison *c);

/* '3 of 12 groups differ from "January"'. */
gk_text gk_groups_text(const gk_stored_groups *groups);

/* " given age and sex", or "". */
gk_text gk_given_text(const gmmkl_node *design);

/* What gives the largest of the figures that many significant digits. */
int gk_decimals_for(gk_interval figures, int digits);
gk_text gk_limits_text(gk_interval figures, int decimals);
void gk_add_interval(gk_sheet *sheet, gk_interval figures, int decimals); /* two cells */

/* Which rows were exchanged, unless they all were. */
void gk_write_units(gk_page *page, const gmmkl_node *design);

/* "8 subjects, 4,000 rows", with any effective size. */
gk_text gk_size_text(const gmmkl_node *design, size_t group);

/* ---- changes.c: where two samples differ ---- */

/* The words in some rows of a column: "age, weight and 2 more". */
gk_text gk_names_text(const gmmkl_node *table, const char *column, const size_t *rows, size_t count,
                      size_t most);

/* The variables that differ or else "how age and weight go together", or "". */
gk_text gk_changes_text(const gk_stored_comparison *c, size_t most);

void gk_write_variables(gk_page *page, const gk_stored_comparison *c, int digits);
void gk_write_pairs(gk_page *page, const gk_stored_comparison *c);

/* `fits` may be NULL. */
gmmkl_status gk_write_clusters(gk_page *page, const gk_stored_comparison *c,
                               const gmmkl_model *const *fits);

#endif
