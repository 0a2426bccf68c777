#pragma once

#include <string_view>

#include "riffle/format/batch.h"

// The quoting of one delimited field.

namespace riffle {

// Whether text[at] is an escape that takes the meaning from the byte after it.
inline bool is_escape(std::string_view text, size_t at, const Dialect& dialect) {
  if (!dialect.has_escape() || text[at] != dialect.escape || at + 1 == text.size()) return false;
  const char next = text[at + 1];
  return dialect.is_dump() || next == dialect.escape || next == dialect.delimiter.front() ||
         (next == dialect.quote && dialect.has_quote());
}

// The position of the quote that closes the one at `open`, or npos.
size_t find_closing_quote(std::string_view text, size_t open, const Dialect& dialect);

// A field's value, which is put in `scratch` if it is no part of the field as it stands. At most
// field.size() bytes are appended.
Cell unquote(std::string_view field, const Dialect& dialect, Bytes& scratch);

// Writes `value` in quotes and returns the end. `to` needs room for 2 * value.size() + 2 bytes.
char* write_quoted(char* to, std::string_view value, const Dialect& dialect);

// Appends a field of standard CSV, for small side files such as rejects.
void append_field(std::string_view value, Bytes& out);

}  // namespace riffle
