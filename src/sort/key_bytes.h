#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "simd/short_numbers.h"
#include "table/values.h"
#include "util/words.h"

// Spells values so that their bytes compare as the values do. No spelling is the start of another,
// so keys can be joined, and inverting the bytes reverses the order. Each function returns the end
// of what it wrote, which starts with a byte from 0x02 to 0xFD.

namespace riffle {

// First bytes that lie outside every value, inverted or not.
inline constexpr char kEmptyFirst = '\x00';
inline constexpr char kMisfit = '\xFE';
inline constexpr char kEmptyLast = '\xFF';

// The room that any of these needs for a value of `size` bytes.
constexpr size_t key_room(size_t size) { return 3 * size + 24; }

// Starts every text, and is all of the number 0.
inline constexpr char kValue = '\x80';

char* write_escaped_text_key(char* to, std::string_view text);

// `text` is padded. A zero byte ends the key, so the bytes 0 and 1 are escaped.
[[gnu::always_inline]] inline char* write_text_key(char* to, std::string_view text) {
  constexpr size_t kStep = 2 * sizeof(uint64_t);
  *to = kValue;
  uint64_t low_bytes = 0;
  size_t at = 0;
  do {
    const uint64_t words[] = {load_word(text.data() + at), load_word(text.data() + at + 8)};
    std::memcpy(to + 1 + at, words, kStep);
    for (const uint64_t word : words) low_bytes |= (word - 2 * kEachByte) & ~word;
    at += kStep;
  } while (at < text.size());
  if ((low_bytes & 0x80 * kEachByte) != 0) [[unlikely]] {
    return write_escaped_text_key(to, text);
  }
  to[text.size() + 1] = '\0';
  return to + text.size() + 2;
}
// Runs of digits compare by value.
char* write_natural_key(char* to, std::string_view text);
// For the last bytes in a Buffer, as it may change a few past `end`.
inline void invert(char* begin, const char* end) {
  for (; begin < end; begin += sizeof(uint64_t)) {
    const uint64_t word = ~load_word(begin);
    std::memcpy(begin, &word, sizeof word);
  }
}

// A positive number is its magnitude, in the first byte where that is modest, then its digits two
// to a byte. Each is stored plus one, so that a zero half-byte ends them.
inline constexpr int64_t kModestMagnitude = 50;
inline constexpr int64_t kMagnitudeZero = 0x82 + kModestMagnitude;
inline constexpr size_t kDigitsInKeyWord = 15;

// For 0.DIGITS times ten to a modest `magnitude`. Those are half-bytes from the top of the word.
[[gnu::always_inline]] inline char* write_digits_key(char* to, uint64_t digits, int64_t magnitude) {
  if (digits == 0) {
    *to = kValue;
    return to + 1;
  }
  const int leading_zeros = std::countl_zero(digits) / 4;
  digits <<= 4 * leading_zeros;
  const int count = 16 - std::countr_zero(digits) / 4;
  digits = __builtin_bswap64(digits + (0x1111111111111111 & ~(~uint64_t{0} >> 4 * count)));
  *to = static_cast<char>(kMagnitudeZero + magnitude - leading_zeros);
  std::memcpy(to + 1, &digits, sizeof digits);
  return to + count / 2 + 2;
}

// For a number that was read in base 16. Null if it is none, or too long.
[[gnu::always_inline]] inline char* write_number_key(char* to, ShortNumbers::Number number) {
  if (number.whole - 1 >= kDigitsInKeyWord) return nullptr;
  const uint64_t digits = number.digits << (64 - 4 * (number.whole + number.scale));
  char* const end = write_digits_key(to, digits, number.whole);
  if (number.is_negative && digits != 0) invert(to, end);
  return end;
}

// -Infinity, the finite numbers, Infinity, NaN. The number's text is padded.
char* write_number_key(char* to, const Number& number);
// By instant.
char* write_instant_key(char* to, int64_t seconds_since_1970, int nanosecond);
char* write_day_key(char* to, int64_t days_since_1970);
char* write_date_key(char* to, const DateTime& date);
char* write_time_key(char* to, const Time& time);

// The key of a cell that holds a number, a date or a time, as `type` says. Null if it holds none,
// or NaN.
[[gnu::always_inline]] inline char* write_value_key(char* to, KeyType type, const Cell& cell,
                                                    const ValueParser& parser) {
  if (type == KeyType::number) {
    Number number;
    const bool is_ordered = parser.number(cell, number) && number.kind != Number::Class::nan;
    return is_ordered ? write_number_key(to, number) : nullptr;
  }
  if (type == KeyType::date) {
    DateTime date;
    return parser.date(cell, date) ? write_date_key(to, date) : nullptr;
  }
  Time time;
  return ValueParser::time(cell, time) ? write_time_key(to, time) : nullptr;
}

// Bytes for any cell that has a value, which are equal where the values are. A code such as 007,
// and what is not of the parser's type, count as their text.
inline char* write_identity(char* to, const Cell& cell, const ValueParser& parser) {
  const KeyType type = parser.type();
  if (type == KeyType::text) return write_text_key(to, cell.text);
  if (type != KeyType::number || code_prefix(cell.text).empty()) {
    if (char* const end = write_value_key(to, type, cell, parser)) return end;
  }
  *to++ = kMisfit;
  return write_text_key(to, cell.text);
}

}  // namespace riffle
