#pragma once

#include <bit>
#include <cstdint>

#include "table/powers_of_ten.h"
#include "util/words.h"

// The commonest spelling of a number, found eight bytes at a time. The text must be padded, as a
// Cell's is.

namespace riffle {

// The digits that start `text`, counted up to 24.
[[gnu::always_inline]] inline uint32_t count_digits(const char* text) {
  constexpr uint32_t kMost = 24;
  for (uint32_t count = 0; count < kMost; count += 8) {
    const uint64_t others = non_digits(load_word(text + count));
    if (others != 0) return count + static_cast<uint32_t>(std::countr_zero(others)) / 8;
  }
  return kMost;
}

// The value of up to eight digits.
inline uint64_t value_of_digits(const char* text, uint32_t count) {
  const uint32_t half_shift = 32 - 4 * count;
  uint64_t word = (load_word(text) << half_shift << half_shift) & 0x0F * kEachByte;
  word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
  word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
  return (word * 10000 + (word >> 32)) & 0xFFFFFFFF;
}

// The longest start of a text that is spelled like 12 or -0.50: no plus, leading zero, groups or
// exponent. With a point for its mark, that is both the standard spelling and JSON's.
struct PlainNumber {
  [[gnu::always_inline]] PlainNumber(const char* text, char decimal_mark)
      : sign(text[0] == '-' ? 1 : 0) {
    text += sign;
    whole = count_digits(text);
    if (text[whole] == decimal_mark) fraction = count_digits(text + whole + 1);
    // Lengths cannot be predicted, so there is no branch on them. A zero must stand alone.
    const uint32_t most = text[0] == '0' ? 1 : UINT32_MAX;
    size = whole - 1 < most ? sign + whole + fraction + (fraction > 0 ? 1 : 0) : 0;
  }

  // Whether units() can hold it.
  [[nodiscard]] bool is_short() const {
    return whole <= 16 && fraction <= 8 && whole + fraction <= 18;
  }

  // Its value without the decimal mark. `text` is the one that it was made from.
  [[nodiscard]] int64_t units(const char* text) const {
    text += sign;
    uint64_t value = whole <= 8 ? value_of_digits(text, whole)
                                : value_of_digits(text, whole - 8) * kPowersOfTen[8] +
                                      value_of_digits(text + whole - 8, 8);
    value = value * kPowersOfTen[fraction] + value_of_digits(text + whole + 1, fraction);
    return sign != 0 ? -static_cast<int64_t>(value) : static_cast<int64_t>(value);
  }

  // How many bytes each part has.
  uint32_t sign;
  uint32_t whole;
  uint32_t fraction = 0;
  uint32_t size;  // 0 if the text starts with no such number
};

}  // namespace riffle
