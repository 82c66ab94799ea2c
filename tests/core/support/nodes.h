/* Nodes that live as long as the enclosing block. */
#ifndef TEST_NODES_H
#define TEST_NODES_H

#include "base/context.h"
#include "gmmkl.h"

#define NUMBER(name, value) ((gmmkl_node){GMMKL_NODE_NUMBER, (name), .number = (value)})
#define FLAG(name, value) ((gmmkl_node){GMMKL_NODE_FLAG, (name), .number = (value)})
#define WORD(name, value) ((gmmkl_node){GMMKL_NODE_WORD, (name), .word = (value)})
#define NESTED(kind, name, ...)                                                                    \
  ((gmmkl_node){(kind), (name), .count = GK_COUNT(((const gmmkl_node[]){__VA_ARGS__})),            \
                .items = (const gmmkl_node[]){__VA_ARGS__}})
#define LIST(name, ...) NESTED(GMMKL_NODE_LIST, name, __VA_ARGS__)
#define RECORD(name, ...) NESTED(GMMKL_NODE_RECORD, name, __VA_ARGS__)

#endif
