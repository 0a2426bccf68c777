#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "formats/fixed/byte_classes.h"
#include "formats/fixed/layout.h"
#include "riffle/options.h"
#include "schema/value_check.h"
#include "table/plain_day.h"

namespace riffle::fixed {

// Checks one field's values and writes them as cells. Thread-safe.
class FieldReader {
 public:
  // The arguments outlive the reader.
  FieldReader(const Field& field, const InputOptions& options, Context& context);

  [[nodiscard]] bool is_text() const { return method_ == Method::text; }
  [[nodiscard]] Kind kind() const { return kind_; }

  // The most that a cell can be longer than its value.
  [[nodiscard]] size_t growth() const;

  // Whether a trimmed value is good, and is its cell's text. It is not empty, and lies at `offset`
  // in the classified text.
  [[nodiscard, gnu::always_inline]] bool is_own_cell(std::string_view value, uint32_t offset,
                                                     const ByteClasses& classes) const {
    if (method_ == Method::numeric) return is_plain_number(value, offset, classes);
    if (method_ == Method::iso_date) return is_plain_day(value) || is_iso_date(value);
    return method_ == Method::text;
  }

  // Writes the cell for such a value, whatever it is. Returns its end, or null if it is bad.
  [[gnu::always_inline]] char* write(char* to, std::string_view value, uint32_t offset,
                                     const ByteClasses& classes, Kind& kind) const {
    kind = kind_;
    return is_own_cell(value, offset, classes) ? copy_padded(to, value)
                                               : write_checked(to, value, kind);
  }

  // The same for a padded value that lies anywhere, and is not an ISO date in a field of those.
  char* write_checked(char* to, std::string_view value, Kind& kind) const;

  // Why a value is bad, and the remedy.
  [[nodiscard]] std::string complaint(std::string_view value) const;

 private:
  enum class Method : uint8_t { text, numeric, iso_date, other };

  [[nodiscard, gnu::noinline]] bool is_iso_date(std::string_view value) const {
    DateTime date;
    return value.size() == DateFormat::kFixedLength && iso_.parse(value, date) && !date.has_time;
  }

  // Digits, with at most a sign before them and a decimal mark among them.
  [[nodiscard, gnu::always_inline]] bool is_plain_number(std::string_view value, uint32_t offset,
                                                         const ByteClasses& classes) const {
    const auto size = static_cast<uint32_t>(value.size());
    if (size > BitPlane::kReach) return false;
    const uint64_t others = classes.non_digit.bits(offset, size);
    if (others == 0) return true;
    const uint64_t marks = others & ~static_cast<uint64_t>(value[0] == '-' || value[0] == '+');
    const bool is_mark =
        value.data()[std::countr_zero(marks | uint64_t{1} << size)] == decimal_mark_;
    return (others >> (size - 1) | (marks & (marks - 1))) == 0 && (marks == 0 || is_mark);
  }

  char* write_date(char* to, std::string_view value) const;
  char* write_number(char* to, std::string_view value) const;

  const Field& field_;
  Context& context_;
  const DateFormat& iso_ = DateFormat::iso();
  ValueCheck check_;
  Method method_ = Method::other;
  Kind kind_ = Kind::untyped;
  char decimal_mark_;
};

// Whether a number is spelled in a way that the field allows.
bool allows_spelling(const Field& field, const Number& number);

}  // namespace riffle::fixed
