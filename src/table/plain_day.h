#pragma once

#include <cstdint>
#include <string_view>

#include "table/date.h"
#include "util/words.h"

namespace riffle {

// Whether padded text is a date like 2024-01-31, and one that every year has. It takes no call and
// no loop, so it suits a fast path that leaves all else to DateFormat.
[[gnu::always_inline]] inline bool is_plain_day(std::string_view text) {
  constexpr size_t kSize = 10;
  constexpr uint64_t kDashes = uint64_t{0xFF0000FF} << 32;
  const uint64_t start = load_word(text.data());
  const uint64_t end = load_word(text.data() + 2);
  // The eight digits, as YYYYMMDD.
  const uint64_t word = (start & 0xFFFFFFFF) | (start >> 8 & 0xFFFF00000000) | (end >> 48 << 48);
  if (text.size() != kSize || (start & kDashes) != ('-' * kEachByte & kDashes) ||
      non_digits(word) != 0) {
    return false;
  }
  const uint64_t digits = word & 0x0F * kEachByte;
  const uint64_t pairs = digits * 10 + (digits >> 8);
  return DateTime{.month = static_cast<uint8_t>(pairs >> 32),
                  .day = static_cast<uint8_t>(pairs >> 48)}
      .is_yearly_day();
}

}  // namespace riffle
