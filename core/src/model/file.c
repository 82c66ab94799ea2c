/* What makes a JSON document a model file. The hosts parse it. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "gmmkl/file.h"

static bool is_word(const gmmkl_value *value, const char *word) {
  return value->kind == GMMKL_WORDS && value->count == 1 && value->words[0] &&
         strcmp(value->words[0], word) == 0;
}

gmmkl_status gmmkl_check_file(gmmkl_context *ctx, const char *path, const gmmkl_value *format,
                              const gmmkl_value *version, const gmmkl_value *covariance_type,
                              gmmkl_spread *spread_kind) {
  gk_begin(ctx);
  if (!is_word(format, "gmmkl"))
    return gk_fail(ctx, GMMKL_BAD_FILE, "%s is not a gmmkl model file: its \"format\" is %s",
                   gk_quote(path).text, gk_describe(format).text);
  const double number =
      version->kind == GMMKL_NUMBERS && version->count == 1 ? version->numbers[0] : 0;
  if (!(number >= 1) || number != floor(number))
    return gk_fail(ctx, GMMKL_BAD_FILE,
                   "%s must give its \"version\" as a whole number from 1, but it is %s",
                   gk_quote(path).text, gk_describe(version).text);
  if (number > GMMKL_FILE_VERSION)
    return gk_fail(ctx, GMMKL_BAD_FILE,
                   "%s has format version %s, which is newer than the version %d that this gmmkl "
                   "reads; upgrade gmmkl",
                   gk_quote(path).text, gk_number(number).text, GMMKL_FILE_VERSION);
  const bool full = is_word(covariance_type, "full");
  if (!full && !is_word(covariance_type, "diagonal"))
    return gk_fail(ctx, GMMKL_BAD_FILE,
                   "%s must give its \"covariance_type\" as \"full\" or \"diagonal\", but it is %s",
                   gk_quote(path).text, gk_describe(covariance_type).text);
  *spread_kind = full ? GMMKL_COVARIANCES : GMMKL_VARIANCES;
  return GMMKL_OK;
}
