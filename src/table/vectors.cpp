#include "table/vectors.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <stdexcept>

#include "riffle/format.h"
#include "table/stored_values.h"
#include "util/strings.h"
#include "util/words.h"

namespace riffle {
namespace {

// Calls `use` with a function that spells a number of this type, so that a loop need not ask which.
template <class Use>
auto with_speller(const Vector::Type& type, Use use) {
  switch (type.form) {
    case Vector::Form::boolean:
      return use([](char* to, int64_t number) {
        std::memcpy(to, number != 0 ? "true\0\0\0" : "false\0\0", 8);
        return to + (number != 0 ? 4 : 5);
      });
    case Vector::Form::decimal:
      return use([scale = type.scale](char* to, int64_t number) {
        return spell_decimal(to, number, scale);
      });
    case Vector::Form::floating:
      return use(
          [](char* to, int64_t number) { return spell_float(to, std::bit_cast<double>(number)); });
    default:
      return use(
          [type](char* to, int64_t number) { return write_iso(to, to_date_time(type, number)); });
  }
}

// As spell_decimal(), but a usual number ends at a fixed place, so its digits need not be moved.
[[gnu::always_inline]] inline std::string_view spell_aligned_decimal(char* room, int64_t units,
                                                                     int scale) {
  constexpr uint64_t kGroup = 100'000'000;
  constexpr uint64_t kZeros = '0' * kEachByte;
  const uint64_t size = magnitude_of(units);
  if (size >= kGroup * kGroup || scale >= 8) [[unlikely]] {
    return {room, spell_decimal(room, units, scale)};
  }
  const uint64_t high = size < kGroup ? 0 : detail::eight_digits(size / kGroup);
  const uint64_t low = detail::eight_digits(size % kGroup);
  const std::array<uint64_t, 2> digits = {high | kZeros, low | kZeros};
  std::memcpy(room + 8, digits.data(), sizeof digits);
  char* end = room + 8 + sizeof digits;
  if (scale > 0) {
    const uint64_t fraction = digits[1] >> 8 * (8 - scale) << 8 | '.';
    std::memcpy(end++ - scale, &fraction, sizeof fraction);
  }
  const int zeros = (std::countr_zero(high) + (high == 0 ? std::countr_zero(low) : 0)) / 8;
  char* start = room + 8 + std::min(zeros, 15 - scale);
  if (units < 0) *--start = '-';
  return {start, end};
}

}  // namespace

size_t Texts::longest() const {
  uint32_t longest = 0;
  for (size_t i = 0; i < size(); ++i) longest = std::max(longest, offsets[i + 1] - offsets[i]);
  return longest;
}

char* Texts::room(uint64_t count) {
  if (bytes.size() + count > std::numeric_limits<int32_t>::max()) {
    throw std::length_error("a few neighbouring values hold more than 2 GiB");
  }
  return bytes.room(count);
}

[[gnu::flatten]] void VectorColumn::spell(size_t first, std::span<std::string_view> texts,
                                          Arena& arena) const {
  VectorColumn column = *this;  // which the texts cannot overwrite, so it stays in registers
  column.rows_ += first;
  const Vector& values = entries();
  if (is_spelled()) {
    const char* const bytes = values.texts.bytes.data();
    const uint32_t* const offsets = values.texts.offsets.data();
    for (size_t row = 0; row < texts.size(); ++row) {
      const size_t entry = column.entry(row);
      texts[row] = {bytes + offsets[entry], offsets[entry + 1] - offsets[entry]};
    }
    return;
  }
  const int64_t* const numbers = values.numbers.data();
  // Each has a place of its own, so that none waits to learn how long the one before it is.
  arena.write(texts.size() * kLongestStored, [&](char* to) {
    const auto spell_each = [&](auto spell_at) {
      for (size_t row = 0; row < texts.size(); ++row, to += kLongestStored) {
        texts[row] = spell_at(to, numbers[column.rows_[row].line]);
      }
    };
    if (type().form == Vector::Form::decimal) {
      spell_each([scale = type().scale](char* at, int64_t units) {
        return spell_aligned_decimal(at, units, scale);
      });
    } else {
      with_speller(type(), [&](auto speller) {
        spell_each(
            [&](char* at, int64_t number) { return std::string_view(at, speller(at, number)); });
      });
    }
    return to;
  });
  if (values.present.empty()) return;
  for (size_t row = 0; row < texts.size(); ++row) {
    texts[row] = {texts[row].data(), texts[row].size() * values.present[column.entry(row)]};
  }
}

char* spell_number(char* to, const Vector::Type& type, int64_t number) {
  return with_speller(type, [&](auto speller) { return speller(to, number); });
}

void spell_numbers(const Vector::Type& type, std::span<const int64_t> numbers, Texts& out) {
  char* to = out.room(numbers.size() * kLongestStored);
  with_speller(type, [&](auto speller) {
    for (const int64_t number : numbers) {
      to = speller(to, number);
      out.offsets.push_back(static_cast<uint32_t>(to - out.bytes.data()));
    }
  });
  out.bytes.set_end(to);
}

DateTime to_date_time(const Vector::Type& type, int64_t number) {
  if (type.form == Vector::Form::date) return DateTime::from_days(number);
  const auto [days, ticks] =
      divide_down(number, DateTime::kSecondsInDay * power_of_ten(type.scale));
  DateTime value = DateTime::from_days(days);
  set_clock(value, ticks * power_of_ten(9 - type.scale));
  value.has_offset = type.zoned;
  return value;
}

std::pair<int64_t, int64_t> limits_of(const Vector::Type& type) {
  if (type.form == Vector::Form::date) return {kFirstStoredDay, kLastStoredDay};
  // Finer units than these run out of 64 bits first.
  constexpr int kFinestBounded = 7;
  if (type.form != Vector::Form::timestamp || type.scale > kFinestBounded) {
    return {std::numeric_limits<int64_t>::min(), std::numeric_limits<int64_t>::max()};
  }
  const int64_t day = DateTime::kSecondsInDay * power_of_ten(type.scale);
  return {kFirstStoredDay * day, (kLastStoredDay + 1) * day - 1};
}

void defer_misfits(std::span<const size_t> columns, Batch& batch) {
  for (size_t row = 0; row < batch.size(); ++row) {
    for (const size_t column : columns) {
      std::string_view text = batch.cell(row, column).text;
      if (!take(text, kMisfitMark)) continue;
      const Column& own = batch.source().schema[column];
      batch.defer(row, own.name,
                  fmt::format("the stored value {} is outside {}. Correct it where the data was "
                              "made, or set such rows aside with --rejects.",
                              text, own.type == Type::time ? "the day" : "the years 0 to 9999"));
      break;
    }
  }
}

}  // namespace riffle
