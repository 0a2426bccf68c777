#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "riffle/buffer.h"

namespace riffle {

// Reads many numbers at once with SIMD. It takes those that are spelled like 12 or -0.50, in up to
// 16 bytes and with up to 7 decimals, as nearly all are. Any other text is left to the caller.
class ShortNumbers {
 public:
  static constexpr size_t kMostDecimals = 7;

  // How the digits are put together. In base 16 each takes half a byte.
  enum class Base { ten, sixteen };

  struct Number {
    // In base ten, without the decimal mark.
    [[nodiscard]] int64_t units() const {
      return is_negative ? -static_cast<int64_t>(digits) : static_cast<int64_t>(digits);
    }

    uint64_t digits;
    uint32_t whole;  // how many stand before the mark; 0 if the text is no short number
    uint32_t scale;  // and after it
    bool is_negative;
  };

  // The texts are padded.
  void read(std::span<const std::string_view> texts, char decimal_mark, Base base = Base::ten);

  Number operator[](size_t index) const {
    const uint64_t form = forms_[index];
    return {digits_[index], static_cast<uint8_t>(form), static_cast<uint8_t>(form >> 8),
            form >> 16 != 0};
  }

 private:
  Buffer<uint64_t> digits_;
  Buffer<uint64_t> forms_;  // a byte each for `whole`, `scale` and the sign
  Buffer<uint64_t> sizes_;
};

}  // namespace riffle
