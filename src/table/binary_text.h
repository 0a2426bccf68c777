#pragma once

#include <string_view>

#include "riffle/buffer.h"
#include "riffle/format/arena.h"

// How binary values are spelled where only text can go.

namespace riffle {

// The bytes themselves, if they are UTF-8 with no control characters but tabs and line ends.
// Otherwise their lower-case hexadecimal, in `arena`.
std::string_view as_plain_text(std::string_view bytes, Arena& arena);

// Appends a binary field of a nested value, as Nesting describes it.
void append_json_bytes(std::string_view bytes, Bytes& out);

// If a JSON string with no escapes is the hexadecimal of such a field, appends its bytes.
bool append_hex_bytes(std::string_view text, Bytes& out);

}  // namespace riffle
