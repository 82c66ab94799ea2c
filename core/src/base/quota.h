/* A container may be allowed fewer cores than it sees, which OpenMP's runtimes do not know. */
#ifndef GK_QUOTA_H
#define GK_QUOTA_H

#include <stddef.h>

/* The cores that Linux's control groups allow this process, rounded up; SIZE_MAX without a limit.
 * `root` comes before the files' paths, and is "" except in tests. */
size_t gk_cpu_quota(const char *root);

#endif
