#include "base/packet.h"

#include <limits.h>
#include <string.h>

#include "base/memory.h"

gmmkl_status gk_pack(gmmkl_context *ctx, void (*write)(gk_writer *out, const void *source),
                     const void *source, gmmkl_packet *packet) {
  gk_writer out = {0};
  write(&out, source);
  out = (gk_writer){GK_NEW(ctx, double, out.count), 0};
  GK_TRY(ctx->status);
  write(&out, source);
  *packet = (gmmkl_packet){out.count, out.numbers};
  return GMMKL_OK;
}

void gk_put_numbers(gk_writer *out, const double *numbers, size_t count) {
  if (out->numbers && count > 0) gk_copy(out->numbers + out->count, numbers, count);
  out->count += count;
}

void gk_put(gk_writer *out, double number) { gk_put_numbers(out, &number, 1); }

void gk_put_size(gk_writer *out, size_t size) { gk_put(out, (double)size); }

void gk_put_text(gk_writer *out, const char *text) {
  const size_t length = text ? strlen(text) : 0;
  gk_put_size(out, length);
  for (size_t i = 0; i < length; i++) gk_put(out, (unsigned char)text[i]);
}

static void reject(gk_reader *in) {
  gk_fail(in->ctx, GMMKL_MISMATCH, "a reply is damaged, or answers another request than this one");
}

const double *gk_get_numbers(gk_reader *in, size_t count) {
  if (count > in->rest.count) reject(in);
  if (in->ctx->status != GMMKL_OK) return NULL;
  const double *numbers = in->rest.numbers;
  in->rest = (gmmkl_packet){in->rest.count - count, numbers + count};
  return numbers;
}

void gk_get_into(gk_reader *in, double *numbers, size_t count) {
  const double *source = gk_get_numbers(in, count);
  if (source && count > 0) gk_copy(numbers, source, count);
}

double gk_get(gk_reader *in) {
  double number = 0;
  gk_get_into(in, &number, 1);
  return number;
}

size_t gk_get_size(gk_reader *in, size_t most) {
  const double number = gk_get(in);
  if (number >= 0 && number <= (double)most && number < 0x1p63) return (size_t)number;
  reject(in);
  return 0;
}

const char *gk_get_text(gk_reader *in) {
  const size_t length = gk_get_size(in, in->rest.count);
  unsigned char *text = GK_NEW(in->ctx, unsigned char, length + 1);
  for (size_t i = 0; text && i < length; i++) text[i] = (unsigned char)gk_get_size(in, UCHAR_MAX);
  return (const char *)text;
}

void gk_expect(gk_reader *in, double number) {
  if (gk_get(in) != number) reject(in);
}
