#include "base/quota.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* The numbers that begin a file. Those that it lacks are 0, as is the word "max". */
static void read_pair(const char *folder, const char *name, double pair[2]) {
  char line[64] = "", *next = line;
  FILE *file = fopen(gk_print("%s/%s", folder, name).text, "r");
  if (file && !fgets(line, sizeof line, file)) line[0] = '\0';
  if (file) (void)fclose(file);
  for (size_t i = 0; i < 2; i++) pair[i] = strtod(next, &next);
}

/* Version 2 keeps the quota and its period in one file, and version 1 in two. */
static double cores_of(const char *folder) {
  double both[2], quota[2], period[2];
  read_pair(folder, "cpu.max", both);
  if (both[0] > 0 && both[1] > 0) return both[0] / both[1];
  read_pair(folder, "cpu.cfs_quota_us", quota);
  read_pair(folder, "cpu.cfs_period_us", period);
  return quota[0] > 0 && period[0] > 0 ? quota[0] / period[0] : INFINITY;
}

size_t gk_cpu_quota(const char *root) {
  FILE *groups = fopen(gk_print("%s/proc/self/cgroup", root).text, "r");
  if (!groups) return SIZE_MAX;
  double cores = INFINITY;
  for (char line[300]; fgets(line, sizeof line, groups);) {
    char *controllers = strchr(line, ':'), *path = controllers ? strchr(++controllers, ':') : NULL;
    if (!path) continue;
    *path++ = '\0';
    path[strcspn(path, "\n")] = '\0';
    /* A group is bound by all those above it. */
    for (char *end = strchr(path, '\0'); end; end = strrchr(path, '/')) {
      *end = '\0';
      cores =
          fmin(cores, cores_of(gk_print("%s/sys/fs/cgroup/%s%s", root, controllers, path).text));
    }
  }
  (void)fclose(groups);
  return isfinite(cores) ? (size_t)ceil(cores) : SIZE_MAX;
}
