/* The packets of a fit in pieces. A request holds
 *
 *   its serial number, the threads, its question, the column of weights, the variables, and what
 *   the question needs;
 *
 * a reply holds that serial number, the piece's number, and the answer. */
#ifndef GK_REQUEST_H
#define GK_REQUEST_H

#include "fit/driver.h"

/* The question before the driver's first, which needs the number of variables. */
enum { GK_ASK_VARIABLES = GK_ASK_NOTHING + 1 };

typedef struct {
  size_t serial, threads;
  const gmmkl_value *weights;
  gk_variables variables;  /* labelled as the first piece is */
  bool numbered;           /* the first piece began with a column of row numbers */
  const gk_driver *driver; /* NULL to ask for the variables */
} gk_request;

void gk_write_request(gk_writer *out, const void *request);

gmmkl_status gk_read_variables(gk_reader *in, gk_variables *variables);

#endif
