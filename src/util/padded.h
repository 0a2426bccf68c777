#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "riffle/buffer.h"
#include "util/words.h"

// Searching and comparing text that may be read past its end, as that in a Buffer may. Most values
// are short and of no predictable length, so these beat the standard library by having fewer
// branches.

namespace riffle {

// The place of the first such byte, or else the size.
inline size_t find_padded(std::string_view text, char byte) {
  for (size_t at = 0; at < text.size(); at += 2 * sizeof(uint64_t)) {
    const uint64_t first = bytes_equal(load_word(text.data() + at), byte);
    const uint64_t second = bytes_equal(load_word(text.data() + at + sizeof(uint64_t)), byte);
    if ((first | second) == 0) continue;
    const int bit = std::countr_zero(first != 0 ? first : second) + (first != 0 ? 0 : 64);
    return std::min(at + static_cast<size_t>(bit) / 8, text.size());
  }
  return text.size();
}

// The length of the start that two texts share, given that it is at least `from`.
inline size_t shared_length(std::string_view a, std::string_view b, size_t from = 0) {
  const size_t most = std::min(a.size(), b.size());
  for (size_t at = from; at < most; at += sizeof(uint64_t)) {
    const uint64_t differences = load_word(a.data() + at) ^ load_word(b.data() + at);
    if (differences != 0) {
      return std::min(most, at + static_cast<size_t>(std::countr_zero(differences)) / 8);
    }
  }
  return most;
}

// As a.compare(b).
inline int compare_padded(std::string_view a, std::string_view b, size_t from = 0) {
  const size_t at = shared_length(a, b, from);
  if (at == a.size() || at == b.size()) return (at < a.size() ? 1 : 0) - (at < b.size() ? 1 : 0);
  return static_cast<unsigned char>(a[at]) - static_cast<unsigned char>(b[at]);
}

// The first eight bytes as a number that compares as they do, with zeros past the text's end.
inline uint64_t leading_word(std::string_view text) {
  const size_t half_unused = 4 * (sizeof(uint64_t) - std::min(text.size(), sizeof(uint64_t)));
  return __builtin_bswap64(load_word(text.data())) & ~uint64_t{0} << half_unused << half_unused;
}

// As a < b.
inline bool is_less_padded(std::string_view a, std::string_view b) {
  const size_t most = std::min(a.size(), b.size());
  size_t at = 0;
  while (at + sizeof(uint64_t) < most && load_word(a.data() + at) == load_word(b.data() + at)) {
    at += sizeof(uint64_t);
  }
  const uint64_t first = leading_word({a.data() + at, most - at});
  const uint64_t second = leading_word({b.data() + at, most - at});
  return first != second ? first < second : a.size() < b.size();
}

// Padded text that can be copied.
class PaddedString {
 public:
  PaddedString() { assign({}); }
  void assign(std::string_view text) { bytes_.assign(text).append(kPadding, '\0'); }
  [[nodiscard]] std::string_view view() const { return {bytes_.data(), bytes_.size() - kPadding}; }

 private:
  std::string bytes_;
};

// The first 32 bytes of a text, with zeros past its end.
struct TextStart {
  static constexpr size_t kSize = 32;
  using Half = uint64_t __attribute__((vector_size(kSize / 2)));

  TextStart() = default;
  explicit TextStart(std::string_view text) {
    static constexpr auto kOnesThenZeros = [] {
      std::array<unsigned char, 2 * kSize> bytes{};
      std::fill_n(bytes.begin(), kSize, 0xFF);
      return bytes;
    }();
    const unsigned char* const mask = &kOnesThenZeros[kSize - std::min(text.size(), kSize)];
    halves[0] = load(text.data()) & load(mask);
    halves[1] = load(text.data() + sizeof(Half)) & load(mask + sizeof(Half));
  }

  bool operator==(const TextStart& other) const {
    const Half differences = (halves[0] ^ other.halves[0]) | (halves[1] ^ other.halves[1]);
    return (differences[0] | differences[1]) == 0;
  }

  // Sets each bit in which the two differ.
  void add_differences(const TextStart& a, const TextStart& b) {
    halves[0] |= a.halves[0] ^ b.halves[0];
    halves[1] |= a.halves[1] ^ b.halves[1];
  }

  static Half load(const void* bytes) {
    Half half;
    std::memcpy(&half, bytes, sizeof half);
    return half;
  }

  Half halves[2] = {};
};

[[gnu::always_inline]] inline bool equal_padded(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  if (a.size() > TextStart::kSize) return std::memcmp(a.data(), b.data(), a.size()) == 0;
  return TextStart(a) == TextStart({b.data(), a.size()});
}

}  // namespace riffle
