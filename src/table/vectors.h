#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "riffle/format/batch.h"
#include "table/date.h"

// Reads the vectors of a batch without spelling more than is asked for.

namespace riffle {

// One vector, by the rows of its batch. Valid until those change.
class VectorColumn {
 public:
  // `vector` is one of the batch's.
  VectorColumn(const Batch& batch, const Vector& vector)
      : entries_(vector.dictionary ? vector.dictionary.get() : &vector),
        codes_(vector.dictionary ? vector.codes.data() : nullptr),
        rows_(batch.storage.rows.data()),
        size_(batch.size()) {}

  // Empty unless the column's values lie in a vector.
  static std::optional<VectorColumn> of(const Batch& batch, size_t column) {
    const Vector* vector = batch.vector(column);
    return vector != nullptr ? std::optional(VectorColumn(batch, *vector)) : std::nullopt;
  }

  [[nodiscard]] const Vector::Type& type() const { return entries_->type; }
  [[nodiscard]] size_t size() const { return size_; }

  // The dictionary, or else the vector itself; and which of these a row has.
  [[nodiscard]] const Vector& entries() const { return *entries_; }
  [[nodiscard]] size_t entry(size_t row) const {
    const uint32_t index = rows_[row].line;
    return codes_ != nullptr ? codes_[index] : index;
  }
  [[nodiscard]] bool may_have_nulls() const { return !entries_->present.empty(); }
  [[nodiscard]] bool has_dictionary() const { return codes_ != nullptr; }
  // Whether work that is done once for each entry is no more than work for each row.
  [[nodiscard]] bool has_few_entries() const { return entries_->size() <= size_ + 1; }

  // For a form other than text.
  [[nodiscard]] std::optional<int64_t> number(size_t row) const {
    const size_t index = entry(row);
    return entries_->is_null(index) ? std::nullopt : std::optional(entries_->numbers[index]);
  }

  // Whether the entries have their texts, and so cell() may be called.
  [[nodiscard]] bool is_spelled() const {
    return has_dictionary() || type().form == Vector::Form::text;
  }
  [[nodiscard]] Cell cell(size_t row) const {
    const size_t index = entry(row);
    return {entries_->texts[index], entries_->is_null(index) ? Kind::null : type().kind};
  }

  // Gives the rows from `first` their padded texts; a null's is empty. Any that are not yet spelled
  // go to `arena`.
  void spell(size_t first, std::span<std::string_view> texts, Arena& arena) const;

 private:
  const Vector* entries_;
  const uint32_t* codes_;
  const Batch::Row* rows_;
  size_t size_;
};

// How many rows of this width to spell at a time, so that their texts stay in the first cache.
constexpr size_t rows_in_stretch(size_t width) { return 1024 / (width + 1) + 8; }

// Writes the standard spelling of a vector's number, in the room of kLongestStored bytes.
char* spell_number(char* to, const Vector::Type& type, int64_t number);

// Appends that of each number to `out`.
void spell_numbers(const Vector::Type& type, std::span<const int64_t> numbers, Texts& out);

// The number of a date or a timestamp as a value.
DateTime to_date_time(const Vector::Type& type, int64_t number);

// The least and the greatest number that a vector of this type may hold.
std::pair<int64_t, int64_t> limits_of(const Vector::Type& type);

// For a reader: rejects the rows that have what spell_misfit() writes in one of these columns. A
// row that --where drops is not bad for that, just as if it had been passed over unread.
void defer_misfits(std::span<const size_t> columns, Batch& batch);

}  // namespace riffle
