#pragma once

#include <cstddef>
#include <string_view>

#include "table/date.h"

// The pieces of which dates and times are written. Each take function removes one from the start of
// `text`, and returns false if it is not there.

namespace riffle {

// What one of DateFormat's directives stands for, such as 'Y' for a year.
bool take_directive(char directive, std::string_view& text, DateTime& out);
char* write_directive(char directive, char* to, const DateTime& value);
inline constexpr size_t kLongestDirective = 12;

// What may follow a date: T or a space, H:MM, then perhaps seconds, AM or PM, and an offset.
bool take_time(std::string_view& text, DateTime& out);

// Whether the text starts with the name of a month or a weekday.
bool starts_with_date_name(std::string_view text);

// The "st" of "1st".
bool take_ordinal_ending(std::string_view& text);

// Reads all of `text`, apart from spaces around it: 9:30, 1:15 PM, 10:15:00.5 or -255:10:10.
bool parse_time(std::string_view text, Time& out);

}  // namespace riffle
