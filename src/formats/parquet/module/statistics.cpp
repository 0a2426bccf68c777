#include "formats/parquet/module/statistics.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "util/padded.h"

namespace riffle::parquet {
namespace {

using Form = Storage::Form;

pq::EncodedStatistics range(std::string_view least, std::string_view most) {
  constexpr size_t kLongest = 256;
  pq::EncodedStatistics statistics;
  if (least.size() > kLongest || most.size() > kLongest) return statistics;
  statistics.set_min(std::string(least)).set_max(std::string(most));
  return statistics;
}

void widen_texts(std::span<const std::string_view> values, bool is_signed, std::string_view& least,
                 std::string_view& most) {
  const auto is_less = [is_signed](std::string_view a, std::string_view b) {
    if (is_signed && a[0] != b[0]) return static_cast<int8_t>(a[0]) < static_cast<int8_t>(b[0]);
    return compare_padded(a, b) < 0;
  };
  for (const std::string_view value : values) {
    if (is_less(value, least)) {
      least = value;
    } else if (is_less(most, value)) {
      most = value;
    }
  }
}

}  // namespace

template <class T>
void Range<T>::widen(std::span<const T> values, const Storage& storage) {
  if (values.empty()) return;
  if (std::exchange(is_empty_, false)) least_ = most_ = values.front();
  if constexpr (std::is_same_v<T, std::string_view>) {
    is_ordered_ = storage.form != Form::int96 && storage.form != Form::floating;
    if (is_ordered_) widen_texts(values, storage.form == Form::decimal, least_, most_);
  } else if (storage.form == Form::floating) {
    widen_as<std::conditional_t<sizeof(T) == sizeof(float), float, double>>(values);
  } else if (storage.form == Form::unsigned_integer) {
    widen_as<T>(values);
  } else {
    widen_as<std::make_signed_t<T>>(values);
  }
}

template <class T>
template <class Number>
void Range<T>::widen_as(std::span<const T> values) {
  auto least = std::bit_cast<Number>(least_);
  auto most = std::bit_cast<Number>(most_);
  bool has_nan = false;
  for (const T bits : values) {
    const auto value = std::bit_cast<Number>(bits);
    least = std::min(least, value);
    most = std::max(most, value);
    if constexpr (std::is_floating_point_v<Number>) has_nan |= std::isnan(value);
  }
  if constexpr (std::is_floating_point_v<Number>) {  // a range that ends at zero holds both zeros
    if (least == 0) least = -Number{0};
    if (most == 0) most = Number{0};
  }
  least_ = std::bit_cast<T>(least);
  most_ = std::bit_cast<T>(most);
  is_ordered_ &= !has_nan;
}

template <class T>
pq::EncodedStatistics Range<T>::encode(const Storage& storage) const {
  if (is_empty_ || !is_ordered_) return {};
  if constexpr (std::is_same_v<T, std::string_view>) {
    return range(least_, most_);
  } else {
    return range({reinterpret_cast<const char*>(&least_), storage.width},
                 {reinterpret_cast<const char*>(&most_), storage.width});
  }
}

template class Range<uint32_t>;
template class Range<uint64_t>;
template class Range<std::string_view>;

}  // namespace riffle::parquet
