/* Checks of a model file's text. */
#ifndef GK_SCAN_H
#define GK_SCAN_H

#include <stdbool.h>
#include <stddef.h>

/* Whether the bytes are UTF-8 with no null character. */
bool gk_is_utf8(const char *bytes, size_t length);

#endif
