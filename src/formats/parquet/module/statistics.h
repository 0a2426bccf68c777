#pragma once

#include <parquet/statistics.h>

#include <span>

#include "formats/parquet/module/storage.h"

namespace riffle::parquet {

// The least and the greatest of a column's stored values, by which readers skip row groups. T is
// uint32_t, uint64_t, or a string_view that is padded and outlives the range.
template <class T>
class Range {
 public:
  void widen(std::span<const T> values, const Storage& storage);

  // They are left unset where Parquet defines no order or readers disagree on it.
  [[nodiscard]] pq::EncodedStatistics encode(const Storage& storage) const;

 private:
  template <class Number>
  void widen_as(std::span<const T> values);

  T least_{};
  T most_{};
  bool is_empty_ = true;
  bool is_ordered_ = true;
};

}  // namespace riffle::parquet
