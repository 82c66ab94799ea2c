/* Results as hosts store them. */
#ifndef TEST_RESULTS_H
#define TEST_RESULTS_H

#include "gmmkl.h"

/* Reads nodes from text such as {level=0.95 n=[8 6] groups=['a' 'b']}. They last until the next
 * call on this thread. */
const gmmkl_node *stored(const char *text);

extern const char old_comparison[], paired_study[], many_groups[], refit_test[], selection[];
extern const gmmkl_model study_fit;

#endif
