#include "support/jobs.h"

#include <string.h>

#include "support/check.h"
#include "support/nodes.h"

static gmmkl_status store(job_run *run) {
  gmmkl_context *ctx = run->ctx;
  const gmmkl_node row = RECORD(NULL, NUMBER("k", 1), WORD("note", "a"), FLAG("chosen", 1));
  const gmmkl_node fit =
      RECORD("fit", FLAG("collapsed", 0), NUMBER("trace", -3), LIST("selection", row));
  const gmmkl_node document =
      RECORD(NULL, WORD("format", "gmmkl"), NUMBER("version", 2), WORD("variables", "x"),
             WORD("covariance_type", "full"), NUMBER("weights", 1), NUMBER("means", 0),
             NUMBER("covariances", 2), NUMBER("noise", 0.5),
             LIST("noise_box", NUMBER(NULL, -1), NUMBER(NULL, 1)), fit);
  const gmmkl_model *model = NULL;
  gmmkl_figures figures;
  GK_TRY(gmmkl_read_file(ctx, "m.json", &document, &model, &figures));
  GK_TRY(gmmkl_check_figures(ctx, model, &fit, &figures));
  const char *text = NULL;
  size_t start = 0;
  GK_TRY(gmmkl_file_text(ctx, &run->in->f, &figures, &text));
  GK_TRY(gmmkl_check_file_text(ctx, "m.json", text, strlen(text), &start));
  digest_model(run, model);
  digest(run, &(double){(double)strlen(text)}, 1);
  return GMMKL_OK;
}

const test_job file_jobs[] = {JOB(store), {0}};
