#pragma once

#include <array>
#include <optional>
#include <vector>

#include "infer/joint_reading.h"
#include "table/parsers.h"
#include "util/padded.h"

namespace riffle {

// Bytes for any cell of a column, in one table or two, that are equal where the values are. Unlike
// a key that a user has named, no value is bad and no doubt stops the job: what cannot be read as a
// value counts as its text. Thread-safe.
class ValueKeys {
 public:
  // Completes the readings. Throws if one is in doubt, and text alone cannot settle equality.
  static std::vector<ValueKeys> of(std::span<JointReading> readings);

  // Whether the same cell has the same value in all sources.
  [[nodiscard]] bool is_spelled_alike() const { return is_spelled_alike_; }

  // True only for cells whose values are equal, and for most that have the same text.
  [[nodiscard]] bool are_plainly_equal(const Cell& a, const Cell& b) const {
    if (!is_spelled_alike_) return false;
    if (!equal_padded(a.text, b.text)) return has_iso_dates_ && differ_in_separator(a.text, b.text);
    return (a.kind == b.kind && a.quoted == b.quoted) ||
           (ignores_kinds_ && (a.text.empty() || a.text.front() != '\\'));
  }

  [[nodiscard]] const ValueParser& parser(size_t part, const Source& source) const {
    return parsers_[part].of(source);
  }
  void append(Cell cell, const ValueParser& parser, Bytes& out) const;

 private:
  ValueKeys(const JointReading& reading, bool is_mostly_text);

  // Whether they are one timestamp, with a T in one and a space in the other.
  static bool differ_in_separator(std::string_view a, std::string_view b);

  std::vector<Parsers> parsers_;  // for each part
  bool is_mostly_text_;           // so NA is a word
  bool has_booleans_ = false;     // a format has its own spelling of them
  bool has_json_ = false;         // and its own spacing of nested values
  bool is_spelled_alike_ = true;
  bool has_iso_dates_ = true;  // and no other, nor any null that might look like one
  bool ignores_kinds_ = true;  // a cell's text alone gives its value, unless that is \N
};

// Appends a key of all `columns` for each row. Each is read by `keys` as the numbered part.
void encode_values(const Batch& batch, std::span<const size_t> columns,
                   std::span<const ValueKeys> keys, size_t part, Records& out);

}  // namespace riffle
