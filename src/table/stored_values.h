#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

#include "table/date.h"
#include "table/powers_of_ten.h"

// The standard spellings of values that a typed format stores as binary numbers. Each function
// returns the end of the text, and may change any of the first kLongestStored bytes.

namespace riffle {

inline constexpr size_t kLongestStored = 48;

inline constexpr int64_t kFirstStoredDay = -719'528;  // 0000-01-01
inline constexpr int64_t kLastStoredDay = 2'932'896;  // 9999-12-31
inline constexpr int64_t kJulianDayOfEpoch = 2'440'588;

// The quotient rounded down, and so a remainder that is never negative.
constexpr std::pair<int64_t, int64_t> divide_down(int64_t value, int64_t divisor) {
  const int64_t rest = value % divisor;
  return {value / divisor - (rest < 0 ? 1 : 0), rest < 0 ? rest + divisor : rest};
}

namespace detail {

// Eight digits, the first in the lowest byte, by halving all parts of the number at once.
inline uint64_t eight_digits(uint64_t value) {
  const uint64_t fours = (value / 10'000) | (value % 10'000) << 32;
  const uint64_t hundreds = (fours * 10'486 >> 20) & 0x0000'007F'0000'007F;
  const uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
  const uint64_t tens = (twos * 103 >> 10) & 0x000F'000F'000F'000F;
  return tens | (twos - tens * 10) << 8;
}

// Writes from `least` to eight digits, without a branch on their number.
[[gnu::always_inline]] inline char* write_short(char* to, uint64_t value, int least) {
  const uint64_t digits = eight_digits(value);
  const int zeros = std::min(std::countr_zero(digits) / 8, 8 - least);
  const uint64_t text = (digits | 0x3030'3030'3030'3030) >> (8 * zeros);
  std::memcpy(to, &text, sizeof text);
  return to + 8 - zeros;
}

}  // namespace detail

// With leading zeros up to `least` digits.
[[gnu::always_inline]] inline char* spell_unsigned(char* to, uint64_t value, int least = 1) {
  using detail::write_short;
  constexpr uint64_t kGroup = 100'000'000;
  if (value < kGroup && least <= 8) return write_short(to, value, least);
  if (value < kGroup * kGroup && least <= 16) {
    to = write_short(to, value / kGroup, std::max(least - 8, 1));
  } else {
    to = write_short(to, value / kGroup / kGroup, std::max(least - 16, 1));
    to = write_short(to, value / kGroup % kGroup, 8);
  }
  return write_short(to, value % kGroup, 8);
}

constexpr uint64_t magnitude_of(int64_t value) {
  return value < 0 ? 0 - static_cast<uint64_t>(value) : static_cast<uint64_t>(value);
}

// Puts a point before the last `scale` digits, of which there are at most 18.
[[gnu::always_inline]] inline char* spell_decimal(char* to, int64_t units, int scale) {
  *to = '-';
  to += units < 0 ? 1 : 0;
  if (scale == 0) return spell_unsigned(to, magnitude_of(units));
  const auto unit = static_cast<uint64_t>(power_of_ten(scale));
  to = spell_unsigned(to, magnitude_of(units) / unit);
  *to = '.';
  return spell_unsigned(to + 1, magnitude_of(units) % unit, scale);
}

// The shortest text that reads back, with a point or an exponent to show that it is no integer.
char* spell_float(char* to, double value);
char* spell_float(char* to, float value);

// An integer of 256 bits, in two's complement, its lowest word first.
using WideUnits = std::array<uint64_t, 4>;
void negate(WideUnits& units);

// It needs this much room.
inline constexpr size_t kLongestWideDecimal = 82;
char* spell_wide_decimal(char* to, WideUnits units, int scale);

// Such as -255:10:10.5, from units of ten to the -`scale` seconds. A time of day is spelled alike.
char* spell_duration(char* to, int64_t ticks, int scale);
constexpr bool is_in_day(int64_t ticks, int scale) {
  return ticks >= 0 && ticks <= DateTime::kSecondsInDay * power_of_ten(scale);
}

char* spell_uuid(char* to, std::string_view bytes);

// What stands for a date or a time that is out of range, until defer_misfits() finds it.
inline constexpr char kMisfitMark = '#';
inline char* spell_misfit(char* to, int64_t stored) {
  *to = kMisfitMark;
  return spell_decimal(to + 1, stored, 0);
}

// The Gregorian day with the year, month and day that this one has in the Julian calendar. As in
// Spark, a 29 February that only the Julian calendar has becomes 1 March.
int64_t from_julian(int64_t days);

// Gives it this time of day, with no more digits after the seconds than it needs.
void set_clock(DateTime& value, int64_t nanosecond_of_day);

}  // namespace riffle
