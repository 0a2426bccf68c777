#include "stats/value_chunks.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace riffle {

void ValueChunks::start(const Batch& batch, size_t column) {
  batch_ = &batch;
  column_ = column;
  end_ = 0;
  first_rows_.clear();
  counts_.clear();
  vector_ = VectorColumn::of(batch, column);
  if (vector_ && vector_->has_dictionary() && vector_->has_few_entries()) count_entries(*vector_);
}

void ValueChunks::count_entries(const VectorColumn& vector) {
  counts_by_entry_.assign(vector.entries().size(), 0);
  for (uint32_t row = 0; row < vector.size(); ++row) {
    if (counts_by_entry_[vector.entry(row)]++ == 0) first_rows_.push_back(row);
  }
  for (const uint32_t row : first_rows_) counts_.push_back(counts_by_entry_[vector.entry(row)]);
}

bool ValueChunks::next() {
  first_ = end_;
  end_ = std::min(first_ + kMostValues, has_counts() ? first_rows_.size() : batch_->size());
  if (first_ == end_) return false;
  if (has_counts()) {
    values_.read(*batch_, column_, end_ - first_, [this](size_t place) { return row(place); });
  } else if (vector_) {
    values_.read(*vector_, first_, end_ - first_);
  } else {
    values_.read(*batch_, column_, first_, end_ - first_);
  }
  return true;
}

ChunkPlaces ValueChunks::places() const {
  static constexpr auto kAll = [] {
    std::array<uint16_t, kMostValues> all{};
    std::iota(all.begin(), all.end(), uint16_t{0});
    return all;
  }();
  return {kAll.data(), end_ - first_};
}

}  // namespace riffle
