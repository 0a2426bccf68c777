#include "riffle/format/batch.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

#include "riffle/format.h"
#include "table/quoting.h"

namespace riffle {

void Batch::reset(const Source& source, size_t width) {
  source_ = &source;
  storage.raw.clear();
  storage.text.clear();
  storage.tags.clear();
  storage.rows.clear();
  storage.bounds.clear();
  storage.bounds.push_back(0);
  storage.dialect = nullptr;
  storage.has_escapes = false;
  storage.is_comma_separated = false;
  storage.first_line = 1;
  storage.file_lines.clear();
  storage.offset = 0;
  storage.is_last = false;
  storage.has_vectors = false;
  source_width_ = width;
  map_.resize(width);
  std::iota(map_.begin(), map_.end(), 0);
  constants_ = {};
  derived_count_ = 0;
  next_field_ = 0;
  faults.clear();
  deferred.clear();
  omitted = {};
  padded = 0;
  rejected_.clear();
  is_rejected_.clear();
  overflow = nullptr;
  arena.clear();
}

void Batch::copy_rows_of(const Batch& other) {
  const auto copy = [](const auto& from, auto& to) {
    to.resize(from.size());
    std::copy_n(from.data(), from.size(), to.data());
  };
  reset(*other.source_, other.source_width_);
  source_number = other.source_number;
  copy(other.storage.raw, storage.raw);
  copy(other.storage.text, storage.text);
  copy(other.storage.bounds, storage.bounds);
  copy(other.storage.tags, storage.tags);
  copy(other.storage.rows, storage.rows);
  copy(other.storage.file_lines, storage.file_lines);
  storage.dialect = other.storage.dialect;
  storage.has_escapes = other.storage.has_escapes;
  storage.first_line = other.storage.first_line;
  set_columns(other.map_, other.constants_);
  derived_count_ = other.derived_count_;
  derived_.resize(std::max(derived_.size(), derived_count_));
  for (size_t i = 0; i < derived_count_; ++i) copy(other.derived_[i], derived_[i]);
}

void Batch::end_row(uint32_t line, std::string_view raw) {
  const auto fields = static_cast<uint32_t>(storage.tags.size());
  const auto begin = static_cast<uint32_t>(raw.empty() ? 0 : raw.data() - storage.raw.data());
  storage.rows.push_back({.first = next_field_,
                          .count = fields - next_field_,
                          .line = line,
                          .raw_begin = begin,
                          .raw_end = begin + static_cast<uint32_t>(raw.size())});
  next_field_ = fields;
}

void Batch::set_columns(std::span<const int32_t> map, std::span<const Cell> constants) {
  map_.assign(map.begin(), map.end());
  constants_ = constants;
}

void Batch::select(std::span<const size_t> columns) {
  unselected_map_.swap(map_);
  map_.clear();
  for (const size_t column : columns) map_.push_back(unselected_map_[column]);
}

std::span<Cell> Batch::derive(size_t column) {
  if (derived_count_ == derived_.size()) derived_.emplace_back();
  Buffer<Cell>& cells = derived_[derived_count_];
  cells.resize(size());
  if (map_[column] == kAbsent) {
    std::ranges::fill(cells, Cell());
  } else {
    for (size_t row = 0; row < size(); ++row) cells[row] = cell(row, column);
  }
  map_[column] = kFirstDerived + static_cast<int32_t>(derived_count_++);
  return cells;
}

bool Batch::is_unshaped() const {
  return std::ranges::equal(map_, std::views::iota(0, static_cast<int32_t>(source_width_)));
}

void Batch::pick_rows(std::span<const uint32_t> rows) {
  const auto pick = [&](auto& values, auto& spare) {
    spare.resize(rows.size());
    for (size_t i = 0; i < rows.size(); ++i) spare[i] = values[rows[i]];
    values.swap(spare);
  };
  pick(storage.rows, spare_rows_);
  for (size_t i = 0; i < derived_count_; ++i) pick(derived_[i], spare_cells_);
  rejected_.clear();
  is_rejected_.clear();
}

Cell Batch::unescape(std::string_view field) const {
  return unquote(field, *storage.dialect, arena.with_room(field.size()));
}

void Batch::reject(size_t row, std::string_view column, std::string reason) {
  is_rejected_.resize(size());
  if (is_rejected_[row]) return;
  is_rejected_[row] = true;
  rejected_.push_back(static_cast<uint32_t>(row));
  faults.push_back(fault_at(row, column, std::move(reason)));
}

void Batch::defer(size_t row, std::string_view column, std::string reason) {
  deferred.push_back(fault_at(row, column, std::move(reason)));
}

Fault Batch::fault_at(size_t row, std::string_view column, std::string reason) const {
  return {.line = line(row),
          .column = std::string(column),
          .reason = std::move(reason),
          .record = describe(row)};
}

// A binary format has no raw text, so its cells are spelled as a line of CSV.
std::string Batch::describe(size_t row) const {
  if (!raw(row).empty()) return source_->show_record(raw(row));
  const Row& record = storage.rows[row];
  Bytes text;
  for (int32_t field = 0; storage.has_vectors && std::cmp_less(field, source_width_); ++field) {
    if (field > 0) text.push_back(',');
    append_field(spell(row, field).text, text);
  }
  for (uint32_t field = record.first; field < record.first + record.count; ++field) {
    if (field > record.first) text.push_back(',');
    const uint32_t begin = storage.bounds[field];
    append_field(storage.text.view().substr(begin, storage.bounds[field + 1] - 1 - begin), text);
  }
  return std::string(text.view());
}

std::span<const uint32_t> Batch::rejected() {
  std::ranges::sort(rejected_);
  return rejected_;
}

void Batch::raise_deferred() {
  if (deferred.empty()) return;
  const auto deferred_at = [&](uint64_t wanted) {
    const auto found = std::ranges::lower_bound(deferred, wanted, {}, &Fault::line);
    return found != deferred.end() && found->line == wanted ? &*found : nullptr;
  };
  // A step may have stumbled over such a row, but the reader's fault is the cause.
  for (Fault& fault : faults) {
    if (const Fault* cause = deferred_at(fault.line); cause != nullptr && !fault.fatal)
      fault = *cause;
  }
  keep_rows([&](size_t row) {
    const Fault* fault = deferred_at(line(row));
    if (fault != nullptr) faults.push_back(*fault);
    return fault == nullptr;
  });
  deferred.clear();
}

void Batch::remove_rejected() {
  if (rejected_.empty()) return;
  is_rejected_.resize(size());
  keep_rows([&](size_t row) { return !is_rejected_[row]; });
  rejected_.clear();
  is_rejected_.clear();
}

}  // namespace riffle
