#pragma once

#include <cstdint>
#include <memory>

#include "riffle/buffer.h"
#include "riffle/format/stream.h"
#include "riffle/options.h"

namespace riffle {

// An input as text. Offsets in it count from its first byte, a BOM included.
std::unique_ptr<Stream> open_text(Input& input, const InputOptions& options, Pass pass);

// Whether the text lies in a file as it is, so that any stretch of it can be read alone.
inline bool is_plain_file(Input& input, const InputOptions& options) {
  return open_text(input, options, Pass::preview)->extent().has_value();
}

// The start of a text input, from which its dialect is detected.
struct Head {
  static constexpr size_t kSize = size_t{1} << 20;

  Head(Input& input, const InputOptions& options, size_t size = kSize);
  Head(Head&&) = default;
  Head& operator=(Head&&) = default;
  ~Head();

  // Without the BOM. Unless `is_whole`, it may stop anywhere.
  [[nodiscard]] std::string_view text() const { return bytes.view().substr(bom_size); }

  Bytes bytes;
  size_t bom_size = 0;
  bool is_whole = false;
};

}  // namespace riffle
