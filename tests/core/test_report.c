/* The words and the pictures of stored results. */
#include <math.h>
#include <string.h>

#include "report/page.h"
#include "support/check.h"
#include "support/results.h"

static const gmmkl_value absent = {.kind = GMMKL_ABSENT};

#define assert_contains(text, part)                                                                \
  do {                                                                                             \
    if (!strstr((text), (part))) fail_msg("no \"%s\" in:\n%s", (part), (text));                    \
  } while (0)

static void tables_align_by_characters_and_drop_empty_columns(void **state) {
  gk_page page = {.ctx = *state};
  const char *const cells[] = {"",    "n",  "unused", "Note",         "\xC3\xA9t\xC3\xA9",
                               "100", "",   "",       "\xE5\xB9\xB4", "7",
                               "",    "new"};
  gk_sheet sheet = {&page, .align = "lrrl"};
  for (size_t i = 0; i < GK_COUNT(cells); i++) gk_add_cell(&sheet, "%s", cells[i]);
  gk_write_sheet(&sheet);
  assert_string_equal(page.text,
                      "       n  Note\n\xC3\xA9t\xC3\xA9  100\n\xE5\xB9\xB4     7  new\n");
}

static void paragraphs_wrap_at_spaces(void **state) {
  gk_page page = {.ctx = *state};
  for (size_t i = 0; i < 2000; i++) gk_write(&page, "%s12345678", i > 0 ? " " : "");
  gk_end_paragraph(&page);
  assert_int_equal(page.length, 18000);
  for (size_t i = 0; i + 1 < page.length; i++) assert_int_equal(page.text[i] == '\n', i % 81 == 80);
}

static void numbers_are_spelt_as_in_the_hosts(void **state) {
  (void)state;
  assert_string_equal(gk_significant(0.0996, 2).text, "0.10");
  assert_string_equal(gk_significant(1234.5, 2).text, "1234");
  assert_string_equal(gk_significant(1235.5, 2).text, "1236");
  assert_string_equal(gk_p_text(0.125).text, "0.12");
  assert_string_equal(gk_p_text(0.0999).text, "0.1");
  assert_string_equal(gk_fixed(-0.001, 2).text, "0.00");
  assert_string_equal(gk_fixed(INFINITY, 2).text, "Inf");
  assert_string_equal(gk_count_text(1234567).text, "1,234,567");
  assert_string_equal(gk_percent(0.042).text, "4.2%");
}

static void a_comparison_of_0_2_0_is_reported(void **state) {
  const char *text = NULL;
  assert_ok(*state, gmmkl_report(*state, stored(old_comparison), NULL, &absent, &text));
  assert_contains(text, "n = 12,345");
  assert_contains(text, "0.500 ");
  assert_contains(text, "0.250 to Inf");
  assert_contains(text, "x has rows where y has next to none");
  assert_contains(text, "\ngr\xC3\xB6\xC3\x9F"
                        "e %s*  ");
  assert_refused(*state, gmmkl_report(*state, stored("{level=0.9}"), NULL, &absent, &text),
                 GMMKL_BAD_ARGUMENT, "whole result");
}

static void a_study_says_what_changed(void **state) {
  const gmmkl_model *const fits[] = {&study_fit, &study_fit};
  const char *text = NULL;
  assert_ok(*state, gmmkl_report(*state, stored(paired_study), fits, &absent, &text));
  const char *const parts[] = {"differ given age and sex (p = 0.01), with overlap 70%",
                               "64% to 75%",
                               "shows in site and dose.",
                               "x: drug (8 subjects, 4,000 rows)",
                               "6 are paired",
                               "north: 70% against 40%  0.400",
                               "0.50 sd lower",
                               "dose is missing in 40% of x and 1.0% of y",
                               "dose and site",
                               "1  dose 2.0   50.0%  25.0%",
                               "2.0 (1.5 to 3.0)  share",
                               "shape",
                               "describe only dose."};
  for (size_t i = 0; i < GK_COUNT(parts); i++) assert_contains(text, parts[i]);
}

static void a_shift_that_rounds_to_nothing_has_no_direction(void **state) {
  const char *text = NULL;
  const gmmkl_node *result =
      stored("{estimates={conf_high=[1 1 1 1]} p=0.01 level=0.95 variables={variable=['a' 'b' 'c'] "
             "p_adjusted=[0.01 1 1] jeffreys=[1 0 0] shift=[-0.001 -0.004 0.006]}}");
  assert_ok(*state, gmmkl_report(*state, result, NULL, &absent, &text));
  assert_contains(text, "spread or shape  ");
  assert_contains(text, "0.01 sd higher");
  assert_null(strstr(text, "0.00 sd"));
}

static void many_groups_are_listed_and_drawn(void **state) {
  const char *text = NULL;
  gmmkl_picture picture;
  assert_ok(*state, gmmkl_report(*state, stored(many_groups), NULL, &absent, &text));
  assert_contains(text, "1 of 2 groups differs from \"control\"");
  assert_contains(text,
                  "8 subjects, 4,000 rows      70%  0.300  0.200 to 0.400  0.01  site and dose\n");
  assert_ok(*state,
            gmmkl_draw_comparison(*state, stored(many_groups), &(gmmkl_scene){0}, &picture));
  assert_all_near(picture.points.columns[0].numbers, ((double[]){1, 1, 1, 2, 2, 2}), 6, 0);
  assert_all_near(picture.points.columns[1].numbers, ((double[]){0.2, 0.4, 0.3}), 3, 0);
  assert_string_equal(picture.ticks.columns[3].words[1], "June");
}

static void the_summary_has_bars_for_factors_and_leaves_wild_values_out(void **state) {
  enum { ROWS = 100, XMAX = 5, XLAB = 8 };
  double doses[ROWS] = {-1e6};
  for (size_t i = 1; i < ROWS; i++) doses[i] = (double)i;
  const gmmkl_data points = {ROWS, 1, .columns = (const double *const[]){doses}};
  const gmmkl_scene scene = {2, 2, (const gmmkl_model *[]){&study_fit, &study_fit},
                             .data = (const gmmkl_data[]){points, points}};
  gmmkl_picture picture;
  assert_ok(*state, gmmkl_draw_comparison(*state, stored(paired_study), &scene, &picture));
  const gmmkl_column *panels = picture.panels.columns;
  assert_int_equal(picture.panels.rows, 4);
  assert_string_equal(panels[XLAB].words[1], "Log ratio, drug to control");
  assert_string_equal(panels[XLAB].words[2], "site, % of rows");
  assert_near(panels[XMAX].numbers[2], 70 * 1.06, 1e-9);
  assert_string_equal(panels[XLAB].words[3], "dose, unadjusted (2 beyond the axis)");
  assert_near(panels[XMAX - 1].numbers[3], 0, 15);
}

static void the_selection_names_what_was_passed_over(void **state) {
  gmmkl_picture picture;
  assert_ok(*state, gmmkl_draw_selection(*state, stored(selection), &absent, &picture));
  assert_string_equal(picture.subtitle,
                      "k = 3, VEV, has the least BIC, 80.00, but was passed over: a spike.");
  assert_all_near(picture.points.columns[0].numbers, ((double[]){1, 2, 3, 4}), 4, 0);
  assert_all_near(picture.points.columns[1].numbers, ((double[]){120, 90, 80}), 3, 0);
  assert_refused(*state, gmmkl_draw_selection(*state, stored(selection), WORDS("aic"), &picture),
                 GMMKL_BAD_MODEL, "candidates");
}

static void the_bars_of_a_test_count_its_permutations(void **state) {
  gmmkl_picture picture;
  assert_ok(*state, gmmkl_draw_test(*state, stored(refit_test), &picture));
  const double heights[] = {0, 1, 1, 2, 2, 0, 0, 1, 1, 0};
  assert_all_near(picture.points.columns[1].numbers, heights, GK_COUNT(heights), 1e-12);
  assert_near(picture.points.columns[0].numbers[GK_COUNT(heights)], 7, 0);
}

static void the_legend_makes_room_for_itself(void **state) {
  (void)state;
  const double x[] = {1, 11, 11, 1, 1}, y[] = {1, 1, 11, 11, 1};
  gmmkl_legend legend = {.limits = {{1, 11}, {1, 11}}, .extent = {0.4, 0.2}};
  gmmkl_place_legend(x, y, 5, &legend);
  assert_int_equal(legend.corner, GMMKL_TOP_RIGHT);
  assert_all_near(legend.limits[1], ((double[]){1, 1 + 10 / 0.78}), 2, 1e-9);
  /* Without the last side, and with fixed axes, the line hides least on the left. */
  legend =
      (gmmkl_legend){.limits = {{1, 11}, {1, 11}}, .fixed = {true, true}, .extent = {0.4, 0.2}};
  gmmkl_place_legend(x, y, 3, &legend);
  assert_int_equal(legend.corner, GMMKL_TOP_LEFT);
  assert_all_near(legend.limits[1], ((double[]){1, 11}), 2, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(tables_align_by_characters_and_drop_empty_columns),
      TEST(paragraphs_wrap_at_spaces),
      TEST(numbers_are_spelt_as_in_the_hosts),
      TEST(a_comparison_of_0_2_0_is_reported),
      TEST(a_study_says_what_changed),
      TEST(a_shift_that_rounds_to_nothing_has_no_direction),
      TEST(many_groups_are_listed_and_drawn),
      TEST(the_summary_has_bars_for_factors_and_leaves_wild_values_out),
      TEST(the_selection_names_what_was_passed_over),
      TEST(the_bars_of_a_test_count_its_permutations),
      TEST(the_legend_makes_room_for_itself)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
