#pragma once

#include <cstdint>
#include <optional>

#include "riffle/buffer.h"
#include "table/number.h"
#include "util/int128.h"

namespace riffle {

// An exact number of up to 38 digits, which remembers how many of them are decimals. Operations
// whose result would need more give nothing.
struct Decimal {
  static constexpr int kMostDigits = 38;
  // The most that write() writes.
  static constexpr size_t kLongest = kMostDigits + 3;

  static std::optional<Decimal> of(const Number& number);

  [[nodiscard]] bool is_zero() const { return units == 0; }
  [[nodiscard]] bool is_negative() const { return units < 0; }
  // Whether sums and products of two such cannot overflow.
  [[nodiscard]] bool is_small() const { return units == static_cast<int64_t>(units); }

  // Empty unless it is whole and fits.
  [[nodiscard]] std::optional<int64_t> to_integer() const;

  // Writes -1234.50 and returns the end.
  char* write(char* to) const;

  // As a few bytes, for temporary storage.
  void pack(Bytes& out) const;
  static Decimal take(const char*& packed);

  Int128 units = 0;
  int scale = 0;  // the value is `units` over ten to this power
};

inline Decimal operator-(Decimal value) { return {-value.units, value.scale}; }

// These have the decimals of the operand with the most.
std::optional<Decimal> add_any(const Decimal& a, const Decimal& b);
inline std::optional<Decimal> add(const Decimal& a, const Decimal& b) {
  if (a.scale == b.scale && a.is_small() && b.is_small()) [[likely]] {
    return Decimal{a.units + b.units, a.scale};
  }
  return add_any(a, b);
}
// It has the sign of `a`. `b` must not be zero.
std::optional<Decimal> remainder(const Decimal& a, const Decimal& b);

// It has the decimals of both operands.
std::optional<Decimal> multiply_any(const Decimal& a, const Decimal& b);
inline std::optional<Decimal> multiply(const Decimal& a, const Decimal& b) {
  if (a.is_small() && b.is_small() && a.scale + b.scale <= Decimal::kMostDigits) [[likely]] {
    return Decimal{Int128{static_cast<int64_t>(a.units)} * static_cast<int64_t>(b.units),
                   a.scale + b.scale};
  }
  return multiply_any(a, b);
}

// Rounds half away from zero at 12 decimals, and drops trailing zeros. `b` must not be zero.
std::optional<Decimal> divide(const Decimal& a, const Decimal& b);

// Half away from zero. With negative `decimals`, it rounds to tens, hundreds and so on.
std::optional<Decimal> round(const Decimal& value, int64_t decimals);

// A sum that comes out the same, and overflows or not, in whatever order its terms are added.
class Total {
 public:
  void add(const Decimal& term) { accumulate(term.is_negative() ? negative_ : positive_, term); }
  void add(const Total& other);

  [[nodiscard]] std::optional<Decimal> value() const;

  void pack(Bytes& out) const;
  static Total take(const char*& packed);

 private:
  void accumulate(Int128& part, const Decimal& term) {
    if (term.scale == scale_ && term.is_small() && part >> 100 == (part >> 127)) [[likely]] {
      part += term.units;
    } else if (positive_ == 0 && negative_ == 0 && term.scale >= scale_) {
      part = term.units;
      scale_ = term.scale;
    } else {
      accumulate_any(part, term);
    }
  }
  void accumulate_any(Int128& part, const Decimal& term);

  // Apart, each only ever grows.
  Int128 positive_ = 0;
  Int128 negative_ = 0;
  int scale_ = 0;
  bool has_overflowed_ = false;
};

}  // namespace riffle
