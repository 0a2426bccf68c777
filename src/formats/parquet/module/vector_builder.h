#pragma once

#include <parquet/types.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>

#include "formats/parquet/module/speller.h"

namespace riffle::parquet {

// Makes vectors of the values in one column chunk's pages, which leave out the nulls. Damage throws
// a ParquetException. Not thread-safe.
class VectorBuilder {
 public:
  explicit VectorBuilder(const Storage& storage);

  // For add(), before any code is added.
  [[nodiscard]] Vector& dictionary() { return *dictionary_; }
  [[nodiscard]] const Vector& dictionary() const { return *dictionary_; }

  void begin(Vector& out) const { out.reset(type_); }

  template <class T>
  void add(std::span<const T> values, Vector& out) {
    look_up_codes(out);
    if constexpr (requires(T value) { number_of(value); }) {
      if (type_.form != Vector::Form::text) {
        int64_t* const to = out.numbers.room(values.size());
        const uint64_t mask = is_unsigned_ ? UINT32_MAX : UINT64_MAX;
        out.numbers.set_end(std::ranges::transform(values, to, [&](const T& value) {
                              return static_cast<int64_t>(static_cast<uint64_t>(number_of(value)) &
                                                          mask);
                            }).out);
        return;
      }
    }
    speller_.spell(values, out.texts);
  }
  // Takes texts off a padded page that has each after its length.
  void add_plain_texts(std::string_view& page, size_t count, Vector& out);
  // Returns room for the indexes of this many entries of the dictionary.
  static uint32_t* add_codes(size_t count, Vector& out);

  // Puts in the nulls, where `present` has 0 and not 1. Returns as ColumnReader::read() does.
  bool end(std::span<const int16_t> present, Vector& out);

 private:
  static int64_t number_of(std::integral auto value) { return value; }
  static int64_t number_of(std::same_as<double> auto value) {
    return std::bit_cast<int64_t>(value);
  }
  [[nodiscard]] int64_t number_of(const pq::FixedLenByteArray& value) const;

  void check_codes(const Vector& out) const;
  void look_up_codes(Vector& out) const;
  bool can_share_dictionary();
  [[nodiscard]] bool has_misfit(std::span<const int64_t> numbers) const;

  Vector::Type type_;
  size_t width_;
  bool is_unsigned_;
  Speller speller_;
  std::shared_ptr<Vector> dictionary_ = std::make_shared<Vector>();
  std::shared_ptr<const Vector> with_null_;  // a copy of it, made once some row is null
  enum class Sharing : uint8_t { undecided, yes, no } sharing_ = Sharing::undecided;
};

}  // namespace riffle::parquet
