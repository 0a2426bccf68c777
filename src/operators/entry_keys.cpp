#include "operators/entry_keys.h"

#include <algorithm>
#include <vector>

#include "table/vectors.h"

namespace riffle {

std::span<const uint32_t> EntryKeys::encode(const MatchKeys& keys, const Batch& batch,
                                            Records& out) {
  if (!number_combinations(keys.columns(), batch)) return {};
  copy_first_rows(keys.columns(), batch);
  out.clear();
  keys.encode(firsts_, out);
  if (!firsts_.faults.empty()) return {};
  return of_rows_;
}

bool EntryKeys::number_combinations(std::span<const size_t> columns, const Batch& batch) {
  constexpr uint32_t kUnseen = UINT32_MAX;
  if (!batch.storage.has_vectors || batch.size() == 0) return false;
  size_t combinations = 1;
  for (const size_t column : columns) {
    if (batch.is_constant(column)) continue;
    const Vector* const vector = batch.vector(column);
    if (vector == nullptr || !vector->dictionary) return false;
    combinations *= vector->dictionary->size();
    if (combinations > batch.size()) return false;
  }
  of_rows_.resize(batch.size());
  std::ranges::fill(of_rows_, 0U);
  for (const size_t column : columns) {
    if (batch.is_constant(column)) continue;
    const VectorColumn values(batch, *batch.vector(column));
    const size_t entries = values.entries().size();
    for (size_t row = 0; uint32_t& combination : of_rows_) {
      combination = static_cast<uint32_t>(combination * entries + values.entry(row++));
    }
  }
  of_combinations_.resize(combinations);
  std::ranges::fill(of_combinations_, kUnseen);
  first_rows_.clear();
  for (uint32_t row = 0; row < of_rows_.size(); ++row) {
    uint32_t& key = of_combinations_[of_rows_[row]];
    if (key == kUnseen) {
      key = static_cast<uint32_t>(first_rows_.size());
      first_rows_.push_back(row);
    }
    of_rows_[row] = key;
  }
  return true;
}

void EntryKeys::copy_first_rows(std::span<const size_t> columns, const Batch& batch) {
  firsts_.reset(batch.source(), columns.size());
  firsts_.source_number = batch.source_number;
  std::vector<int32_t> map(batch.width(), Batch::kAbsent);
  const std::span<Vector> copies = firsts_.hold_vectors(first_rows_.size());
  constants_.clear();
  for (size_t field = 0; field < columns.size(); ++field) {
    const size_t column = columns[field];
    Vector& copy = copies[field];
    if (batch.is_constant(column)) {
      copy.reset({.kind = Kind::null});
      map[column] = Batch::constant(constants_.size());
      constants_.push_back(batch.cell(0, column));
      continue;
    }
    const Vector& vector = *batch.vector(column);
    copy.reset(vector.type);
    copy.dictionary = vector.dictionary;
    for (const uint32_t row : first_rows_) {
      copy.codes.push_back(vector.codes[batch.storage.rows[row].line]);
    }
    map[column] = static_cast<int32_t>(field);
  }
  firsts_.set_columns(map, constants_);
}

}  // namespace riffle
