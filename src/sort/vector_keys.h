#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "sort/key_bytes.h"
#include "table/stored_values.h"
#include "table/values.h"
#include "table/vectors.h"

// The keys of a vector's numbers: the same bytes as write_value_key() makes of their cells.

namespace riffle {

// A column's vector, if the parser would read its cells as just the numbers or dates that it holds.
std::optional<VectorColumn> stored_values(const Batch& batch, size_t column,
                                          const ValueParser& parser);

// Gives such a vector's numbers as doubles, right to about 15 digits. Dates are in seconds.
class Estimator {
 public:
  explicit Estimator(const Vector::Type& type)
      : is_floating_(type.form == Vector::Form::floating),
        unit_(type.form == Vector::Form::date ? DateTime::kSecondsInDay
                                              : std::pow(10.0, -type.scale)) {}

  double operator()(int64_t number) const {
    return is_floating_ ? std::bit_cast<double>(number) : static_cast<double>(number) * unit_;
  }

 private:
  bool is_floating_;
  double unit_;
};

// `units` times ten to the -`scale`, as if it had been read in base 16, with leading zeros.
[[gnu::always_inline]] inline ShortNumbers::Number in_base_sixteen(int64_t units, int scale) {
  constexpr uint64_t kQuad = 10'000;
  constexpr int kDigits = kDigitsInKeyWord;
  const uint64_t size = magnitude_of(units);
  if (std::cmp_greater_equal(size, power_of_ten(kDigits)) || scale >= kDigits) return {};
  const auto halves = [](uint64_t eight) { return eight % kQuad | eight / kQuad << 16; };
  using Words = uint64_t __attribute__((vector_size(16)));
  using Quads = uint16_t __attribute__((vector_size(16)));
  auto quads = std::bit_cast<Quads>(
      Words{halves(size % (kQuad * kQuad)) | halves(size / (kQuad * kQuad)) << 32, 0});
  // Each ten of a place counts 16, so it gains 6 in that place.
  quads += quads / 10 * 0x6 + quads / 100 * 0x60 + quads / 1000 * 0x600;
  return {.digits = std::bit_cast<Words>(quads)[0],
          .whole = static_cast<uint32_t>(kDigits - scale),
          .scale = static_cast<uint32_t>(scale),
          .is_negative = units < 0};
}

// A magnitude of nine bytes, and 19 digits in ten.
inline constexpr size_t kLongestStoredKey = 19;

// For such a vector. It may change padding after the key, and returns null for NaN.
char* write_stored_key(char* to, const Vector::Type& type, int64_t number);

}  // namespace riffle
