#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "riffle/buffer.h"

namespace riffle::fixed {

// One bit for each byte of a text. A loop can keep it in a register while it writes bytes.
class BitPlane {
 public:
  static constexpr uint32_t kReach = 56;  // the bits that one unaligned load is sure to cover

  // The bits of `count` bytes, at most kReach, from `at`.
  [[nodiscard]] uint64_t bits(uint32_t at, uint32_t count) const {
    uint64_t word = 0;
    std::memcpy(&word, reinterpret_cast<const char*>(words) + at / 8, sizeof word);
    return word >> at % 8 & ((uint64_t{1} << count) - 1);
  }

  // The first set bit from `begin` up to `end`, or `end`.
  [[nodiscard]] uint32_t first(uint32_t begin, uint32_t end) const {
    for (; end - begin > kReach; begin += kReach) {
      if (const uint64_t found = bits(begin, kReach)) return begin + std::countr_zero(found);
    }
    return begin + std::countr_zero(bits(begin, end - begin) | uint64_t{1} << (end - begin));
  }

  // Just past the last set bit from `begin` up to `end`, or `begin`.
  [[nodiscard]] uint32_t past_last(uint32_t begin, uint32_t end) const {
    for (; end - begin > kReach; end -= kReach) {
      if (const uint64_t found = bits(end - kReach, kReach)) return end - kReach + width_of(found);
    }
    return begin + width_of(bits(begin, end - begin));
  }

  struct Stretch {
    uint32_t begin;
    uint32_t size;
  };

  // From the first to the last set bit of `count` from `at`.
  [[nodiscard, gnu::always_inline]] Stretch trimmed(uint32_t at, uint32_t count) const {
    if (count > kReach) [[unlikely]] {
      const uint32_t begin = first(at, at + count);
      return {begin, past_last(begin, at + count) - begin};
    }
    const uint64_t set = bits(at, count);
    const auto skipped = static_cast<uint32_t>(std::countr_zero(set | uint64_t{1} << count));
    return {at + skipped, width_of(set >> skipped)};
  }

  uint64_t* words = nullptr;

 private:
  // std::bit_width, with no branch for zero.
  static uint32_t width_of(uint64_t bits) { return 63 - std::countl_zero(bits << 1 | 1); }
};

// A block's bytes, classified with SIMD, so that trimming a field or checking its digits takes a
// few instructions and no loop.
struct ByteClasses {
  // `text` lies in a Buffer.
  void classify(std::string_view text);

  BitPlane filled;  // not a space, a tab or a NUL
  BitPlane non_digit;
  BitPlane non_ascii;
  bool is_all_ascii = true;
  Buffer<uint64_t> words;  // of all three
};

}  // namespace riffle::fixed
