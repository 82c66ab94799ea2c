/* The first mxGetField() on a struct makes Octave convert all its fields, which makes a small
 * divergence four to five times as slow. Octave's C++ interface reads a field in place. */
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
  if (!plain || dims.ndims() > 3) return false;
  value.kind = GMMKL_NUMBERS;
  value.count = static_cast<size_t>(dims.numel());
  value.numbers = static_cast<const double *>(field.mex_get_data());
  value.rank = static_cast<size_t>(dims.ndims());
  for (int i = 0; i < dims.ndims(); i++) value.dims[i] = static_cast<size_t>(dims(i));
  return value.numbers != nullptr;
}

bool peek_flags(const octave_value &field, gmmkl_value &value) {
  if (field.issparse() || field.ndims() > 2 || (field.rows() != 1 && field.columns() != 1))
    return false;
  const boolNDArray flags = field.bool_array_value();
  value.kind = GMMKL_NUMBERS;
  value.count = static_cast<size_t>(flags.numel());
  auto *numbers = static_cast<double *>(mxMalloc((value.count + 1) * sizeof(double)));
  std::copy_n(flags.data(), value.count, numbers);
  value.numbers = numbers;
  return true;
}

/* One block holds the pointers, and then the text that they point to. */
bool peek_words(const Cell &names, gmmkl_value &value) {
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

bool peek_value(const octave_value &field, gmmkl_value &value) {
  value = gmmkl_value();
  if (field.is_string()) return peek_words(Cell(field), value);
  if (!field.is_defined() || ((field.iscell() || field.is_double_type()) && field.isempty()))
    return true;
  if (field.iscell()) return peek_words(field.cell_value(), value);
  return field.islogical() ? peek_flags(field, value) : peek_numbers(field, value);
}

} // namespace

bool peek_fields(const void *array, size_t count, const char *const *names, gmmkl_value *values) {
  /* Only while Octave still holds the struct as its own value do the numbers outlive this call. */
  const auto *wrapper = static_cast<const mxArray *>(array);
  if (!wrapper->is_octave_value()) return false;
  const octave_value record = mxArray::as_octave_value(wrapper);
  if (!record.isstruct() || record.numel() != 1) return false;
  const octave_scalar_map fields = record.scalar_map_value();
  for (size_t i = 0; i < count; i++)
    if (!peek_value(fields.getfield(names[i]), values[i])) return false;
  return true;
}
