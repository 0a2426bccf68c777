#include "formats/fixed/byte_classes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/fixed/byte_classes.cpp"
#include <hwy/foreach_target.h>

#include "simd/word-inl.h"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {

void classify_bytes(std::string_view text, fixed::ByteClasses& classes) {
  uint64_t* filled = classes.filled.words;
  uint64_t* non_digit = classes.non_digit.words;
  uint64_t* non_ascii = classes.non_ascii.words;
  uint64_t any_non_ascii = 0;
  for (size_t at = 0; at < text.size(); at += kWord) {
    const char* word = text.data() + at;
    *filled++ = ~(bits_equal(word, ' ') | bits_equal(word, '\t') | bits_equal(word, '\0'));
    *non_digit++ = bits_where(
        word, [](auto bytes) HWY_ATTR { return hn::Gt(hn::Sub(bytes, splat('0')), splat(9)); });
    uint64_t high =
        bits_where(word, [](auto bytes) HWY_ATTR { return hn::Gt(bytes, splat('\x7F')); });
    if (text.size() - at < kWord) high &= (uint64_t{1} << (text.size() - at)) - 1;
    *non_ascii++ = high;
    any_non_ascii |= high;
  }
  classes.is_all_ascii = any_non_ascii == 0;
}

}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {

HWY_EXPORT(classify_bytes);

void fixed::ByteClasses::classify(std::string_view text) {
  const size_t size = text.size() / 64 + 1;
  words.resize(3 * size);
  filled.words = words.data();
  non_digit.words = filled.words + size;
  non_ascii.words = non_digit.words + size;
  HWY_DYNAMIC_DISPATCH(classify_bytes)(text, *this);
}

}  // namespace riffle
#endif
