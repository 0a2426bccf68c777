#include "stats/column_stats.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "table/stored_values.h"
#include "util/hash.h"

namespace riffle {
namespace {

using Common = ColumnStats::Common;

constexpr size_t kMostCommon = 3;

bool is_commoner(const Common& a, const Common& b) {
  return a.count != b.count ? a.count > b.count : a.first < b.first;
}

}  // namespace

void ColumnCensus::add(const Batch& batch, size_t column, std::span<const std::string> nulls,
                       ColumnChunk& chunk) {
  std::array<Tally::Count, ColumnChunk::kUsualSize> found;
  for (size_t first = 0; first < batch.size(); first += found.size()) {
    chunk.read(batch, column, first, std::min(found.size(), batch.size() - first));
    auto* end = found.begin();
    size_t row = first;
    for (const std::string_view text : chunk.texts()) {
      *end = {hash_padded(text), 1, {batch.source_number, batch.line(row)}};
      const bool is_value =
          is_surely_present(text, nulls) || !is_missing(batch.cell(row, column), nulls);
      ++row;
      if (!is_value) continue;
      if (is_marker(text)) [[unlikely]] {
        markers_.add({end, 1});
        ++marker_count_;
      } else {
        ++end;
      }
    }
    values.add({found.begin(), end});
    count += static_cast<uint64_t>(end - found.begin());
  }
}

void ColumnCensus::merge(const ColumnCensus& other) {
  values.merge(other.values);
  markers_.merge(other.markers_);
  count += other.count;
  marker_count_ += other.marker_count_;
}

void ColumnCensus::settle(const Column& column) {
  if (key_type_of(column.type) != KeyType::text) return;
  values.merge(markers_);
  count += marker_count_;
}

ColumnMeasure::Plan::Plan(Column column, const Spellings& spellings, ColumnCensus census,
                          std::span<const std::string> nulls, bool wants_histogram)
    : column(std::move(column)),
      parsers(key_type_of(this->column.type), spellings, nulls),
      census(std::move(census)),
      wants_histogram(wants_histogram) {
  this->census.settle(this->column);
  if (!this->census.values.is_exact()) return;
  firsts = this->census.values.commonest(Tally::kMostExact);
  commonest.assign(firsts.begin(),
                   firsts.begin() + std::min<ptrdiff_t>(std::ssize(firsts), kMostCommon));
  std::ranges::sort(firsts, {}, &Tally::Count::first);
}

ColumnMeasure::ColumnMeasure(const Plan& plan)
    : plan_(&plan),
      extremes_(plan.column.type),
      has_sum_(is_number(plan.column.type)),
      buckets_(plan.census.values.is_exact() ? 0 : Tally::kBuckets) {}

void ColumnMeasure::add(const Batch& batch, size_t column, ColumnChunk& chunk) {
  if (batch.size() == 0) return;
  const ValueParser& parser = plan_->parsers.of(batch.source());
  // One text may have several values, where sources have their own spellings.
  const bool firsts_suffice = buckets_.empty() && plan_->parsers.all().size() == 1;
  add_firsts(batch, column, parser, firsts_suffice);
  if (firsts_suffice) return;
  for (size_t first = 0; first < batch.size(); first += ColumnChunk::kUsualSize) {
    chunk.read(batch, column, first, std::min(ColumnChunk::kUsualSize, batch.size() - first));
    const ShortNumbers* numbers =
        parser.type() == KeyType::number ? chunk.numbers(parser) : nullptr;
    for (size_t i = 0; i < chunk.texts().size(); ++i) {
      const std::string_view text = chunk.texts()[i];
      const auto cell = [&] { return batch.cell(first + i, column); };
      if (numbers != nullptr && (*numbers)[i].whole > 0) {
        if (!measure_short((*numbers)[i])) extremes_.add(cell(), parser);
      } else if (is_string(plan_->column.type) && is_surely_present(text, parser.nulls())) {
        if (!extremes_.surround(text)) extremes_.add(cell(), parser);
      } else if (!parser.is_missing(cell())) {
        measure(cell(), 1, parser);
      } else {
        continue;
      }
      longest_ = std::max<uint64_t>(longest_, text.size());
      if (!buckets_.empty()) count_candidate(text, {batch.source_number, batch.line(first + i)});
    }
  }
}

// Returns whether the number lies strictly between others that the extremes have seen.
inline bool ColumnMeasure::measure_short(ShortNumbers::Number number) {
  sum_.add({number.units(), static_cast<int>(number.scale)});
  const double value =
      static_cast<double>(number.units()) / static_cast<double>(kPowersOfTen[number.scale]);
  if (plan_->wants_histogram) histogram_.add(value, 1);
  if (value > least_short_ && value < greatest_short_) return true;
  least_short_ = std::min(least_short_, value);
  greatest_short_ = std::max(greatest_short_, value);
  return false;
}

void ColumnMeasure::add_firsts(const Batch& batch, size_t column, const ValueParser& parser,
                               bool measures) {
  const auto id = [&](size_t row) { return RowId(batch.source_number, batch.line(row)); };
  const auto rows = std::views::iota(size_t{0}, batch.size());
  auto value = std::ranges::lower_bound(plan_->firsts, id(0), {}, &Tally::Count::first);
  for (; value != plan_->firsts.end() && value->first <= id(batch.size() - 1); ++value) {
    const Cell cell = batch.cell(*std::ranges::lower_bound(rows, value->first, {}, id), column);
    if (measures) measure(cell, value->count, parser);
    if (std::ranges::count(plan_->commonest, value->hash, &Tally::Count::hash) > 0) {
      commonest_.push_back({std::string(cell.text), value->count, value->first});
    }
  }
}

inline void ColumnMeasure::measure(const Cell& cell, uint64_t count, const ValueParser& parser) {
  extremes_.add(cell, parser);
  longest_ = std::max<uint64_t>(longest_, cell.text.size());
  if (Number number; parser.type() == KeyType::number && parser.number(cell, number)) {
    std::optional<Decimal> term = Decimal::of(number);
    if (term && count > 1) term = multiply(*term, {count});
    has_sum_ &= term.has_value() || number.kind == Number::Class::nan;
    if (number.kind == Number::Class::nan) nan_count_ += count;
    sum_.add(term.value_or(Decimal()));
    if (plan_->wants_histogram) histogram_.add(to_double(number), count);
  } else if (plan_->wants_histogram && parser.type() == KeyType::date) {
    if (DateTime date; parser.date(cell, date))
      histogram_.add(static_cast<double>(date.seconds()), count);
  }
}

inline void ColumnMeasure::count_candidate(std::string_view text, RowId row) {
  const uint64_t hash = hash_padded(text);
  const size_t index = Tally::bucket_of(hash);
  Bucket& bucket = buckets_[index];
  ++bucket.count;
  if (hash == plan_->census.values.candidate(index) && bucket.candidate.count++ == 0) {
    bucket.candidate.text = text;
    bucket.candidate.first = row;
  }
}

void ColumnMeasure::merge(const ColumnMeasure& other) {
  extremes_.merge(other.extremes_);
  longest_ = std::max(longest_, other.longest_);
  sum_.add(other.sum_);
  has_sum_ &= other.has_sum_;
  nan_count_ += other.nan_count_;
  histogram_.merge(other.histogram_);
  commonest_.insert(commonest_.end(), other.commonest_.begin(), other.commonest_.end());
  for (size_t i = 0; i < buckets_.size(); ++i) {
    Common& own = buckets_[i].candidate;
    const Common& theirs = other.buckets_[i].candidate;
    const uint64_t count = own.count + theirs.count;
    if (theirs.count > 0 && (own.count == 0 || theirs.first < own.first)) own = theirs;
    own.count = count;
    buckets_[i].count += other.buckets_[i].count;
  }
}

// A value that is not more than half of its bucket was not counted, but can be no more than that.
std::optional<Common> ColumnMeasure::certain_commonest() const {
  const Common* best = nullptr;
  uint64_t most_uncounted = 0;
  for (const Bucket& bucket : buckets_) {
    const bool leads = 2 * bucket.candidate.count > bucket.count;
    most_uncounted =
        std::max(most_uncounted, leads ? bucket.count - bucket.candidate.count : bucket.count / 2);
    if (leads && (best == nullptr || is_commoner(bucket.candidate, *best)))
      best = &bucket.candidate;
  }
  return best != nullptr && best->count > most_uncounted ? std::optional(*best) : std::nullopt;
}

ColumnStats ColumnMeasure::finish() const {
  const ColumnCensus& census = plan_->census;
  ColumnStats stats{.column = plan_->column,
                    .count = census.count,
                    .distinct = census.values.distinct(),
                    .is_distinct_exact = census.values.is_exact(),
                    .longest = longest_,
                    .least = extremes_.least().standard(),
                    .greatest = extremes_.greatest().standard(),
                    .sum = has_sum_ && census.count > nan_count_ ? sum_.value() : std::nullopt,
                    .commonest = commonest_,
                    .histogram = histogram_};
  if (stats.sum) stats.mean = divide(*stats.sum, {census.count - nan_count_});
  std::ranges::sort(stats.commonest, is_commoner);
  if (const std::optional<Common> common = certain_commonest()) stats.commonest = {*common};
  return stats;
}

}  // namespace riffle
