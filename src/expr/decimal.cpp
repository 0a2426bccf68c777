#include "expr/decimal.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>

#include "table/stored_values.h"
#include "util/strings.h"
#include "util/varint.h"

namespace riffle {
namespace {

constexpr auto kPowers = [] {
  std::array<Int128, Decimal::kMostDigits + 1> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();
constexpr Int128 kLimit = kPowers.back();
constexpr int kQuotientDecimals = 12;

Int128 magnitude(Int128 units) { return units < 0 ? -units : units; }

std::optional<Decimal> checked(Int128 units, int scale) {
  if (units >= kLimit || units <= -kLimit) return std::nullopt;
  return Decimal{units, scale};
}

// The same value with more decimals.
std::optional<Decimal> rescaled(Decimal value, int64_t scale) {
  if (value.is_zero() || scale == value.scale) return Decimal{value.units, static_cast<int>(scale)};
  const int64_t shift = scale - value.scale;
  if (shift > Decimal::kMostDigits ||
      magnitude(value.units) >= kPowers[Decimal::kMostDigits - shift]) {
    return std::nullopt;
  }
  return Decimal{value.units * kPowers[shift], static_cast<int>(scale)};
}

// Dividing in 64 bits is many times faster.
std::pair<Int128, Int128> divided(Int128 dividend, Int128 divisor) {
  if ((dividend | divisor) >> 64 != 0) return {dividend / divisor, dividend % divisor};
  const auto a = static_cast<uint64_t>(dividend);
  const auto b = static_cast<uint64_t>(divisor);
  return {a / b, a % b};
}

Decimal without_trailing_zeros(Decimal value) {
  Int128 units = magnitude(value.units);
  for (; value.scale > 0; --value.scale) {
    const auto [tens, last] = divided(units, 10);
    if (last != 0) break;
    units = tens;
  }
  return {value.is_negative() ? -units : units, value.scale};
}

// The next digit of a long division. Ten times the remainder might not fit, so it is added up.
int next_digit(Int128& remainder, Int128 divisor) {
  int digit = 0;
  Uint128 sum = 0;
  for (int i = 0; i < 10; ++i) {
    sum += static_cast<Uint128>(remainder);
    if (sum < static_cast<Uint128>(divisor)) continue;
    sum -= static_cast<Uint128>(divisor);
    ++digit;
  }
  remainder = static_cast<Int128>(sum);
  return digit;
}

// The magnitude of a / b at kQuotientDecimals, or at fewer if it is exact there and too long else.
std::optional<Decimal> quotient(const Decimal& a, const Decimal& b) {
  const int shift = kQuotientDecimals + b.scale - a.scale;
  if (shift < 0) {
    const Decimal cut{divided(a.units, b.units).first, a.scale - b.scale};
    return round(cut, kQuotientDecimals);
  }
  const std::optional<Decimal> scaled = rescaled(a, a.scale + shift);
  auto [units, rest] = divided(scaled ? scaled->units : a.units, b.units);
  int scale = scaled ? kQuotientDecimals : a.scale - b.scale;
  for (; scale < 0 || (scale < kQuotientDecimals && rest != 0); ++scale) {
    if (units >= kLimit / 10) return std::nullopt;
    units = units * 10 + next_digit(rest, b.units);
  }
  return checked(units + (rest >= b.units - rest ? 1 : 0), scale);
}

}  // namespace

std::optional<Decimal> Decimal::of(const Number& number) {
  constexpr size_t kDigitsInWord = 18;
  if (number.kind != Number::Class::finite) return std::nullopt;
  Decimal value;
  if (!number.grouped && number.whole.size() + number.fraction.size() <= kDigitsInWord) {
    int64_t units = 0;
    for (const char digit : number.whole) units = units * 10 + (digit - '0');
    for (const char digit : number.fraction) units = units * 10 + (digit - '0');
    value.units = units;
  } else {
    for (const std::string_view part : {number.whole, number.fraction}) {
      for (const char digit : part) {
        if (!is_digit(digit)) continue;
        if (value.units >= kLimit / 10) return std::nullopt;
        value.units = value.units * 10 + (digit - '0');
      }
    }
  }
  if (number.negative) value = -value;

  const int64_t scale = std::ssize(number.fraction) - number.exponent;
  if (scale > kMostDigits || scale < -kMostDigits) return std::nullopt;
  value.scale = static_cast<int>(scale);
  return scale >= 0 ? value : rescaled(value, 0);
}

std::optional<int64_t> Decimal::to_integer() const {
  const Decimal whole = without_trailing_zeros(*this);
  if (whole.scale > 0 || !whole.is_small()) return std::nullopt;
  return static_cast<int64_t>(whole.units);
}

char* Decimal::write(char* to) const {
  constexpr int kDigitsInWord = 19;
  if (is_small() && scale < kDigitsInWord) [[likely]] {
    return spell_decimal(to, static_cast<int64_t>(units), scale);
  }
  if (is_negative()) *to++ = '-';
  // The digits, with enough zeros before them.
  std::array<char, 2 * kLongest> digits{};
  digits.fill('0');
  char* const first = digits.data() + kLongest;
  char* end = nullptr;
  if (const Int128 all = magnitude(units); all >> 64 == 0) {
    end = std::to_chars(first, digits.end(), static_cast<uint64_t>(all)).ptr;
  } else {
    const auto [high, low] = divided(all, kPowers[kDigitsInWord]);
    end = std::to_chars(first, digits.end(), static_cast<uint64_t>(high)).ptr + kDigitsInWord;
    char* at = end;
    for (auto rest = static_cast<uint64_t>(low); rest > 0; rest /= 10) {
      *--at = static_cast<char>('0' + rest % 10);
    }
  }
  char* const point = end - scale;
  to = std::copy(std::min(first, point - 1), point, to);
  if (scale == 0) return to;
  *to++ = '.';
  return std::copy(point, end, to);
}

void Decimal::pack(Bytes& out) const {
  const Int128 all = magnitude(units);
  const auto high = static_cast<uint64_t>(all >> 64);
  char* to = out.room(3 * kLongestVarint);
  to = put_varint(
      to, static_cast<uint64_t>(scale) << 2 | uint64_t{high != 0} << 1 | uint64_t{is_negative()});
  if (high != 0) to = put_varint(to, high);
  out.set_end(put_varint(to, static_cast<uint64_t>(all)));
}

Decimal Decimal::take(const char*& packed) {
  const uint64_t head = take_varint(packed);
  const Int128 high = (head & 2) != 0 ? take_varint(packed) : 0;
  const Int128 all = high << 64 | take_varint(packed);
  return {(head & 1) != 0 ? -all : all, static_cast<int>(head >> 2)};
}

std::optional<Decimal> add_any(const Decimal& a, const Decimal& b) {
  const int scale = std::max(a.scale, b.scale);
  const std::optional<Decimal> left = rescaled(a, scale);
  const std::optional<Decimal> right = rescaled(b, scale);
  Int128 sum = 0;
  if (!left || !right || __builtin_add_overflow(left->units, right->units, &sum)) {
    return std::nullopt;
  }
  return checked(sum, scale);
}

std::optional<Decimal> remainder(const Decimal& a, const Decimal& b) {
  const int scale = std::max(a.scale, b.scale);
  const std::optional<Decimal> left = rescaled(a, scale);
  const std::optional<Decimal> right = rescaled(b, scale);
  if (!left || !right) return std::nullopt;
  const Int128 rest = divided(magnitude(left->units), magnitude(right->units)).second;
  return Decimal{a.is_negative() ? -rest : rest, scale};
}

std::optional<Decimal> multiply_any(const Decimal& a, const Decimal& b) {
  Int128 product = 0;
  if (a.scale + b.scale > Decimal::kMostDigits ||
      __builtin_mul_overflow(a.units, b.units, &product)) {
    return std::nullopt;
  }
  return checked(product, a.scale + b.scale);
}

std::optional<Decimal> divide(const Decimal& a, const Decimal& b) {
  const std::optional<Decimal> result =
      quotient({magnitude(a.units), a.scale}, {magnitude(b.units), b.scale});
  if (!result) return std::nullopt;
  return without_trailing_zeros(a.is_negative() != b.is_negative() ? -*result : *result);
}

std::optional<Decimal> round(const Decimal& value, int64_t decimals) {
  if (decimals >= value.scale) return value;
  const int scale = static_cast<int>(std::max<int64_t>(decimals, 0));
  if (decimals < value.scale - Decimal::kMostDigits) return Decimal{0, scale};
  const Int128 step = kPowers[value.scale - decimals];
  auto [units, rest] = divided(magnitude(value.units), step);
  units += rest >= step - rest ? 1 : 0;
  return rescaled({value.is_negative() ? -units : units, static_cast<int>(decimals)}, scale);
}

void Total::add(const Total& other) {
  has_overflowed_ |= other.has_overflowed_;
  accumulate(positive_, {other.positive_, other.scale_});
  accumulate(negative_, {other.negative_, other.scale_});
}

std::optional<Decimal> Total::value() const {
  if (has_overflowed_) return std::nullopt;
  return Decimal{positive_ + negative_, scale_};
}

// Few totals have a negative part.
void Total::pack(Bytes& out) const {
  append_varint(uint64_t{negative_ != 0} << 1 | uint64_t{has_overflowed_}, out);
  Decimal{positive_, scale_}.pack(out);
  if (negative_ != 0) Decimal{negative_, scale_}.pack(out);
}

Total Total::take(const char*& packed) {
  const uint64_t flags = take_varint(packed);
  const Decimal positive = Decimal::take(packed);
  Total total;
  total.has_overflowed_ = (flags & 1) != 0;
  total.positive_ = positive.units;
  total.scale_ = positive.scale;
  if ((flags & 2) != 0) total.negative_ = Decimal::take(packed).units;
  return total;
}

void Total::accumulate_any(Int128& part, const Decimal& term) {
  const auto set = [&](Int128& units, const std::optional<Decimal>& result) {
    has_overflowed_ |= !result;
    units = result.value_or(Decimal()).units;
  };
  if (term.scale > scale_) {
    for (Int128* units : {&positive_, &negative_})
      set(*units, rescaled({*units, scale_}, term.scale));
    scale_ = term.scale;
  }
  set(part, add_any({part, scale_}, term));
}

}  // namespace riffle
