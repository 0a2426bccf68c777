#include "formats/arrow/value_packer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>

#include "formats/arrow/array_speller.h"
#include "formats/arrow/half_float.h"
#include "table/column_chunk.h"
#include "table/plain_day.h"

namespace riffle::arrow_c {
namespace {

using Form = Layout::Form;

// Passes `read` a T to fill, and stores that.
template <class T, class Read>
bool pack_as(char* to, Read read) {
  T value{};
  const bool fits = read(value);
  std::memcpy(to, &value, sizeof value);
  return fits;
}

// Each value may overwrite the start of the next, so they are packed in order.
template <class Pack>
void pack_all(std::span<uint8_t> present, char* to, size_t width, Pack pack) {
  for (size_t i = 0; i < present.size(); ++i) present[i] = pack(i, to + i * width) ? 1 : 0;
}

// Since 1970, of a text for which is_plain_day() holds.
[[gnu::flatten]] int32_t days_of_plain(const char* text) {
  const auto pair = [=](size_t at) { return (text[at] & 15) * 10 + (text[at + 1] & 15); };
  const std::chrono::sys_days day = std::chrono::year(pair(0) * 100 + pair(2)) / pair(5) / pair(8);
  return static_cast<int32_t>(day.time_since_epoch().count());
}

// Whether the float's shortest spelling is the same number as the double's.
bool narrow_to_float(double wide, float& out) {
  if (std::isfinite(wide) && std::abs(wide) >= 0x1.ffffffp127) return false;
  out = static_cast<float>(wide);
  if (out == wide || std::isnan(wide)) return true;
  std::array<char, kLongestStored> text;
  double read = 0;
  std::from_chars(text.data(), spell_float(text.data(), out), read);
  return read == wide;
}

}  // namespace

ValuePacker::ValuePacker(const Column& column, const Layout& layout,
                         std::span<const std::string> nulls)
    : layout_(layout),
      width_(layout.form == Form::boolean ? 1 : layout.width),
      stored_(vector_type_for({layout})),
      parser_(column, nulls) {
  if (layout.form == Form::integer) {
    least_ = -(Int128{1} << (8 * width_ - 1));
    most_ = -least_ - 1;
  } else if (layout.form == Form::unsigned_integer) {
    most_ = (Int128{1} << 8 * width_) - 1;
  } else if (layout.form == Form::decimal) {
    for (int i = 0; i < std::min(layout.precision, kInt128Digits); ++i) most_ = most_ * 10 + 9;
    least_ = -most_;
  }
}

bool ValuePacker::pack(const Cell& cell, char* to) const {
  const int scale = layout_.scale;
  switch (layout_.form) {
    case Form::boolean: {
      const std::optional<bool> value = ValueParser::boolean(cell);
      *to = value.value_or(false) ? 1 : 0;
      return value.has_value();
    }
    case Form::integer:
    case Form::unsigned_integer:
    case Form::decimal:
      if (Int128 units = 0; width_ <= sizeof units) {
        return parser_.units(cell, scale, units) && pack_units(units, to);
      }
      return pack_as<WideUnits>(to, [&](auto& units) {
        return parser_.wide_units(cell, layout_.precision, scale, units);
      });
    case Form::floating:
      return pack_float(cell, to);
    case Form::date:
      return pack_as<int32_t>(to, [&](auto& days) { return parser_.days(cell, days); });
    case Form::timestamp:
      return pack_as<int64_t>(to, [&](auto& ticks) {
        return parser_.timestamp(cell, scale, !layout_.time_zone.empty(), ticks);
      });
    case Form::time:
      return pack_as<int64_t>(
          to, [&](auto& ticks) { return StoredParser::time_of_day(cell, scale, ticks); });
    case Form::duration:
      return pack_as<int64_t>(
          to, [&](auto& ticks) { return StoredParser::duration(cell, scale, ticks); });
    case Form::uuid:
      return StoredParser::uuid(cell, to);
    case Form::binary:
      return cell.text.size() == width_ && cell.text.copy(to, width_) == width_;
    default:
      return false;
  }
}

bool ValuePacker::pack_float(const Cell& cell, char* to) const {
  double wide = 0;
  float narrow = 0;
  if (!parser_.real(cell, wide)) return false;
  if (width_ == sizeof wide) {
    std::memcpy(to, &wide, sizeof wide);
    return true;
  }
  if (!narrow_to_float(wide, narrow)) return false;
  std::memcpy(to, &narrow, sizeof narrow);
  return width_ == sizeof narrow ||
         pack_as<uint16_t>(to, [&](auto& half) { return to_half(narrow, half); });
}

void ValuePacker::pack(const Batch& batch, size_t column, char* to, uint8_t* present) const {
  for (size_t first = 0; first < batch.size(); first += ColumnChunk::kUsualSize) {
    const size_t end = std::min(first + ColumnChunk::kUsualSize, batch.size());
    pack_quickly(batch, column, first, {present + first, present + end}, to + first * width_);
  }
  if (std::memchr(present, 0, batch.size()) == nullptr) return;
  Bytes value;
  for (size_t row = 0; row < batch.size(); ++row) {
    if (present[row] != 0) continue;
    const Cell cell = batch.cell(row, column);
    present[row] = !parser_.is_null(cell) && pack(cell, value.room(width_)) ? 1 : 0;
    if (present[row] != 0) {
      std::memcpy(to + row * width_, value.data(), width_);
    } else {
      std::memset(to + row * width_, 0, width_);
    }
  }
}

void ValuePacker::pack_quickly(const Batch& batch, size_t column, size_t first,
                               std::span<uint8_t> present, char* to) const {
  thread_local ColumnChunk chunk;
  std::ranges::fill(present, uint8_t{0});
  if (!parser_.nulls().empty() || width_ > sizeof(Int128)) return;
  const auto pack_each = [&](auto pack_one) { pack_all(present, to, width_, pack_one); };
  if (const auto vector = VectorColumn::of(batch, column)) {
    if (vector->type() != stored_ || stored_.form == Vector::Form::text) return;
    return pack_each([&](size_t i, char* value) {
      const size_t entry = vector->entry(first + i);
      const bool fits = pack_units(vector->entries().numbers[entry], value);
      return (fits || stored_.form != Vector::Form::decimal) && !vector->entries().is_null(entry);
    });
  }
  chunk.read(batch, column, first, present.size());
  const std::span<const std::string_view> texts = chunk.texts();
  if (layout_.form == Form::boolean) {
    pack_each([&](size_t i, char* value) {
      *value = texts[i].size() == 4 ? 1 : 0;
      return is_boolean(texts[i]);
    });
  } else if (stored_.kind == Kind::number) {
    if (const ShortNumbers* numbers = chunk.numbers(parser_)) pack_numbers(*numbers, present, to);
  } else if (layout_.form == Form::date && chunk.is_untyped()) {
    const bool is_iso = parser_.date_format(Kind::untyped).pattern() == DateFormat::iso().pattern();
    pack_each([=, this](size_t i, char* value) {
      if (is_iso && is_plain_day(texts[i])) [[likely]] {
        const int32_t days = days_of_plain(texts[i].data());
        std::memcpy(value, &days, sizeof days);
        return true;
      }
      return pack_as<int32_t>(
          value, [&](auto& days) { return parser_.days({texts[i], Kind::untyped}, days); });
    });
  }
}

void ValuePacker::pack_numbers(const ShortNumbers& numbers, std::span<uint8_t> present,
                               char* to) const {
  constexpr uint32_t kSurelyDouble = 15;
  if (layout_.form != Form::floating) {
    const auto scale = static_cast<uint32_t>(layout_.scale);
    // Copies, which the bytes that are written cannot change.
    const auto least = static_cast<int64_t>(std::max<Int128>(least_, INT64_MIN));
    const auto most = static_cast<int64_t>(std::min<Int128>(most_, INT64_MAX));
    pack_all(present, to, width_, [=, &numbers](size_t i, char* value) {
      const ShortNumbers::Number number = numbers[i];
      if (number.whole == 0 || number.scale > scale || number.whole + scale > kInt64Digits) {
        return false;
      }
      const int64_t units = number.units() * kPowersOfTen[scale - number.scale];
      const std::array<int64_t, 2> words{units, units >> 63};
      std::memcpy(value, words.data(), sizeof words);
      return units >= least && units <= most;
    });
  } else if (width_ == sizeof(double)) {
    pack_all(present, to, width_, [&](size_t i, char* value) {
      const ShortNumbers::Number number = numbers[i];
      if (number.whole == 0 || number.whole + number.scale > kSurelyDouble) return false;
      // Both are exact, so their quotient is the nearest double.
      const double size =
          static_cast<double>(number.digits) / static_cast<double>(kPowersOfTen[number.scale]);
      const double real = number.is_negative ? -size : size;
      std::memcpy(value, &real, sizeof real);
      return true;
    });
  }
}

}  // namespace riffle::arrow_c
