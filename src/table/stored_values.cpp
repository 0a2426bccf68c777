#include "table/stored_values.h"

#include <fmt/format.h>

#include <cmath>
#include <ranges>

#include "util/int128.h"

namespace riffle {
namespace {

template <class Float>
char* spell_any_float(char* to, Float value) {
  if (std::isnan(value)) return fmt::format_to(to, "NaN");
  if (std::isinf(value)) return fmt::format_to(to, "{}Infinity", value < 0 ? "-" : "");
  char* end = fmt::format_to(to, "{}", value);
  if (value != std::trunc(value) || std::find(to, end, 'e') != end) return end;
  return std::copy_n(".0", 2, end);
}

}  // namespace

// If a flattened caller took in all of fmt with this, GCC 12 would never finish it under ASan.
[[gnu::noinline]] char* spell_float(char* to, double value) {
  // Most are amounts of a few digits. Up to 15 of those that read back are the shortest.
  if (std::abs(value) >= 1e-3 && std::abs(value) < 1e11) {
    const auto scaled = static_cast<int64_t>(value * 1e4 + std::copysign(0.5, value));
    if (static_cast<double>(scaled) / 1e4 == value) {
      const int zeros = int{scaled % 10 == 0} + int{scaled % 100 == 0} + int{scaled % 1000 == 0};
      return spell_decimal(to, scaled, 4) - zeros;
    }
  }
  return spell_any_float(to, value);
}

char* spell_float(char* to, float value) { return spell_any_float(to, value); }

void negate(WideUnits& units) {
  bool carry = true;
  for (uint64_t& word : units) {
    word = ~word + uint64_t{carry};
    carry = carry && word == 0;
  }
}

char* spell_wide_decimal(char* to, WideUnits units, int scale) {
  constexpr int kGroupDigits = 18;
  constexpr auto kGroup = static_cast<uint64_t>(power_of_ten(kGroupDigits));
  if (static_cast<int64_t>(units.back()) < 0) {
    *to++ = '-';
    negate(units);
  }
  std::array<char, 5 * kGroupDigits> digits{};
  char* const end = digits.data() + digits.size();
  char* first = end;
  while (units != WideUnits{} || end - first <= scale) {
    Uint128 rest = 0;
    for (uint64_t& word : std::views::reverse(units)) {
      rest = rest << 64 | word;
      word = static_cast<uint64_t>(rest / kGroup);
      rest -= Uint128{word} * kGroup;
    }
    first -= kGroupDigits;
    fmt::format_to(first, "{:018}", static_cast<uint64_t>(rest));
  }
  while (*first == '0' && end - first > scale + 1) ++first;
  to = std::copy(first, end - scale, to);
  if (scale > 0) *to++ = '.';
  return std::copy(end - scale, end, to);
}

char* spell_uuid(char* to, std::string_view bytes) {
  constexpr std::string_view kHex = "0123456789abcdef";
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) *to++ = '-';
    *to++ = kHex[bytes[i] >> 4 & 15];
    *to++ = kHex[bytes[i] & 15];
  }
  return to;
}

char* spell_duration(char* to, int64_t ticks, int scale) {
  constexpr uint64_t kSecondsInHour = 3600;
  if (ticks < 0) *to++ = '-';
  const uint64_t size = magnitude_of(ticks);
  const auto in_second = static_cast<uint64_t>(power_of_ten(scale));
  const uint64_t hours = size / in_second / kSecondsInHour;
  if (hours >= 100) to = spell_unsigned(to, hours / 100);
  DateTime clock;
  set_clock(clock,
            static_cast<int64_t>(size % (in_second * kSecondsInHour)) * power_of_ten(9 - scale));
  clock.hour = static_cast<int>(hours % 100);
  return write_time(to, clock);
}

int64_t from_julian(int64_t days) {
  constexpr int64_t kReform = -141'427;  // 1582-10-15
  constexpr int64_t kDaysInFourYears = 1461;
  if (days >= kReform || days < kFirstStoredDay - 2) return days;
  const int64_t since_start = days + kJulianDayOfEpoch + 32'082;  // from 1 March 4801 BC
  const int64_t years = (4 * since_start + 3) / kDaysInFourYears;
  const int64_t since_march = since_start - kDaysInFourYears * years / 4;
  const int64_t months = (5 * since_march + 2) / 153;
  const DateTime month{.year = static_cast<int>(years - 4800 + months / 10),
                       .month = static_cast<int>((months + 2) % 12 + 1)};
  return month.days() + since_march - (153 * months + 2) / 5;
}

void set_clock(DateTime& value, int64_t nanosecond_of_day) {
  value.set_time_of_day(nanosecond_of_day / power_of_ten(9));
  value.nanosecond = static_cast<int>(nanosecond_of_day % power_of_ten(9));
  if (value.nanosecond == 0) return;
  value.fraction_digits = 9;
  for (int rest = value.nanosecond; rest % 10 == 0; rest /= 10) --value.fraction_digits;
}

}  // namespace riffle
