#pragma once

#include <algorithm>
#include <cstring>
#include <string_view>

#include "riffle/buffer.h"

// As copy_padded(), for texts whose usual length is known. The end of its loop cannot be predicted.

namespace riffle {

// For a value.
[[gnu::always_inline]] inline char* copy_short(char* to, std::string_view text) {
  constexpr size_t kUsual = 32;
  std::memcpy(to, text.data(), kUsual);
  if (text.size() > kUsual) [[unlikely]] {
    copy_padded(to + kUsual, {text.data() + kUsual, text.size() - kUsual});
  }
  return to + text.size();
}

// For a record. Most are covered by their first bytes and their last, which may overlap.
[[gnu::always_inline]] inline char* copy_record(char* to, std::string_view text) {
  if (text.size() <= kPadding / 2 || text.size() > 2 * kPadding) return copy_padded(to, text);
  const size_t last = std::max(text.size(), kPadding) - kPadding;
  std::memcpy(to, text.data(), kPadding);
  std::memcpy(to + last, text.data() + last, kPadding);
  return to + text.size();
}

}  // namespace riffle
