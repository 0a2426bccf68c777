#include "table/date_parts.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <span>

#include "util/strings.h"
#include "util/words.h"

namespace riffle {
namespace {

constexpr std::array<std::string_view, 12> kMonths = {
    "January", "February", "March",     "April",   "May",      "June",
    "July",    "August",   "September", "October", "November", "December"};
// From the weekday of 1970-01-01.
constexpr std::array<std::string_view, 7> kWeekdays = {"Thursday", "Friday",  "Saturday", "Sunday",
                                                       "Monday",   "Tuesday", "Wednesday"};
constexpr size_t kShortName = 3;

bool take_number(std::string_view& text, size_t least, size_t most, int& out) {
  size_t count = 0;
  for (out = 0; count < std::min(most, text.size()) && is_digit(text[count]); ++count) {
    out = out * 10 + (text[count] - '0');
  }
  text.remove_prefix(count);
  return count >= least;
}

bool take_word(std::string_view& text, std::string_view word) {
  if (!std::ranges::equal(text.substr(0, word.size()), word, {}, ascii_lower, ascii_lower)) {
    return false;
  }
  text.remove_prefix(word.size());
  return true;
}

// A name in full or cut to three letters; `out` counts from 1.
bool take_name(std::string_view& text, std::span<const std::string_view> names, int& out) {
  out = 0;
  return std::ranges::any_of(names, [&](std::string_view name) {
    ++out;
    if (text.empty() || ascii_lower(text.front()) != ascii_lower(name.front())) return false;
    return take_word(text, name) || (name == "September" && take_word(text, "Sept")) ||
           take_word(text, name.substr(0, kShortName));
  });
}

bool take_fraction(std::string_view& text, DateTime& out) {
  const size_t before = text.size();
  if (!take_number(text, 1, 9, out.nanosecond)) return false;
  out.fraction_digits = static_cast<int>(before - text.size());
  for (int i = out.fraction_digits; i < 9; ++i) out.nanosecond *= 10;
  return true;
}

bool take_half_of_day(std::string_view& text, DateTime& out) {
  const bool is_pm = take_word(text, "pm") || take_word(text, "p.m.");
  const bool is_am = !is_pm && (take_word(text, "am") || take_word(text, "a.m."));
  if ((!is_pm && !is_am) || out.hour < 1 || out.hour > 12) return false;
  out.hour = out.hour % 12 + (is_pm ? 12 : 0);
  return true;
}

// The zones of RFC 2822.
bool take_zone_name(std::string_view& text, DateTime& out) {
  static constexpr auto kZones = std::to_array<std::pair<std::string_view, int>>({{"Z", 0},
                                                                                  {"UTC", 0},
                                                                                  {"UT", 0},
                                                                                  {"GMT", 0},
                                                                                  {"EDT", -4},
                                                                                  {"EST", -5},
                                                                                  {"CDT", -5},
                                                                                  {"CST", -6},
                                                                                  {"MDT", -6},
                                                                                  {"MST", -7},
                                                                                  {"PDT", -7},
                                                                                  {"PST", -8}});
  return std::ranges::any_of(kZones, [&](const auto& zone) {
    out.offset_minutes = zone.second * 60;
    return take_word(text, zone.first);
  });
}

bool take_offset(std::string_view& text, DateTime& out) {
  out.has_offset = true;
  const auto has_sign = [&] { return text.starts_with('+') || text.starts_with('-'); };
  if (!has_sign()) {
    // GMT and UTC may be followed by an offset, and Z may not.
    const bool is_z = text.starts_with('Z') || text.starts_with('z');
    if (!take_zone_name(text, out)) return false;
    if (is_z || !has_sign() || out.offset_minutes != 0) return true;
  }
  const bool is_west = take(text, '-');
  int hours = 0;
  int minutes = 0;
  if ((!is_west && !take(text, '+')) || !take_number(text, 2, 2, hours)) return false;
  const bool has_minutes = take(text, ':') || (!text.empty() && is_digit(text.front()));
  if (has_minutes && !take_number(text, 2, 2, minutes)) return false;
  out.offset_minutes = (hours * 60 + minutes) * (is_west ? -1 : 1);
  return hours < 24 && minutes < 60;
}

// H:MM, then perhaps seconds and AM or PM.
bool take_clock(std::string_view& text, size_t most_hour_digits, DateTime& out) {
  bool has_seconds = take_fixed_time(text, out);
  if (!has_seconds) {
    if (!take_number(text, 1, most_hour_digits, out.hour) || !take(text, ':')) return false;
    if (!take_number(text, 2, 2, out.minute)) return false;
    has_seconds = take(text, ':');
    if (has_seconds && !take_number(text, 2, 2, out.second)) return false;
  }
  if (has_seconds && (take(text, '.') || take(text, ',')) && !take_fraction(text, out))
    return false;
  if (text.empty()) return true;
  if (!take(text, ' ')) take_word(text, "\u202F");
  if (text.empty() || (ascii_lower(text[0]) != 'a' && ascii_lower(text[0]) != 'p')) return true;
  if (text.size() < 2 || (ascii_lower(text[1]) != 'm' && text[1] != '.')) return true;  // PST
  if (!take_half_of_day(text, out)) return false;
  take(text, ' ');
  return true;
}

bool take_day_of_year(std::string_view& text, DateTime& out) {
  int day = 0;
  if (!take_number(text, 1, 3, day)) return false;
  const DateTime date = DateTime::from_days(DateTime{.year = out.year}.days() + day - 1);
  out.month = date.month;
  out.day = date.day;
  return date.year == out.year;
}

bool take_epoch_seconds(std::string_view& text, DateTime& out) {
  constexpr int64_t kFirst = -62'167'219'200;  // of the years 0 and 9999
  constexpr int64_t kLast = 253'402'300'799;
  int64_t seconds = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seconds);
  if (error != std::errc() || seconds < kFirst || seconds > kLast) return false;
  text = {end, text.data() + text.size()};
  out = DateTime::from_days((seconds - kFirst) / DateTime::kSecondsInDay +
                            kFirst / DateTime::kSecondsInDay);
  out.set_time_of_day((seconds - kFirst) % DateTime::kSecondsInDay);
  return true;
}

}  // namespace

bool starts_with_date_name(std::string_view text) {
  // Most words are ruled out by their first two letters.
  static constexpr auto kSecondLetters = [] {
    std::array<uint32_t, 32> letters{};
    for (const std::string_view name : kMonths) letters.at(name[0] % 32) |= 1U << name[1] % 32;
    for (const std::string_view name : kWeekdays) letters.at(name[0] % 32) |= 1U << name[1] % 32;
    return letters;
  }();
  if (text.size() < kShortName || (kSecondLetters.at(text[0] & 31) >> (text[1] & 31) & 1) == 0)
    return false;
  int number = 0;
  return take_name(text, kMonths, number) || take_name(text, kWeekdays, number);
}

bool take_ordinal_ending(std::string_view& text) {
  return !text.empty() && text.front() >= 'A' &&
         (take_word(text, "th") || take_word(text, "st") || take_word(text, "nd") ||
          take_word(text, "rd"));
}

bool take_time(std::string_view& text, DateTime& out) {
  out.has_time = true;
  if (!take(text, 'T') && !take(text, ' ') && !take_word(text, ", ")) return false;
  if (text.starts_with('a')) take_word(text, "at ");
  if (!take_clock(text, 2, out)) return false;
  if (text.empty()) return true;
  if (!take_offset(text, out)) return false;
  // Mail adds the zone's name.
  if (text.starts_with(" (") && text.ends_with(')')) text = {};
  return true;
}

bool parse_time(std::string_view text, Time& out) {
  constexpr int kNanosecondsInSecond = 1'000'000'000;
  constexpr size_t kMostHourDigits = 9;
  text = trim(text);
  const bool is_negative = take(text, '-');
  DateTime clock;
  if (!take_clock(text, kMostHourDigits, clock)) return false;
  if ((!text.empty() && !take_offset(text, clock)) || !text.empty()) return false;
  out = {.seconds = clock.seconds(), .nanosecond = clock.nanosecond};
  if (is_negative) {
    out.seconds = -out.seconds - (out.nanosecond > 0 ? 1 : 0);
    out.nanosecond = (kNanosecondsInSecond - out.nanosecond) % kNanosecondsInSecond;
  }
  return clock.minute < 60 && clock.second < 60;
}

bool take_directive(char directive, std::string_view& text, DateTime& out) {
  int weekday = 0;
  switch (directive) {
    case 'Y':
      return take_number(text, 4, 4, out.year);
    case 'y':
      if (!take_number(text, 2, 2, out.year)) return false;
      out.year = full_year(out.year, kUsualFirstYear);
      out.has_short_year = true;
      return true;
    case 'j':
      return take_day_of_year(text, out);
    case 's':
      return take_epoch_seconds(text, out);
    case 'm':
      return take_number(text, 1, 2, out.month);
    case 'e':
      take(text, ' ');
      [[fallthrough]];
    case 'd':
      return take_number(text, 1, 2, out.day);
    case 'b':
    case 'B':
      return take_name(text, kMonths, out.month);
    case 'a':
    case 'A':
      return take_name(text, kWeekdays, weekday);
    case 'H':
    case 'I':
      return take_number(text, 1, 2, out.hour);
    case 'M':
      return take_number(text, 2, 2, out.minute);
    case 'S':
      return take_number(text, 2, 2, out.second);
    case 'f':
      return take_fraction(text, out);
    case 'p':
      return take_half_of_day(text, out);
    default:
      return take_offset(text, out);
  }
}

char* write_directive(char directive, char* to, const DateTime& value) {
  constexpr int kMicroseconds = 6;
  const auto write_name = [&](std::string_view name) {
    const bool is_short = directive == 'a' || directive == 'b';
    return std::ranges::copy(is_short ? name.substr(0, kShortName) : name, to).out;
  };
  switch (directive) {
    case 'Y':
      return write_digits(to, value.year, 4);
    case 'y':
      return write_digits(to, value.year % 100, 2);
    case 'j':
      return write_digits(
          to, static_cast<int>(value.days() - DateTime{.year = value.year}.days()) + 1, 3);
    case 's':
      return std::to_chars(to, to + kLongestDirective, value.seconds()).ptr;
    case 'm':
      return write_digits(to, value.month, 2);
    case 'd':
      return write_digits(to, value.day, 2);
    case 'e':
      return write_digits(to, value.day, value.day < 10 ? 1 : 2);
    case 'b':
    case 'B':
      return write_name(kMonths.at(static_cast<size_t>(value.month - 1)));
    case 'a':
    case 'A':
      return write_name(kWeekdays.at(static_cast<size_t>((value.days() % 7 + 7) % 7)));
    case 'H':
      return write_digits(to, value.hour, 2);
    case 'I':
      return write_digits(to, (value.hour + 11) % 12 + 1, 2);
    case 'M':
      return write_digits(to, value.minute, 2);
    case 'S':
      return write_digits(to, value.second, 2);
    case 'f':
      return write_fraction(to, value.nanosecond, std::max(value.fraction_digits, kMicroseconds));
    case 'p':
      return write_name(value.hour < 12 ? "AM" : "PM");
    default:
      return value.has_offset ? write_offset(to, value.offset_minutes) : to;
  }
}

}  // namespace riffle
