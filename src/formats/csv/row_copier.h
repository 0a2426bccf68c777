#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "riffle/format/batch.h"
#include "simd/marks.h"
#include "table/date_format.h"
#include "util/words.h"

namespace riffle::csv {

// Copies a row in one piece from a batch whose cells lie between commas already, if no cell has a
// special byte. Dates are respelled where they land.
class RowCopier {
 public:
  struct DateColumn {
    uint32_t field;
    const DateFormat* format;  // it has a fixed form
  };

  // The row is the first `width` fields. `special` marks the text of `storage`, commas included.
  RowCopier(const Batch::Storage& storage, Marks::View special, uint32_t width,
            std::vector<DateColumn> dates)
      : text_(storage.text.data()),
        bounds_(storage.bounds.data()),
        tags_(storage.tags.data()),
        special_(special),
        width_(width),
        dates_(std::move(dates)) {}

  // Returns the end of the copy, before `limit`, or null.
  [[gnu::always_inline]] char* copy(const Batch::Row& row, char* to, const char* limit) const {
    const uint32_t* const bounds = bounds_ + row.first;
    const uint32_t size = bounds[width_] - 1 - bounds[0];
    if (!std::cmp_less(size, limit - to) || count_special(bounds[0], size) != width_ - 1)
      return nullptr;
    char* const end = copy_padded(to, {text_ + bounds[0], size});
    for (const auto [field, format] : dates_) {
      if (tags_[row.first + field].kind != Kind::date) continue;
      if (bounds[field + 1] - 1 - bounds[field] != DateFormat::kFixedLength) return nullptr;
      format->write_fixed(to + (bounds[field] - bounds[0]), text_ + bounds[field]);
    }
    return end;
  }

 private:
  [[nodiscard]] size_t count_special(size_t at, size_t size) const {
    constexpr size_t kReach = Marks::View::kReach;
    size_t count = 0;
    for (; size > kReach; size -= kReach, at += kReach)
      count += count_bits(special_.bits_at(at, kReach));
    return count + count_bits(special_.bits_at(at, size));
  }

  const char* text_;
  const uint32_t* bounds_;
  const Batch::Tag* tags_;
  Marks::View special_;
  uint32_t width_;
  std::vector<DateColumn> dates_;
};

}  // namespace riffle::csv
