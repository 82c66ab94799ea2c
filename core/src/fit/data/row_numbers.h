#ifndef GK_ROW_NUMBERS_H
#define GK_ROW_NUMBERS_H

#include "model/data.h"

/* Drops a first column of row numbers under a name that a reader of files gave it, with a note. */
gmmkl_status gk_leave_out_row_numbers(gmmkl_context *ctx, gmmkl_data *data);

#endif
