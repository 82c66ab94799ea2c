/* Work that a cluster can share. */
#include "binding.h"

void set_share(session *s, SEXP share) {
  if (TYPEOF(share) == INTSXP)
    gmmkl_do_part(s->ctx, (size_t)INTEGER(share)[0] - 1, (size_t)INTEGER(share)[1]);
  if (TYPEOF(share) != VECSXP) return;
  const size_t parts = (size_t)XLENGTH(share);
  gmmkl_packet *results = session_alloc(s, parts, sizeof *results);
  for (size_t i = 0; i < parts; i++) results[i] = read_packet(s, VECTOR_ELT(share, (R_xlen_t)i));
  gmmkl_join_parts(s->ctx, results, parts);
}

bool did_part(session *s, gmmkl_status status) {
  check(s, status == GMMKL_PART_DONE ? GMMKL_OK : status);
  return status == GMMKL_PART_DONE;
}

SEXP make_part(const session *s) {
  const gmmkl_packet result = gmmkl_part_result(s->ctx);
  return make_numbers(result.numbers, result.count);
}
