#include "table/date.h"

#include <array>
#include <chrono>
#include <cstdlib>
#include <cstring>

namespace riffle {
namespace {

std::chrono::year_month_day civil(const DateTime& value) {
  return std::chrono::year(value.year) / value.month / value.day;
}

// As write_digits() for a width of 2, with no arithmetic.
char* write_pair(char* to, unsigned value) {
  static constexpr auto kPairs = [] {
    std::array<std::array<char, 2>, 128> pairs{};
    for (int i = 0; i < 100; ++i) write_digits(pairs[i].data(), i, 2);
    return pairs;
  }();
  std::memcpy(to, kPairs[value % kPairs.size()].data(), 2);
  return to + 2;
}

}  // namespace

DateTime DateTime::from_days(int64_t days) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
  return {.year = static_cast<int>(date.year()),
          .month = static_cast<int>(static_cast<unsigned>(date.month())),
          .day = static_cast<int>(static_cast<unsigned>(date.day()))};
}

bool DateTime::is_valid() const {
  return (is_yearly_day() || (month == 2 && day == 29 && civil(*this).ok())) && hour < 24 &&
         minute < 60 && second < 60;
}

int64_t DateTime::days() const {
  return std::chrono::sys_days(civil(*this)).time_since_epoch().count();
}

int64_t DateTime::seconds() const {
  return days() * kSecondsInDay + (int64_t{hour} * 60 + minute - offset_minutes) * 60 + second;
}

void DateTime::set_time_of_day(int64_t seconds) {
  const int64_t minutes = seconds / 60;
  hour = static_cast<int>(minutes / 60);
  minute = static_cast<int>(minutes % 60);
  second = static_cast<int>(seconds % 60);
  has_time = true;
}

char* write_iso(char* to, const DateTime& value, char separator) {
  const auto year = static_cast<unsigned>(value.year);
  to = write_pair(write_pair(to, year / 100), year % 100);
  *to++ = '-';
  to = write_pair(to, value.month);
  *to++ = '-';
  to = write_pair(to, value.day);
  if (!value.has_time) return to;
  *to++ = separator;
  return write_time(to, value);
}

char* write_time(char* to, const DateTime& value) {
  to = write_pair(to, value.hour);
  *to++ = ':';
  to = write_pair(to, value.minute);
  *to++ = ':';
  to = write_pair(to, value.second);
  if (value.fraction_digits > 0) {
    *to++ = '.';
    to = write_fraction(to, value.nanosecond, value.fraction_digits);
  }
  return value.has_offset ? write_offset(to, value.offset_minutes) : to;
}

char* write_offset(char* to, int offset_minutes) {
  if (offset_minutes == 0) {
    *to++ = 'Z';
    return to;
  }
  *to++ = offset_minutes < 0 ? '-' : '+';
  to = write_digits(to, std::abs(offset_minutes) / 60, 2);
  *to++ = ':';
  return write_digits(to, std::abs(offset_minutes) % 60, 2);
}

char* write_fraction(char* to, int nanosecond, int digits) {
  for (int i = digits; i < 9; ++i) nanosecond /= 10;
  return write_digits(to, nanosecond, digits);
}

}  // namespace riffle
