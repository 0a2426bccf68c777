#pragma once

#include <cstddef>
#include <cstdint>

namespace riffle {

// A date in the proleptic Gregorian calendar, perhaps with a time of day and a UTC offset.
struct DateTime {
  static constexpr int64_t kSecondsInDay = 86'400;
  static constexpr uint8_t kDaysInMonth[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

  int year = 1970;
  int month = 1;
  int day = 1;
  int hour = 0;
  int minute = 0;
  int second = 0;
  int nanosecond = 0;
  int fraction_digits = 0;  // how many were written after the seconds
  int offset_minutes = 0;
  bool has_time = false;
  bool has_offset = false;
  bool has_short_year = false;  // it was written with two digits

  // Midnight of the day that is `days` after 1970-01-01.
  static DateTime from_days(int64_t days);

  [[nodiscard]] bool is_valid() const;
  // Whether every year has this month and day.
  [[nodiscard]] bool is_yearly_day() const {
    return month >= 1 && month <= 12 && day >= 1 && day <= kDaysInMonth[month - 1];
  }

  // Since 1970-01-01, as written.
  [[nodiscard]] int64_t days() const;
  // Since 1970-01-01T00:00Z. A time with no offset counts as UTC.
  [[nodiscard]] int64_t seconds() const;

  void set_time_of_day(int64_t seconds);
};

// Two-digit years start here unless the user says otherwise, as in POSIX.
inline constexpr int kUsualFirstYear = 1969;

// The year that ends in the same two digits as `year`, in the century from `first_year`.
constexpr int full_year(int year, int first_year) {
  return first_year + (year % 100 - first_year % 100 + 100) % 100;
}

// A time of day or a duration, counted from midnight or from nothing.
struct Time {
  int64_t seconds = 0;  // rounded down
  int nanosecond = 0;
};

// The most that write_iso() or write_time() writes.
inline constexpr size_t kLongestIso = 40;

// Each writes a standard spelling and returns the end. Years run from 0 to 9999.
// 2024-01-31, or 2024-01-31T10:15:00.5+01:00 with `separator` for the T.
char* write_iso(char* to, const DateTime& value, char separator = 'T');
// 10:15:00.5+01:00
char* write_time(char* to, const DateTime& value);
// +01:00, or Z
char* write_offset(char* to, int offset_minutes);
// The first `digits` digits of a fraction of a second.
char* write_fraction(char* to, int nanosecond, int digits);

// `value` with leading zeros.
constexpr char* write_digits(char* to, int value, int width) {
  for (int i = width - 1; i >= 0; --i, value /= 10) to[i] = static_cast<char>('0' + value % 10);
  return to + width;
}

}  // namespace riffle
