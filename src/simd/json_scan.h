#pragma once

#include <cstdint>
#include <string_view>

#include "riffle/buffer.h"

// The structure of JSON text, found 64 bytes at a time. Texts are padded.

namespace riffle {

// Sets `stops` to the offsets of all quotes, backslashes and control characters, which are the
// bytes that can end a stretch of a string, and then the size of the text.
void find_string_stops(std::string_view text, Buffer<uint32_t>& stops);

// Finds where the elements of one array end, in text that may come in pieces. It starts just after
// the opening bracket, and looks only at strings, brackets and commas.
struct ArrayScanner {
  struct Comma {
    uint32_t offset;
    uint32_t lines;  // the line feeds before it
  };

  // Scans `text` from the offset `from`. Returns the offset of the bracket that closes the array,
  // or the size of the text.
  size_t scan(std::string_view text, size_t from);

  Buffer<Comma> commas;  // between the elements
  uint64_t lines = 0;    // all line feeds so far
  int64_t depth = 0;
  bool is_in_string = false;
  bool is_escaped = false;  // the next byte follows a backslash
};

}  // namespace riffle
