/* Writing and reading packets. They hold doubles only, so any host can carry them. */
#ifndef GK_PACKET_H
#define GK_PACKET_H

#include "base/context.h"
#include "gmmkl/pieces.h"

typedef struct {
  double *numbers; /* NULL while the size is being measured */
  size_t count;
} gk_writer;

/* Calls `write` twice: to measure the packet, and to fill its single allocation. */
gmmkl_status gk_pack(gmmkl_context *ctx, void (*write)(gk_writer *out, const void *source),
                     const void *source, gmmkl_packet *packet);

void gk_put(gk_writer *out, double number);
void gk_put_size(gk_writer *out, size_t size);
void gk_put_numbers(gk_writer *out, const double *numbers, size_t count);
void gk_put_text(gk_writer *out, const char *text);

/* A read that does not match the packet fails the context, and gives 0 or NULL. */
typedef struct {
  gmmkl_context *ctx;
  gmmkl_packet rest;
} gk_reader;

double gk_get(gk_reader *in);
size_t gk_get_size(gk_reader *in, size_t most);
const double *gk_get_numbers(gk_reader *in, size_t count); /* borrowed from the packet */
void gk_get_into(gk_reader *in, double *numbers, size_t count);
const char *gk_get_text(gk_reader *in);
void gk_expect(gk_reader *in, double number);

#endif
