#include "sort/key_bytes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "table/stored_values.h"
#include "util/strings.h"
#include "util/words.h"

namespace riffle {
namespace {

constexpr int64_t kFirstDay = 0x400000 - kFirstStoredDay;
constexpr char kEnd = '\x00';
constexpr char kEscape = '\x01';

char* put(char* to, uint64_t value, int bytes) {
  const uint64_t big_endian = __builtin_bswap64(value << (64 - 8 * bytes));
  std::memcpy(to, &big_endian, sizeof big_endian);
  return to + bytes;
}

char* put_text_byte(char* to, char byte) {
  if (byte == kEnd || byte == kEscape) {
    *to++ = kEscape;
    ++byte;
  }
  *to++ = byte;
  return to;
}

// Eight digits, the first in the lowest byte, as half-bytes from the top of the word.
uint64_t pack_digits(uint64_t word) {
  word = __builtin_bswap64(word) & 0x0F0F0F0F0F0F0F0F;
  word = (word | word >> 4) & 0x00FF00FF00FF00FF;
  word = (word | word >> 8) & 0x0000FFFF0000FFFF;
  return (word | word >> 16) << 32;
}

[[gnu::always_inline]] inline uint64_t pack_digits(std::string_view digits) {
  if (digits.empty()) return 0;
  const uint64_t word =
      pack_digits(load_word(digits.data())) | pack_digits(load_word(digits.data() + 8)) >> 32;
  return word & ~(~uint64_t{0} >> 4 * digits.size());
}

// The same bytes as put_any() for a number that fits a word, with no loop over its digits.
[[gnu::always_inline]] inline char* put_short(char* to, std::string_view whole,
                                              const Number& number) {
  const uint64_t digits = pack_digits(whole) | pack_digits(number.fraction) >> 4 * whole.size();
  return write_digits_key(to, digits, std::ssize(whole) + number.exponent);
}

// For 1,234.50: the same bytes again, once the digits stand side by side.
char* put_ungrouped(char* to, const Number& number) {
  std::array<char, kDigitsInKeyWord + 1> digits{};
  char* end = digits.data();
  for (const char c : number.whole) {
    *end = c;
    end += is_digit(c) ? 1 : 0;
  }
  return put_short(to, {digits.data(), end}, number);
}

char* put_any(char* to, const Significand& significand) {
  if (significand.is_zero()) return put(to, static_cast<unsigned char>(kValue), 1);
  const int64_t magnitude = significand.magnitude;
  *to++ = static_cast<char>(kMagnitudeZero +
                            std::clamp(magnitude, -kModestMagnitude - 1, kModestMagnitude + 1));
  if (magnitude < -kModestMagnitude || magnitude > kModestMagnitude) {
    to = put(to, static_cast<uint64_t>(magnitude), 8);
  }
  uint64_t packed = 0;
  int count = 0;
  significand.for_each_digit([&](char digit) {
    packed = packed << 4 | static_cast<uint64_t>(digit - '0' + 1);
    if (++count == 16) {
      to = put(to, packed, 8);
      count = 0;
    }
  });
  return put(to, packed << (count % 2 == 0 ? 8 : 4), count / 2 + 1);
}

}  // namespace

char* write_escaped_text_key(char* to, std::string_view text) {
  *to++ = kValue;
  for (const char byte : text) to = put_text_byte(to, byte);
  *to++ = kEnd;
  return to;
}

char* write_natural_key(char* to, std::string_view text) {
  constexpr size_t kLongRun = 0xFF;
  *to++ = kValue;
  while (!text.empty()) {
    const std::string_view digits = take_digits(text);
    if (digits.empty()) {
      to = put_text_byte(to, text.front());
      text.remove_prefix(1);
      continue;
    }
    const std::string_view value = without_leading_zeros(digits);
    *to++ = '0';
    *to++ = static_cast<char>(std::min(value.size(), kLongRun));
    if (value.size() >= kLongRun) to = put(to, value.size(), 4);
    to = std::ranges::copy(value, to).out;
  }
  *to++ = kEnd;
  return to;
}

char* write_number_key(char* to, const Number& number) {
  constexpr char kInfinity = '\xF0';
  constexpr char kNan = '\xF1';
  char* end = to + 1;
  if (number.kind != Number::Class::finite) [[unlikely]] {
    *to = number.kind == Number::Class::nan ? kNan : kInfinity;
  } else if (number.has_exponent ||
             number.whole.size() + number.fraction.size() > kDigitsInKeyWord) {
    end = put_any(to, Significand(number));
  } else {
    end = number.grouped ? put_ungrouped(to, number) : put_short(to, number.whole, number);
  }
  if (number.negative && *to != kValue && *to != kNan) invert(to, end);
  return end;
}

// Three bytes of days, which start at 0x40 for the year 0; then three of seconds, whose last bit
// says whether four of nanoseconds follow. Midnight, the usual case, takes one byte.
char* write_instant_key(char* to, int64_t seconds_since_1970, int nanosecond) {
  constexpr uint64_t kAfterMidnight = 0x010000;
  const auto seconds =
      static_cast<uint64_t>(seconds_since_1970 + kFirstDay * DateTime::kSecondsInDay);
  to = put(to, seconds / DateTime::kSecondsInDay, 3);
  const uint64_t time = seconds % DateTime::kSecondsInDay * 2 + (nanosecond > 0 ? 1 : 0);
  if (time == 0) return put(to, 0, 1);
  to = put(to, kAfterMidnight + time, 3);
  return nanosecond > 0 ? put(to, static_cast<uint64_t>(nanosecond), 4) : to;
}

char* write_day_key(char* to, int64_t days_since_1970) {
  return put(to, static_cast<uint64_t>(days_since_1970 + kFirstDay) << 8, 4);
}

char* write_date_key(char* to, const DateTime& date) {
  if (!date.has_time && !date.has_offset) return write_day_key(to, date.days());
  return write_instant_key(to, date.seconds(), date.nanosecond);
}

char* write_time_key(char* to, const Time& time) {
  constexpr int64_t kZero = int64_t{0x80} << 48;
  to = put(to, static_cast<uint64_t>(kZero + time.seconds), 7);
  return put(to, static_cast<uint64_t>(time.nanosecond), 4);
}

}  // namespace riffle
