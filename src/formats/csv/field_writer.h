#pragma once

#include <string>
#include <string_view>

#include "riffle/format/batch.h"
#include "riffle/options.h"
#include "simd/marks.h"

namespace riffle::csv {

// Writes values as fields of one dialect. Thread-safe.
class FieldWriter {
 public:
  // With `keeps_quotes`, a value that was read in quotes is written in them.
  FieldWriter(const Dialect& dialect, const OutputOptions& options, size_t width,
              bool keeps_quotes);

  // The bytes that may put a value in quotes.
  [[nodiscard]] const ByteSet& special() const { return special_; }

  // Whether a value that is not empty and has no special byte is its own field, if it was read in
  // quotes or if it was not.
  [[nodiscard]] bool copies(bool quoted) const {
    return !examines_all_ && !(keeps_quotes_ && quoted);
  }

  static size_t room_for(std::string_view value) { return 2 * value.size() + kMostAdded; }

  // Returns the field's end, or null if the value needs quotes and the dialect has none.
  char* write(char* to, const Cell& cell, bool has_special) const;

 private:
  static constexpr size_t kMostAdded = 3;  // two quotes and an apostrophe

  [[nodiscard]] bool needs_quotes(const Cell& cell) const;
  // A value may hold the first byte of a long delimiter, and still be its own field.
  [[nodiscard]] bool breaks_long_delimited(std::string_view text) const;

  Dialect dialect_;
  ByteSet special_;
  bool quotes_all_;
  bool escapes_formulas_;
  bool keeps_quotes_;
  bool is_only_column_;
  bool examines_all_;
};

// Why write() returned null.
std::string unquotable(const Cell& cell);

}  // namespace riffle::csv
