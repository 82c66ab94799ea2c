/* The first mxGetField() on a struct makes Octave convert all its fields, which for a fit costs
 * several times as much as a small divergence. Octave's C++ interface reads a field in place. */
#include <octave/oct.h>

#include <octave/mxarray.h>
#include <octave/oct-map.h>

#include "peek.h"

#include <algorithm>
#include <string>

extern "C" void *mxMalloc(size_t size);

namespace {

bool peek_numbers(const octave_value &field, gmmkl_value &value) {
  const dim_vector dims = field.dims();
  const bool plain = (field.is_real_matrix() || field.is_real_scalar()) && field.is_double_type() &&
                     !field.issparse() && !field.is_diag_matrix() && !field.is_perm_matrix();
  if (!plain || dims.ndims() > 3 || field.isempty()) return false;
  value.kind = GMMKL_NUMBERS;
  value.count = static_cast<size_t>(dims.numel());
  value.numbers = static_cast<const double *>(field.mex_get_data());
  value.rank = static_cast<size_t>(dims.ndims());
  for (int i = 0; i < dims.ndims(); i++) value.dims[i] = static_cast<size_t>(dims(i));
  return value.numbers != nullptr;
}

bool peek_flags(const octave_value &field, gmmkl_value &value) {
  if (!field.is_defined()) return true;
  if (!field.islogical() || field.issparse() || field.isempty()) return false;
  const boolNDArray flags = field.bool_array_value();
  value.kind = GMMKL_NUMBERS;
  value.count = static_cast<size_t>(flags.numel());
  auto *numbers = static_cast<double *>(mxMalloc(value.count * sizeof(double)));
  std::copy_n(flags.data(), value.count, numbers);
  value.numbers = numbers;
  return true;
}

/* One block holds the pointers, and then the text that they point to. */
bool peek_names(const octave_value &field, gmmkl_value &value) {
  if (!field.is_defined() || (field.iscell() && field.isempty())) return true;
  if (!field.iscell()) return false;
  const Cell names = field.cell_value();
  std::string text;
  for (octave_idx_type j = 0; j < names.numel(); j++) {
    if (!names(j).is_string() || names(j).rows() != 1 || names(j).ndims() != 2) return false;
    text.append(static_cast<const char *>(names(j).mex_get_data()),
                static_cast<size_t>(names(j).numel()))
        .push_back('\0');
  }
  if (std::count(text.begin(), text.end(), '\0') != names.numel()) return false;
  value.kind = GMMKL_WORDS;
  value.count = static_cast<size_t>(names.numel());
  auto *words = static_cast<const char **>(mxMalloc(value.count * sizeof(char *) + text.size()));
  char *next = reinterpret_cast<char *>(words + value.count);
  text.copy(next, text.size());
  for (size_t j = 0; j < value.count; next += std::char_traits<char>::length(next) + 1)
    words[j++] = next;
  value.words = words;
  return true;
}

} // namespace

bool peek_model(const void *array, gmmkl_model_parts *parts) {
  static const std::string weights = "ComponentProportion", means = "mu", spread = "Sigma",
                           names = "VariableNames", collapsed = "Collapsed";
  /* Only while Octave still holds the struct as its own value do the numbers outlive this call. */
  const auto *wrapper = static_cast<const mxArray *>(array);
  if (!wrapper->is_octave_value()) return false;
  const octave_value model = mxArray::as_octave_value(wrapper);
  if (!model.isstruct() || model.numel() != 1) return false;
  const octave_scalar_map fields = model.scalar_map_value();
  return peek_numbers(fields.getfield(weights), parts->weights) &&
         peek_numbers(fields.getfield(means), parts->means) &&
         peek_numbers(fields.getfield(spread), parts->spread) &&
         peek_names(fields.getfield(names), parts->names) &&
         peek_flags(fields.getfield(collapsed), parts->collapsed);
}
