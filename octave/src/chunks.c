/* The loop over the pieces runs here, between calls of the core, so that the user's read function
 * may fail, be interrupted or use this package itself. */
#include "binding.h"
#include "internals.h"

typedef struct {
  host_call *call;
  const mxArray *chunks;
  gmmkl_object names;
  gmmkl_stream *stream;
  size_t width;   /* the number of columns, or 0 until a piece has shown it */
  bool has_model; /* one has been kept for gmmchunks ("last") */
} chunk_fit;

/* Kept before every pass, and not on failure alone, so that it outlives Ctrl-C too. */
static void keep_model(chunk_fit *fit) {
  const gmmkl_model *model = gmmkl_stream_model(fit->stream);
  if (!model) return;
  mxArray *kept = from_item(&(gmmkl_item){GMMKL_ITEM_MODEL, .value = {.model = model}});
  mxDestroyArray(host_apply("__gmm_last_model__", kept));
  mxDestroyArray(kept);
  fit->has_model = true;
}

static _Noreturn void give_up(const chunk_fit *fit, gmmkl_status status, const char *message) {
  const char *remedy = "; gmmchunks (\"last\") gives the last good model, which works as \"Start\"";
  host_fail(status, host_format("%s%s", message, fit->has_model ? remedy : ""));
}

static void check(const chunk_fit *fit, const gmmkl_context *ctx, gmmkl_status status) {
  if (status == GMMKL_INTERRUPTED) host_check(fit->call, status);
  if (status != GMMKL_OK) give_up(fit, status, gmmkl_message(ctx));
}

static void free_context(gmmkl_context **ctx) {
  if (*ctx) gmmkl_context_free(*ctx);
}

/* In a context of its own, so that memory does not grow with the number of pieces. */
static void answer(const chunk_fit *fit, size_t piece, const mxArray *rows, gmmkl_object names,
                   const char *label) {
  __attribute__((cleanup(free_context))) gmmkl_context *ctx = gmmkl_context_new(
      &(gmmkl_host){.spelling = GMMKL_SPELL_MATLAB, .interrupted = interrupt_is_pending});
  if (!ctx) give_up(fit, GMMKL_NO_MEMORY, "out of memory");
  const gmmkl_reader reader = make_reader(fit->call);
  gmmkl_data data;
  gmmkl_packet reply;
  check(fit, ctx,
        gmmkl_read_rows(ctx, &reader, (gmmkl_input){label, .object = rows}, names,
                        &(gmmkl_model){.d = fit->width}, &data));
  check(fit, ctx, gmmkl_answer(ctx, gmmkl_stream_request(fit->stream), piece, &data, &reply));
  check(fit, fit->call->ctx, gmmkl_stream_take(fit->call->ctx, fit->stream, reply));
}

static void visit(chunk_fit *fit, size_t piece) {
  enum { ROWS, NAMES, LABEL, WIDTH, FAULT, OUTPUTS };
  mxArray *number = mxCreateDoubleScalar((double)(piece + 1)),
          *width = mxCreateDoubleScalar((double)fit->width), *out[OUTPUTS];
  host_feval("__gmm_read_piece__", 3, (const mxArray *[]){fit->chunks, number, width}, OUTPUTS,
             out);
  if (!mxIsEmpty(out[FAULT])) give_up(fit, GMMKL_BAD_DATA, to_word(out[FAULT]));
  fit->width = (size_t)mxGetScalar(out[WIDTH]);
  const char *label = to_word(out[LABEL]);
  answer(fit, piece, out[ROWS], mxIsEmpty(out[NAMES]) ? fit->names : out[NAMES], label);
  mxFree((void *)label);
  mxDestroyArray(number);
  mxDestroyArray(width);
  for (size_t i = 0; i < OUTPUTS; i++) mxDestroyArray(out[i]);
}

const gmmkl_fit *fit_chunks(void *call, gmmkl_object chunks, gmmkl_object names,
                            const gmmkl_options *options) {
  const mxArray *parts[] = {mxGetField(chunks, 0, "keys"), mxGetField(chunks, 0, "read")};
  mxArray *checked = NULL; /* the user may have edited the struct */
  host_feval("gmmchunks", 2, parts, 1, &checked);
  chunk_fit fit = {.call = call, .chunks = checked, .names = names};
  const size_t pieces = mxGetNumberOfElements(mxGetField(checked, 0, "keys"));

  host_check(call, gmmkl_stream_new(fit.call->ctx, pieces, options, &fit.stream));
  while (gmmkl_stream_request(fit.stream).count > 0) {
    keep_model(&fit);
    const size_t asked = gmmkl_stream_pieces(fit.stream);
    for (size_t piece = 0; piece < asked; piece++) visit(&fit, piece);
  }
  return gmmkl_stream_fit(fit.stream);
}
