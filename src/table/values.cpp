#include "table/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "table/type_details.h"
#include "table/units.h"

namespace riffle {
namespace {

char* write_duration(char* to, Time time) {
  constexpr int kNanosecondsInSecond = 1'000'000'000;
  if (time.seconds < 0) {
    *to++ = '-';
    time = {-time.seconds - (time.nanosecond > 0 ? 1 : 0),
            (kNanosecondsInSecond - time.nanosecond) % kNanosecondsInSecond};
  }
  to = fmt::format_to(to, "{:02}:{:02}:{:02}", time.seconds / 3600, time.seconds / 60 % 60,
                      time.seconds % 60);
  if (time.nanosecond == 0) return to;
  to = fmt::format_to(to, ".{:09}", time.nanosecond);
  while (to[-1] == '0') --to;
  return to;
}

}  // namespace

bool is_named_null(const Cell& cell, std::span<const std::string> nulls) {
  return std::ranges::find(nulls, trim(cell.text)) != nulls.end();
}

bool is_marker_word(std::string_view text) {
  text = trim(text);
  // An accounting format writes "$ -" for no amount.
  if (text.ends_with('-')) take_leading_unit(text);
  if (text.starts_with("- ")) take_trailing_unit(text);
  text = trim(text);
  return is_word(text, "na") || text == "-" || is_word(text, "n/a") || is_word(text, "#n/a") ||
         is_word(text, "null") || is_word(text, "none");
}

KeyType apparent_type(std::string_view text) {
  if (std::ranges::none_of(text, is_digit)) return KeyType::text;
  if (Number number; parse_amount(text, '.', number) || parse_amount(text, ',', number)) {
    return KeyType::number;
  }
  if (DateFormat::usual_that_read(text) != 0) return KeyType::date;
  Time time;
  return parse_time(text, time) ? KeyType::time : KeyType::text;
}

ValueParser::ValueParser(KeyType type, Spelling spelling, std::span<const std::string> nulls)
    : type_(type),
      spelling_(std::move(spelling)),
      nulls_(nulls),
      date_format_(spelling_.date_format) {}

bool ValueParser::any_number(std::string_view text, char mark, Number& out) const {
  if (!parse_amount(text, mark, out)) return false;
  if (!out.unit.empty() && !is_same_unit(out.unit, spelling_.unit)) return false;
  Number other;
  return !spelling_.is_mark_assumed || text.find(',') == text.npos ||
         !parse_amount(text, ',', other);
}

bool ValueParser::settle_year(DateTime& date) const {
  if (!date.has_short_year) {
    // February must fall in the leap year.
    const bool is_next_year = date.month < spelling_.first_month;
    date.year += static_cast<int>(is_next_year) - static_cast<int>(spelling_.first_month > 2);
    return true;
  }
  if (spelling_.first_year == 0) return !has_doubtful_year(date);
  date.year = full_year(date.year, spelling_.first_year);
  return date.is_valid();
}

std::optional<Cell> ValueParser::typed(const Cell& cell, Arena& arena) const {
  const auto spelled = [&](Kind kind, size_t room, auto write) {
    return cell.kind == kind ? cell : Cell{arena.write(room, write), kind};
  };
  if (Number value; type_ == KeyType::number && number(cell, value)) {
    return spelled(Kind::number, cell.text.size() + kNumberGrowth,
                   [&](char* to) { return write_number(to, value); });
  }
  if (DateTime value; type_ == KeyType::date && date(cell, value)) {
    return spelled(Kind::date, kLongestIso, [&](char* to) { return write_iso(to, value); });
  }
  if (Time value; type_ == KeyType::time && time(cell, value)) {
    return spelled(Kind::time, kLongestIso, [&](char* to) { return write_duration(to, value); });
  }
  return std::nullopt;
}

std::string ValueParser::doubt(const Cell& cell, std::string_view column) const {
  if (DateTime date; type_ == KeyType::date && spelling_.first_year == 0 &&
                     date_format_.has_short_year() && date_format_.parse(cell.text, date) &&
                     has_doubtful_year(date)) {
    return describe_year_doubt(column, trim(cell.text));
  }
  if (Number number; type_ == KeyType::number && spelling_.is_mark_assumed &&
                     cell.text.find(',') != cell.text.npos &&
                     parse_amount(cell.text, ',', number)) {
    return describe_mark_doubt(column, trim(cell.text));
  }
  return "";
}

std::string ValueParser::expectation() const {
  if (type_ == KeyType::date) return "a date like " + spelling_.date_format;
  if (type_ == KeyType::time) return "a time like 13:15";
  if (spelling_.unit.empty()) return fmt::format("a number like 1234{}5", spelling_.decimal_mark);
  return "a number like " + sample_number(spelling_.decimal_mark, spelling_.unit);
}

std::string describe_mark_doubt(std::string_view column, std::string_view example) {
  return fmt::format(
      "nothing in column {} tells whether {} has a decimal mark or a thousands separator. Say "
      "which with --decimal-mark . or --decimal-mark ,",
      shown(column), shown(example));
}

std::string describe_year_doubt(std::string_view column, std::string_view example) {
  return fmt::format(
      "nothing in column {} tells the century of {}. Say where its years start, as with "
      "--first-year 1930 or --first-year 1969.",
      shown(column), shown(example));
}

std::string sample_number(char decimal_mark, std::string_view unit) {
  const std::string_view number = decimal_mark == '.' ? "1234.5" : "1.234,5";
  if (unit.empty() || unit == kPercent) return fmt::format("{}{}", number, unit);
  return follows_number(unit, decimal_mark) ? fmt::format("{} {}", number, unit)
                                            : fmt::format("{}{}", unit, number);
}

void merge_type(Column& column, const Column& other) {
  merge_details(column.details, other.details);
  if (is_time(column.type) && column.type == other.type && column.zoned == other.zoned) {
    column.scale = std::max(column.scale, other.scale);
    return;
  }
  if (has_same_type(column, other) && column.is_unmeasured == other.is_unmeasured) return;
  // Its spellings stay, as they tell how to read the cells of a column that was declared.
  column.type = Type::unknown;
  column.precision = column.scale = 0;
  column.zoned = column.is_unmeasured = false;
  column.nesting = Nesting::unknown;
  column.fields.clear();
}

std::string type_name(const Column& column) {
  switch (column.type) {
    case Type::boolean:
      return "boolean";
    case Type::int32:
      return "int";
    case Type::int64:
      return "bigint";
    case Type::decimal:
      return fmt::format("decimal({},{})", column.precision, column.scale);
    case Type::floating:
      return "double";
    case Type::date:
      return "date";
    case Type::timestamp:
      return "timestamp";
    default:
      return "string";
  }
}

std::string format_name(const Column& column) {
  if (!is_date(column.type) && !is_number(column.type)) return "";
  if (column.spelling_varies) return std::string(kAnySpelling);
  if (is_date(column.type)) return column.date_format;
  const bool is_standard = column.decimal_mark == '.' && column.unit.empty();
  return is_standard ? "" : sample_number(column.decimal_mark, column.unit);
}

}  // namespace riffle
