#include "stats/census.h"

#include <algorithm>
#include <array>

#include "util/hash.h"

namespace riffle {
namespace {

// The first bytes of all markers, and of all that is missing but not empty.
constexpr auto kMayStartNoValue = [] {
  std::array<bool, 256> may{};
  for (size_t byte = 0; byte < may.size(); ++byte) {
    may[byte] = byte < '0' || byte > 0x7F || byte == '\\' || byte == 'n' || byte == 'N';
  }
  return may;
}();

bool has_value(const ValueChunks& chunk, size_t place, std::span<const std::string> nulls) {
  return is_surely_present(chunk.texts()[place], nulls) || !is_missing(chunk.cell(place), nulls);
}

}  // namespace

void ColumnCensus::add(const ValueChunks& chunk, std::span<const std::string> nulls,
                       std::vector<uint16_t>& news) {
  news.clear();
  std::array<uint16_t, ValueChunks::kMostValues> places;
  size_t count = 0;
  const std::string_view* const texts = chunk.texts().data();
  const bool has_nulls = !nulls.empty();
  for (const uint16_t place : chunk.places()) {
    // Which cells are empty cannot be predicted, so there is no branch on it.
    const std::string_view text = texts[place];
    const size_t is_filled = text.empty() ? 0 : 1;
    const bool is_suspect = kMayStartNoValue[static_cast<uint8_t>(*text.data())] || has_nulls;
    if ((is_filled & static_cast<size_t>(is_suspect)) != 0) [[unlikely]] {
      if (!has_value(chunk, place, nulls)) continue;
      if (is_marker(text)) {
        markers_.add(chunk, {&place, 1}, news);
        continue;
      }
    }
    places[count] = place;
    count += is_filled;
  }
  values_.add(chunk, {places.data(), count}, news);
}

void ColumnCensus::merge(const ColumnCensus& other) {
  values_.merge(other.values_);
  markers_.merge(other.markers_);
}

Tally ColumnCensus::finish(const Column& column) {
  if (key_type_of(column.type) == KeyType::text) values_.merge(markers_);
  return std::move(values_);
}

Commonest::Commonest(const Tally& tally) : sketch_(tally.sketch()) {
  constexpr size_t kMostShown = 3;
  if (sketch_ != nullptr) {
    for (const uint64_t hash : sketch_->candidates()) values_.push_back({hash});
  } else {
    values_ = tally.commonest(kMostShown);
  }
  if (std::ranges::none_of(values_, &std::string::empty, &CommonValue::text)) return;
  std::ranges::sort(values_, {}, &CommonValue::hash);
  for (CommonValue& value : values_) {
    value.count = 0;
    wanted_buckets_.set(Sketch::bucket_of(value.hash));
  }
}

void Commonest::add(const ValueChunks& chunk, std::span<const std::string> nulls) {
  for (const uint16_t place : chunk.places()) {
    const std::string_view text = chunk.texts()[place];
    const uint64_t hash = hash_padded(text);
    if (!wanted_buckets_[Sketch::bucket_of(hash)]) continue;
    const auto value = std::ranges::lower_bound(values_, hash, {}, &CommonValue::hash);
    if (value == values_.end() || value->hash != hash || !has_value(chunk, place, nulls)) continue;
    if (value->count == 0) *value = {hash, 0, chunk.id(place), std::string(text)};
    value->count += chunk.count(place);
  }
}

void Commonest::merge(const Commonest& other) {
  for (size_t i = 0; i < values_.size(); ++i) {
    CommonValue& own = values_[i];
    const CommonValue& theirs = other.values_[i];
    const uint64_t count = own.count + theirs.count;
    if (theirs.count > 0 && (own.count == 0 || theirs.first < own.first)) own = theirs;
    own.count = count;
  }
}

std::vector<CommonValue> Commonest::finish() const {
  std::vector<CommonValue> values = values_;
  std::ranges::sort(values, kIsCommoner);
  if (sketch_ == nullptr) return values;
  std::vector<Sketch::Counted> counted;
  for (const CommonValue& value : values) counted.push_back({value.hash, value.count});
  const auto best = std::ranges::find_if(values, [&](const CommonValue& value) {
    return sketch_->is_most_of_bucket({value.hash, value.count});
  });
  if (best == values.end() || best->count <= sketch_->most_uncounted(counted)) return {};
  return {*best};
}

}  // namespace riffle
