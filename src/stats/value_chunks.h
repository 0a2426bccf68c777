#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "operators/row_id.h"
#include "table/column_chunk.h"

namespace riffle {

// Some places in a chunk.
using ChunkPlaces = std::span<const uint16_t>;

// Walks a column of a batch, a few hundred values at a time. Where the column has a small
// dictionary, each entry comes once, and stands for all the rows that have it. Not thread-safe.
class ValueChunks {
 public:
  static constexpr size_t kMostValues = ColumnChunk::kUsualSize;

  // The batch must stay as it is until the walk ends.
  void start(const Batch& batch, size_t column);
  // Moves to the next chunk; false at the end.
  bool next();

  [[nodiscard]] const Source& source() const { return batch_->source(); }
  [[nodiscard]] ChunkPlaces places() const;
  [[nodiscard]] std::span<const std::string_view> texts() const { return values_.texts(); }
  [[nodiscard]] const ShortNumbers* numbers(const ValueParser& parser) {
    return values_.numbers(parser);
  }

  [[nodiscard]] bool has_counts() const { return !first_rows_.empty(); }
  // How many rows have the value at a place, and the first of them.
  [[nodiscard]] uint64_t count(size_t place) const {
    return has_counts() ? counts_[first_ + place] : 1;
  }
  [[nodiscard]] RowId id(size_t place) const {
    return {batch_->source_number, batch_->line(row(place))};
  }
  [[nodiscard]] Cell cell(size_t place) const { return batch_->cell(row(place), column_); }
  // The kind of all cells that are not empty, if they surely have but one.
  [[nodiscard]] std::optional<Kind> kind() const {
    if (vector_) return vector_->type().kind;
    return values_.is_untyped() ? std::optional(Kind::untyped) : std::nullopt;
  }

 private:
  [[nodiscard]] size_t row(size_t place) const {
    return has_counts() ? first_rows_[first_ + place] : first_ + place;
  }
  void count_entries(const VectorColumn& vector);

  const Batch* batch_ = nullptr;
  size_t column_ = 0;
  std::optional<VectorColumn> vector_;
  size_t first_ = 0;  // the chunk's values among the batch's
  size_t end_ = 0;
  ColumnChunk values_;
  std::vector<uint32_t> first_rows_;
  std::vector<uint32_t> counts_;
  std::vector<uint32_t> counts_by_entry_;
};

}  // namespace riffle
