#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace riffle {

inline constexpr std::array<int64_t, 19> kPowersOfTen = [] {
  std::array<int64_t, 19> powers = {1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

constexpr int64_t power_of_ten(int exponent) { return kPowersOfTen[static_cast<size_t>(exponent)]; }

}  // namespace riffle
