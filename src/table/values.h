#pragma once

#include <optional>
#include <span>
#include <string>

#include "riffle/format/batch.h"
#include "riffle/infer.h"
#include "riffle/schema.h"
#include "table/date_format.h"
#include "table/date_parts.h"
#include "table/number.h"
#include "table/plain_number.h"
#include "table/spelling.h"
#include "util/strings.h"

namespace riffle {

// Whether a cell is one of the further spellings of "no value" that --null names.
bool is_named_null(const Cell& cell, std::span<const std::string> nulls);

// For a column of text, where "" is a value. \N is none, unless it stood in quotes or in a
// workbook.
inline bool is_null(const Cell& cell, std::span<const std::string> nulls) {
  return cell.kind == Kind::null ||
         (cell.text == "\\N" && cell.kind == Kind::untyped && !cell.quoted && cell.style == 0) ||
         (!nulls.empty() && is_named_null(cell, nulls));
}

// One look at its first byte shows that nearly every value is neither null nor missing.
inline bool is_surely_present(std::string_view text, std::span<const std::string> nulls) {
  return !text.empty() && text[0] > ' ' && text[0] != '\\' && nulls.empty();
}

// For a column of any other type, where blanks mean no value too.
inline bool is_missing(const Cell& cell, std::span<const std::string> nulls) {
  if (is_surely_present(cell.text, nulls)) return false;
  const std::string_view text = trim(cell.text);
  return text.empty() || text == "\\N" || is_null(cell, nulls);
}

// Whether text is one of the words with which people leave a number or a date out.
bool is_marker_word(std::string_view text);
[[gnu::always_inline]] inline bool is_marker(std::string_view text) {
  if (text.empty() || is_digit(text.back())) return false;
  return (text.front() < '0' || ascii_lower(text.front()) == 'n') && is_marker_word(text);
}

// What makes a number a code: a plus, and zeros that stand before another digit. Empty for none.
inline std::string_view code_prefix(std::string_view text) {
  if (!text.empty() && text[0] > '0') return {};
  text = trim(text);
  size_t size = text.starts_with('+') || text.starts_with('-') ? 1 : 0;
  while (size + 1 < text.size() && text[size] == '0' && is_digit(text[size + 1])) ++size;
  return text.substr(0, size) == "-" ? std::string_view() : text.substr(0, size);
}

// What a text looks like by itself, in any of the spellings that are recognised unasked.
KeyType apparent_type(std::string_view text);

// Whether padded text is just true or false, in any case.
inline bool is_boolean(std::string_view text) {
  constexpr uint64_t kLowerCase = 0x2020202020;
  constexpr uint64_t kFalse = 0x65736C6166;
  constexpr uint64_t kTrue = 0x65757274;
  // Which of the two it is cannot be predicted, so there is no branch on it.
  const uint64_t is_long = text.size() - 4;
  const uint64_t word =
      (load_word(text.data()) | kLowerCase) & (is_long * 0xFF00000000 + 0xFFFFFFFF);
  return is_long <= 1 && word == kTrue + is_long * (kFalse - kTrue);
}

// Reads the cells of one source's column as values. Untyped cells are read in its spelling and
// typed ones in the standard spelling; keys, filters and typed outputs all go through here.
// Thread-safe.
class ValueParser {
 public:
  // `nulls` must outlive the parser.
  ValueParser(KeyType type, Spelling spelling, std::span<const std::string> nulls);
  ValueParser(const Column& column, std::span<const std::string> nulls)
      : ValueParser(key_type_of(column.type), spelling_of(column), nulls) {}

  [[nodiscard]] KeyType type() const { return type_; }
  [[nodiscard]] const Spelling& spelling() const { return spelling_; }
  [[nodiscard]] std::span<const std::string> nulls() const { return nulls_; }

  [[nodiscard]] bool is_null(const Cell& cell) const { return riffle::is_null(cell, nulls_); }
  // Among numbers, dates and times, that includes markers such as NA.
  [[nodiscard]] bool is_missing(const Cell& cell) const {
    return riffle::is_missing(cell, nulls_) || (type_ != KeyType::text && is_marker(cell.text));
  }

  // How cells of a kind are spelled.
  [[nodiscard]] char decimal_mark(Kind kind) const {
    return kind == Kind::number ? '.' : spelling_.decimal_mark;
  }
  [[nodiscard]] const DateFormat& date_format(Kind kind) const {
    return kind == Kind::date ? *iso_ : date_format_;
  }

  [[gnu::always_inline]] bool number(const Cell& cell, Number& out) const {
    if (cell.text.empty()) return false;
    const char mark = decimal_mark(cell.kind);
    const PlainNumber plain(cell.text.data(), mark);
    if (plain.size != cell.text.size()) [[unlikely]] {
      return any_number(cell.text, mark, out);
    }
    const char* text = cell.text.data();
    out = {.whole = {text + plain.sign, plain.whole},
           .fraction = {text + plain.size - plain.fraction, plain.fraction},
           .negative = plain.sign != 0};
    return true;
  }

  // An ISO date is read in any spelling.
  bool date(const Cell& cell, DateTime& out) const {
    const DateFormat& format = date_format(cell.kind);
    if (!format.parse(cell.text, out)) [[unlikely]] {
      return iso_->parse(cell.text, out);
    }
    return (format.has_year() && !out.has_short_year) || settle_year(out);
  }

  static bool time(const Cell& cell, Time& out) { return parse_time(cell.text, out); }

  // The cell in the standard spelling of the parser's type, if it holds such a value.
  [[nodiscard]] std::optional<Cell> typed(const Cell& cell, Arena& arena) const;

  // For a cell that could not be read. If that is because it can be read in two ways: why, and the
  // option that settles it. Otherwise empty.
  [[nodiscard]] std::string doubt(const Cell& cell, std::string_view column) const;
  // For messages, such as "a number like 1234,5".
  [[nodiscard]] std::string expectation() const;

  static std::optional<bool> boolean(const Cell& cell) {
    const std::string_view text = trim(cell.text);
    if (text.empty() || !is_boolean(text)) return std::nullopt;
    return text.size() == 4;
  }

 private:
  bool any_number(std::string_view text, char mark, Number& out) const;
  bool settle_year(DateTime& date) const;

  KeyType type_;
  Spelling spelling_;
  std::span<const std::string> nulls_;
  const DateFormat* iso_ = &DateFormat::iso();
  DateFormat date_format_;
};

// Whether a two-digit year is as likely to be of a birth as of a bond's end: 40 to 68.
inline bool has_doubtful_year(const DateTime& date) {
  constexpr int kFirstDoubtful = 2040;
  return date.has_short_year && date.year >= kFirstDoubtful;
}

// Each says that a value can be read in two ways, and names the option that settles it.
std::string describe_mark_doubt(std::string_view column, std::string_view example);
std::string describe_year_doubt(std::string_view column, std::string_view example);

// A number that shows a spelling, such as $1234.5 or 1.234,5 €.
std::string sample_number(char decimal_mark, std::string_view unit);

// The format in a schema file of a column that each input spells in its own way.
inline constexpr std::string_view kAnySpelling = "auto";

// Whether nothing of a column's type is left to infer.
inline bool is_settled(const Column& column) {
  return column.type != Type::unknown && !column.is_unmeasured;
}

// For a column that holds the values of both: it keeps its type only if the other has the same.
void merge_type(Column& column, const Column& other);

}  // namespace riffle
