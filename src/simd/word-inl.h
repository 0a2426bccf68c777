// Turns 64 bytes into a word with one bit for each. Compiled once for every SIMD target, so it has
// Highway's toggling guard, and is included after <hwy/foreach_target.h>.

#if defined(RIFFLE_SIMD_WORD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RIFFLE_SIMD_WORD_INL_H
#undef RIFFLE_SIMD_WORD_INL_H
#else
#define RIFFLE_SIMD_WORD_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr size_t kWord = 64;
using ByteLanes = hn::CappedTag<uint8_t, kWord>;

// Bit i is set where `test`, which maps a vector of bytes to a mask, holds for bytes[i].
template <class Test>
HWY_INLINE uint64_t bits_where(const char* bytes, Test test) {
  const ByteLanes lanes;
  uint64_t bits = 0;
  for (size_t i = 0; i < kWord; i += hn::Lanes(lanes)) {
    uint64_t part = 0;
    const auto mask = test(hn::LoadU(lanes, reinterpret_cast<const uint8_t*>(bytes) + i));
    hn::StoreMaskBits(lanes, mask, reinterpret_cast<uint8_t*>(&part));
    bits |= part << i;
  }
  return bits;
}

HWY_INLINE auto splat(char byte) { return hn::Set(ByteLanes(), static_cast<uint8_t>(byte)); }

HWY_INLINE uint64_t bits_equal(const char* bytes, char wanted) {
  return bits_where(bytes,
                    [wanted](auto vector) HWY_ATTR { return hn::Eq(vector, splat(wanted)); });
}

// Bit i is the parity of bits 0 to i.
HWY_INLINE uint64_t prefix_xor(uint64_t bits) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  const hn::Full128<uint64_t> lanes;
  return hn::GetLane(hn::CLMulLower(hn::Set(lanes, bits), hn::Set(lanes, ~uint64_t{0})));
#else
  bits ^= bits << 1;
  bits ^= bits << 2;
  bits ^= bits << 4;
  bits ^= bits << 8;
  bits ^= bits << 16;
  return bits ^ bits << 32;
#endif
}

// The bits below the lowest set one; all of them if none is set.
HWY_INLINE uint64_t below_lowest(uint64_t bits) { return ~bits & (bits - 1); }

HWY_INLINE uint32_t count_bits(uint64_t bits) {
  return static_cast<uint32_t>(__builtin_popcountll(bits));
}

// Any number if no bit is set. Writing that as a condition would have GCC add branches.
HWY_INLINE uint32_t lowest_bit(uint64_t bits) {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2
  return static_cast<uint32_t>(_tzcnt_u64(bits));
#else
  return static_cast<uint32_t>(__builtin_ctzll(bits | uint64_t{1} << 63));
#endif
}

// Writes base + i for each set bit i, and returns the end. `out` needs room for kWord values.
// Writing a few too many costs less than a branch that cannot be predicted, so it writes at least
// as many as a word usually has.
template <int kUsual = 8>
HWY_INLINE uint32_t* write_positions(uint64_t bits, uint32_t base, uint32_t* out) {
  uint32_t* const end = out + count_bits(bits);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
  if constexpr (kUsual > 2) {
    const hn::ScalableTag<uint32_t> wide;
    const ByteLanes narrow;
    const auto mask = hn::LoadMaskBits(narrow, reinterpret_cast<const uint8_t*>(&bits));
    auto positions = hn::Compress(hn::Iota(narrow, 0), mask);
    while (true) {
      const auto first = hn::PromoteTo(wide, hn::LowerHalf(hn::LowerHalf(positions)));
      hn::StoreU(hn::Add(first, hn::Set(wide, base)), wide, out);
      out += hn::Lanes(wide);
      if (out >= end) [[likely]] {
        return end;
      }
      positions = hn::SlideDownBlocks<1>(narrow, positions);
    }
  }
#endif
  do {
    HWY_UNROLL(8)
    for (int i = 0; i < kUsual; ++i, bits &= bits - 1) *out++ = base + lowest_bit(bits);
  } while (bits != 0);
  return end;
}

}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
