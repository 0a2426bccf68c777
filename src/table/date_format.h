#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/date.h"
#include "util/words.h"

namespace riffle {

// A spelling of dates, from a pattern with %Y %y %m %d %e %j %b %B %a %A %H %I %M %S %f %p %z %s %F
// %T and %%. Names are English whatever the locale. A pattern with no time in it also reads a time
// after the date, and writes one if the value has it, so that none is lost. Thread-safe.
class DateFormat {
 public:
  static constexpr int kLeapYear = 2000;
  static constexpr size_t kFixedLength = 10;

  // Throws a usage Error for an unknown directive.
  explicit DateFormat(std::string_view pattern);

  // The standard spelling.
  static const DateFormat& iso();

  // The spellings that are recognised unasked, from ISO's on. There are at most 64.
  static std::span<const DateFormat> usual();
  // A bit for each of those that reads `text`.
  static uint64_t usual_that_read(std::string_view text, uint64_t among = ~uint64_t{0});

  [[nodiscard]] const std::string& pattern() const { return pattern_; }
  [[nodiscard]] bool has_year() const { return has_year_; }
  [[nodiscard]] bool has_short_year() const { return has_short_year_; }
  // Whether it names a day of the calendar, as Jan-24 and a log's Jan 31 10:15:00 do not.
  [[nodiscard]] bool is_complete() const { return has_year_ && has_day_; }

  // Reads all of `text`, apart from spaces around it. False unless it is a real date. With no year
  // in the pattern, it lies in kLeapYear.
  bool parse(std::string_view text, DateTime& out) const {
    out = {};
    std::string_view rest = text;
    if (text.size() == kFixedLength && take_fixed(rest, out) && out.is_yearly_day()) return true;
    return text.size() == kFixedTimestampLength ? parse_timestamp(text, out) : parse_any(text, out);
  }

  // Returns the end. `to` needs room for longest() bytes.
  char* write(char* to, const DateTime& value) const;
  [[nodiscard]] size_t longest() const;

  // Whether a date with no time has ISO's digits, in some order, and so kFixedLength bytes.
  [[nodiscard]] bool has_fixed_form() const { return fixed_.mark != 0; }
  // If so: writes the date that `iso` spells.
  void write_fixed(char* to, const char* iso) const {
    const Fixed fixed = fixed_;  // a copy, which writing bytes cannot change
    std::memcpy(to + fixed.year, iso, 4);
    std::memcpy(to + fixed.month, iso + 5, 2);
    std::memcpy(to + fixed.day, iso + 8, 2);
    to[fixed.first_mark] = to[fixed.second_mark] = fixed.mark;
  }

 private:
  static constexpr size_t kFixedTimestampLength = 19;

  struct Part {
    char directive;  // or 0 for a literal
    char literal;
  };

  // Where the digits are in the commonest spellings, such as 2024-01-31 and 31/01/2024.
  struct Fixed {
    size_t year = 0, month = 0, day = 0;
    size_t first_mark = 0, second_mark = 0;
    char mark = 0;  // 0 if the pattern has no such form
  };

  void add(char directive);
  void find_fixed_form();
  static Part opening_of(std::string_view text);
  bool parse_timestamp(std::string_view text, DateTime& out) const;
  bool parse_any(std::string_view text, DateTime& out) const;
  bool take_fixed(std::string_view& text, DateTime& out) const;
  bool take_digits_and_marks(std::string_view& text, DateTime& out) const;
  bool take_parts(std::string_view& text, DateTime& out) const;

  std::string pattern_;
  std::vector<Part> parts_;
  Fixed fixed_;
  bool is_numeric_ = false;  // a day, a month and a year in digits, with a mark between them
  // How its dates start: 'Y' for four digits, 'd' for fewer or 'b' for a name; and what follows.
  Part opening_{};
  bool has_time_ = false;
  bool has_year_ = false;
  bool has_short_year_ = false;
  bool has_day_ = false;
};

inline bool DateFormat::take_fixed(std::string_view& text, DateTime& out) const {
  if (fixed_.mark == 0 || text.size() < kFixedLength || text[fixed_.first_mark] != fixed_.mark ||
      text[fixed_.second_mark] != fixed_.mark) {
    return false;
  }
  // The eight digits as YYYYMMDD, checked and paired up in one word.
  uint32_t year = 0;
  uint16_t month = 0;
  uint16_t day = 0;
  std::memcpy(&year, &text[fixed_.year], sizeof year);
  std::memcpy(&month, &text[fixed_.month], sizeof month);
  std::memcpy(&day, &text[fixed_.day], sizeof day);
  const uint64_t word = year | uint64_t{month} << 32 | uint64_t{day} << 48;
  if (non_digits(word) != 0) return false;
  const uint64_t digits = word & 0x0F * kEachByte;
  const uint64_t pairs = digits * 10 + (digits >> 8);
  out.year = static_cast<uint8_t>(pairs) * 100 + static_cast<uint8_t>(pairs >> 16);
  out.month = static_cast<uint8_t>(pairs >> 32);
  out.day = static_cast<uint8_t>(pairs >> 48);
  text.remove_prefix(kFixedLength);
  return true;
}

}  // namespace riffle
