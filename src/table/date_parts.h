#pragma once

#include <cstddef>
#include <string_view>

#include "table/date.h"
#include "util/words.h"

// The pieces of which dates and times are written. Each take function removes one from the start of
// `text`, and returns false if it is not there.

namespace riffle {

// What one of DateFormat's directives stands for, such as 'Y' for a year.
bool take_directive(char directive, std::string_view& text, DateTime& out);
char* write_directive(char directive, char* to, const DateTime& value);
inline constexpr size_t kLongestDirective = 12;

// HH:MM:SS, which is nearly every time, in one word.
inline bool take_fixed_time(std::string_view& text, DateTime& out) {
  constexpr uint64_t kZeros = 0x30303A30303A3030;  // 00:00:00
  constexpr uint64_t kToOverflow = 0x76767F76767F7676;
  if (text.size() < sizeof kZeros) return false;
  const uint64_t digits = load_word(text.data()) ^ kZeros;
  if (((digits | (digits + kToOverflow)) & 0x80 * kEachByte) != 0) return false;
  const uint64_t pairs = digits * 10 + (digits >> 8);
  out.hour = static_cast<uint8_t>(pairs);
  out.minute = static_cast<uint8_t>(pairs >> 24);
  out.second = static_cast<uint8_t>(pairs >> 48);
  text.remove_prefix(sizeof kZeros);
  return true;
}

// What may follow a date: T or a space, H:MM, then perhaps seconds, AM or PM, and an offset.
bool take_time(std::string_view& text, DateTime& out);

// Whether the text starts with the name of a month or a weekday.
bool starts_with_date_name(std::string_view text);

// The "st" of "1st".
bool take_ordinal_ending(std::string_view& text);

// Reads all of `text`, apart from spaces around it: 9:30, 1:15 PM, 10:15:00.5 or -255:10:10.
bool parse_time(std::string_view text, Time& out);

}  // namespace riffle
