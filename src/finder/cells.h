#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// What a person takes one cell for at a glance. These tests are quick and lenient, as they only
// weigh evidence: no value is ever converted by them.

namespace riffle::finder {

enum class Content : uint8_t {
  blank,
  marker,  // NA, - and the like, which stand for a missing value
  text,
  number,  // money and percentages too
  date,    // times too
};

Content content_of(std::string_view cell);

constexpr bool is_value(Content content) {
  return content == Content::number || content == Content::date;
}

struct Amount {
  double value = 0;
  double unit = 1;  // of its last digit
};

std::optional<Amount> parse_amount(std::string_view cell, char decimal_mark);

// Whether a cell is mostly digits, as numbers, dates and codes are and names are not.
bool is_mostly_digits(std::string_view cell);

bool is_year(std::string_view cell);

enum class TotalLabel : uint8_t {
  none,
  partial,  // "Total sales", which may as well be a name
  exact,    // "Total", "Grand total:"
};

TotalLabel total_label(std::string_view cell);

// Whether a cell says something about a report, as "Exported by" or "Period:" does.
bool is_metadata_key(std::string_view cell);

// Whether it ends in a word that often names a column, as "Product" and "home_city" do.
bool is_usual_column_name(std::string_view cell);

}  // namespace riffle::finder
