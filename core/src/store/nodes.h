/* Reading nested values, from a file or from a host's model. */
#ifndef GK_NODES_H
#define GK_NODES_H

#include "base/text.h"
#include "gmmkl/file.h"

/* Where the nodes come from, for messages. */
typedef struct {
  gmmkl_context *ctx;
  const char *label;
  bool is_file;
} gk_source;

gmmkl_status gk_fail_source(const gk_source *source, const char *format, ...) GK_PRINTF(2);

/* Fails with `"<name>" must be <wanted>, not <found>`. `found` is NULL if it is absent. */
gmmkl_status gk_refuse_node(const gk_source *source, const char *name, const char *wanted,
                            const gmmkl_node *found);

/* A node as a list: anything else counts as a list of itself. */
static inline size_t gk_length(const gmmkl_node *node) {
  return node->kind == GMMKL_NODE_LIST ? node->count : 1;
}
static inline const gmmkl_node *gk_item(const gmmkl_node *node, size_t i) {
  return node->kind == GMMKL_NODE_LIST ? &node->items[i] : node;
}

/* Without the lists of one item around it. NULL stays NULL. */
const gmmkl_node *gk_bare(const gmmkl_node *node);

/* NULL if the member is missing, null or an empty list, or if `record` is NULL. */
const gmmkl_node *gk_member(const gmmkl_node *record, const char *name);

/* True or false, or 1 or 0. */
bool gk_is_flag(const gmmkl_node *node);

/* The first row gives the columns. */
gmmkl_status gk_read_table(const gk_source *source, const char *name, const gmmkl_node *rows,
                           gmmkl_table *table);

#endif
