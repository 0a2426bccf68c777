#pragma once

#include <cstdint>
#include <string_view>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "util/padded.h"

namespace riffle {

[[gnu::noinline]] inline uint64_t hash_bytes(std::string_view bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

// The same for padded text, with another result. Short texts of all lengths take one path.
[[gnu::flatten, gnu::always_inline]] inline uint64_t hash_padded(std::string_view text) {
  if (text.size() > TextStart::kSize) return hash_bytes(text);
  const TextStart start(text);
  return XXH3_64bits_withSeed(start.halves, TextStart::kSize, text.size());
}

}  // namespace riffle
