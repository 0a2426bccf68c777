#pragma once

#include <cstring>
#include <string_view>

#include "riffle/buffer.h"

namespace riffle {

// As copy_padded(), with no loop to set up for a text of usual length.
[[gnu::always_inline]] inline char* copy_short(char* to, std::string_view text) {
  constexpr size_t kUsual = 32;
  std::memcpy(to, text.data(), kUsual);
  if (text.size() > kUsual) [[unlikely]] {
    copy_padded(to + kUsual, {text.data() + kUsual, text.size() - kUsual});
  }
  return to + text.size();
}

}  // namespace riffle
