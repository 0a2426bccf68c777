#include "engines/hive/values.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <tuple>

#include "util/strings.h"

namespace riffle::hive_sql {

bool is_within_size(const Field& field, std::string_view text) {
  if (field.size == 0 || field.column.type == Type::floating) return true;
  if (field.column.type == Type::string) {
    return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }) <= field.size;
  }
  Number number;
  parse_amount(text, field.column.decimal_mark, number);
  const double value = to_double(number);
  const double limit = 1U << (field.size - 1);
  return value >= -limit && value < limit;
}

bool fits_float(const Number& number) {
  if (number.kind != Number::Class::finite) return true;
  const double value = to_double(number);
  if (std::abs(value) > std::numeric_limits<float>::max()) return false;
  std::array<char, 32> text{};
  const char* end =
      std::to_chars(text.data(), text.data() + text.size(), static_cast<float>(value)).ptr;
  Number shortest;
  return parse_number({text.data(), end}, '.', shortest) && to_double(shortest) == value;
}

bool holds_date(HiveOptions::Storage storage, const DateTime& value) {
  constexpr int kNanosecondsInMicrosecond = 1000;
  if (value.has_offset || value.nanosecond % kNanosecondsInMicrosecond != 0) return false;
  // Java's calendar skips ten days between its Julian and its Gregorian part. Readers of Parquet
  // also disagree on how to count the days before them.
  const std::tuple day(value.year, value.month, value.day);
  if (day >= std::tuple(1582, 10, 15)) return true;
  return storage == HiveOptions::Storage::text && value.year > 0 && day < std::tuple(1582, 10, 5);
}

std::string_view partition_objection(const Field& field, std::string_view value) {
  constexpr size_t kLongestFolder = 255;  // NAME=VALUE, with some characters as %XX
  if (value.empty() || value == "__HIVE_DEFAULT_PARTITION__") {
    return "would be read as null. Name it with --null if that is what it means";
  }
  if (value.find('\0') != value.npos) return "has a NUL. Partition by another column";
  constexpr std::string_view kEscaped = "\"#%'*/:=?[\\]^{\x7F";
  const size_t escapes = std::ranges::count_if(
      value, [&](char c) { return (is_ascii(c) && c < ' ') || kEscaped.find(c) != kEscaped.npos; });
  if (field.name.size() + 1 + value.size() + 2 * escapes > kLongestFolder) {
    return "is too long for a folder's name. Partition by another column";
  }
  return "";
}

}  // namespace riffle::hive_sql
