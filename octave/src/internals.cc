/* The MEX interface converts every field of a struct, on the way in and on the way out. That would
 * make a small divergence four times as slow, and a small step of algebra twice as slow. */
#include <octave/oct.h>

#include <octave/mxarray.h>
#include <octave/oct-map.h>

#include "internals.h"

#include <algorithm>
#include <new>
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
  static const double as_number[] = {0, 1};
  value.kind = GMMKL_NUMBERS;
  if (field.is_bool_scalar()) {
    value.count = 1;
    value.numbers = as_number + field.bool_value();
    return true;
  }
  if (field.issparse() || field.ndims() > 2 || (field.rows() != 1 && field.columns() != 1))
    return false;
  const boolNDArray flags = field.bool_array_value();
  value.count = static_cast<size_t>(flags.numel());
  auto *numbers = static_cast<double *>(mxMalloc((value.count + 1) * sizeof(double)));
  std::copy_n(flags.data(), value.count, numbers);
  value.numbers = numbers;
  return true;
}

/* One block holds the pointers, and then the text that they point to. */
bool peek_words(const octave_value *names, octave_idx_type count, gmmkl_value &value) {
  std::string text;
  for (const octave_value *name = names; name < names + count; name++) {
    const dim_vector dims = name->dims();
    if (!name->is_string() || dims(0) != 1 || dims.ndims() != 2) return false;
    text.append(static_cast<const char *>(name->mex_get_data()), static_cast<size_t>(dims(1)))
        .push_back('\0');
  }
  if (std::count(text.begin(), text.end(), '\0') != count) return false;
  value.kind = GMMKL_WORDS;
  value.count = static_cast<size_t>(count);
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
  if (field.is_string()) return peek_words(&field, 1, value);
  if (!field.is_defined() || ((field.iscell() || field.is_double_type()) && field.isempty()))
    return true;
  if (field.iscell()) return peek_words(field.cell_value().data(), field.numel(), value);
  return field.islogical() ? peek_flags(field, value) : peek_numbers(field, value);
}

/* From numbers that go row by row. */
octave_value from_rows(const double *numbers, size_t rows, size_t columns) {
  Matrix matrix(static_cast<octave_idx_type>(rows), static_cast<octave_idx_type>(columns));
  double *cells = matrix.fortran_vec();
  for (size_t i = 0; i < rows; i++)
    for (size_t j = 0; j < columns; j++) cells[j * rows + i] = numbers[i * columns + j];
  return matrix;
}

/* gmdistribution holds a shared covariance once. */
octave_value from_covariances(const gmmkl_model &model, bool shared) {
  const auto d = static_cast<octave_idx_type>(model.d), k = static_cast<octave_idx_type>(model.k);
  const octave_idx_type rows = model.diagonal ? 1 : d, size = rows * d;
  const double *all = model.covariances;
  shared = shared && std::equal(all + size, all + size * k, all);
  NDArray pages(dim_vector(rows, d, shared ? 1 : k));
  std::copy_n(all, pages.numel(), pages.fortran_vec());
  return pages;
}

octave_value from_flags(const bool *flags, size_t rows, size_t columns) {
  boolMatrix matrix(static_cast<octave_idx_type>(rows), static_cast<octave_idx_type>(columns));
  std::copy_n(flags, rows * columns, matrix.fortran_vec());
  return matrix;
}

octave_value from_word(const char *word) { return std::string(word ? word : ""); }

octave_value from_names(const gmmkl_model &model) {
  Cell names(model.names ? 1 : 0, model.names ? static_cast<octave_idx_type>(model.d) : 0);
  for (octave_idx_type j = 0; j < names.numel(); j++) names(j) = from_word(model.names[j]);
  return names;
}

/* A struct array, with an element per row. */
octave_map from_table(const gmmkl_table &table) {
  const dim_vector dims(static_cast<octave_idx_type>(table.rows), 1);
  octave_map result(dims);
  for (const gmmkl_column *column = table.columns; column < table.columns + table.count; column++) {
    Cell cells(dims);
    for (octave_idx_type i = 0; i < cells.numel(); i++)
      cells(i) = column->numbers ? octave_value(column->numbers[i])
                 : column->flags ? octave_value(column->flags[i])
                                 : from_word(column->words[i]);
    result.setfield(column->name, cells);
  }
  return result;
}

octave_value from_figure(const gmmkl_figure &figure, const octave_value &absent) {
  switch (figure.kind) {
  case GMMKL_FIGURE_NUMBER: return figure.number;
  case GMMKL_FIGURE_FLAG: return figure.number != 0;
  case GMMKL_FIGURE_WORD: return from_word(figure.word);
  case GMMKL_FIGURE_NUMBERS: return from_rows(figure.numbers, 1, figure.count);
  case GMMKL_FIGURE_TABLE: return from_table(figure.table);
  default: return absent;
  }
}

/* Every model has the same fields, so that any two join in a struct array. What it lacks is []. */
octave_scalar_map from_model(const gmmkl_model *model, const gmmkl_figures *figures) {
  static const gmmkl_figures none = [] {
    gmmkl_figures all;
    gmmkl_figures_of(nullptr, GMMKL_SPELL_MATLAB, &all);
    return all;
  }();
  if (!figures) figures = &none;
  const size_t k = model->k, d = model->d;
  const octave_value absent = Matrix();
  const std::pair<const char *, octave_value> own[] = {
      {"mu", from_rows(model->means, k, d)},
      {"Sigma", from_covariances(*model, figures->shared)},
      {"ComponentProportion", from_rows(model->weights, 1, k)},
      {"NumComponents", static_cast<double>(k)},
      {"NumVariables", static_cast<double>(d)},
      {"VariableNames", from_names(*model)},
      {"DiagonalSigma", model->diagonal},
      {"Noise", model->noise_box ? octave_value(model->noise) : absent},
      {"NoiseBox", model->noise_box ? from_rows(model->noise_box, 2, d) : absent},
      {"Collapsed", model->collapsed ? from_flags(model->collapsed, 1, k) : absent}};
  static const octave_fields keys = [&] {
    octave_fields names;
    for (const auto &field : own) names.getfield(field.first);
    for (size_t i = 0; i < figures->count; i++) names.getfield(figures->each[i].name);
    return names;
  }();
  octave_scalar_map fields(keys);
  octave_idx_type at = 0;
  for (const auto &field : own) fields.contents(at++) = field.second;
  for (size_t i = 0; i < figures->count; i++)
    fields.contents(at++) = from_figure(figures->each[i], absent);
  return fields;
}

octave_value from_array(const gmmkl_value &value) {
  const auto size = [](size_t count) { return static_cast<octave_idx_type>(count); };
  if (value.count == 1 && value.numbers) return *value.numbers;
  NDArray array(value.rank == 0
                    ? dim_vector(1, size(value.count))
                    : dim_vector(size(value.dims[0]), value.rank > 1 ? size(value.dims[1]) : 1,
                                 value.rank > 2 ? size(value.dims[2]) : 1));
  if (value.numbers) std::copy_n(value.numbers, value.count, array.fortran_vec());
  return array;
}

octave_value from_words(const char *const *words, size_t count) {
  Cell cells(static_cast<octave_idx_type>(count), 1);
  for (octave_idx_type i = 0; i < cells.numel(); i++) cells(i) = from_word(words[i]);
  return cells;
}

octave_value from_column(const gmmkl_column &column, size_t rows) {
  if (column.numbers) return from_rows(column.numbers, rows, 1);
  return column.flags ? from_flags(column.flags, rows, 1) : from_words(column.words, rows);
}

std::string field_name(std::string name) {
  std::replace(name.begin(), name.end(), '.', '_');
  return name;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the core's own records
octave_value from_item(const gmmkl_item &item) {
  if (item.object) return mxArray::as_octave_value(static_cast<const mxArray *>(item.object));
  const gmmkl_table &table = item.table;
  switch (item.kind) {
  case GMMKL_ITEM_NUMBERS:
  case GMMKL_ITEM_WHOLE: return from_array(item.value);
  case GMMKL_ITEM_FLAGS: return from_array(item.value).bool_array_value();
  case GMMKL_ITEM_WORD: return from_word(*item.value.words);
  case GMMKL_ITEM_WORDS: return from_words(item.value.words, item.value.count);
  case GMMKL_ITEM_ROWS: return from_table(table).transpose();
  case GMMKL_ITEM_MODEL: return from_model(item.value.model, item.figures);
  case GMMKL_ITEM_PARAMETERS: {
    octave_scalar_map fields;
    const octave_scalar_map model = from_model(item.value.model, nullptr);
    for (const char *name : {"ComponentProportion", "mu", "Sigma"})
      fields.setfield(name, model.getfield(name));
    return fields;
  }
  case GMMKL_ITEM_TABLE:
  case GMMKL_ITEM_RECORD: {
    octave_scalar_map fields;
    for (size_t j = 0; j < table.count; j++)
      fields.setfield(field_name(table.columns[j].name), from_column(table.columns[j], table.rows));
    for (size_t i = 0; i < item.count; i++)
      fields.setfield(field_name(item.members[i].name), from_item(item.members[i]));
    return fields;
  }
  case GMMKL_ITEM_LIST: {
    Cell cells(static_cast<octave_idx_type>(item.count), 1);
    for (octave_idx_type i = 0; i < cells.numel(); i++) cells(i) = from_item(item.members[i]);
    return cells;
  }
  default: return Matrix();
  }
}

} // namespace

bool interrupt_is_pending(void *) { return octave_interrupt_state > 0; }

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

void become(void *array, const gmmkl_item *item) {
  /* In place, because Octave frees only the arrays that it has handed out. */
  const octave_value result = from_item(*item);
  static_cast<mxArray *>(array)->~mxArray();
  new (array) mxArray(false, result);
}
