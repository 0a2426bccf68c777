#include "simd/marks.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/marks.cpp"
#include <hwy/foreach_target.h>

#include "simd/word-inl.h"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {

void mark_bytes(std::string_view text, ByteSet set, uint64_t* words) {
  const char lowest_plain = set.controls ? ' ' : '\0';
  const char high_bit = set.non_ascii ? '\x80' : '\0';
  for (size_t at = 0; at < text.size(); at += kWord) {
    // It finds the plain bytes, because g++ 12 miscompiles Or() of two masks for SVE.
    *words++ = ~bits_where(text.data() + at, [&](auto bytes) HWY_ATTR {
      auto plain = hn::AndNot(hn::Lt(bytes, splat(lowest_plain)),
                              hn::Eq(hn::And(bytes, splat(high_bit)), splat('\0')));
#pragma GCC unroll 4
      for (const char byte : set.bytes) plain = hn::AndNot(hn::Eq(bytes, splat(byte)), plain);
      return plain;
    });
  }
}

}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {

HWY_EXPORT(mark_bytes);

bool ByteSet::occurs_in(std::string_view text) const {
  return std::ranges::any_of(text, [&](char byte) {
    const auto code = static_cast<unsigned char>(byte);
    return (controls && code < 0x20) || (non_ascii && code >= 0x80) ||
           std::ranges::count(bytes, byte) > 0;
  });
}

Marks::Marks(std::string_view text, const ByteSet& set) : text_(text), set_(set) {
  words_.resize(text.size() / 64 + 1);
  HWY_DYNAMIC_DISPATCH(mark_bytes)(text, set, words_.data());
}

}  // namespace riffle
#endif
