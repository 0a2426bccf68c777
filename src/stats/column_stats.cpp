#include "stats/column_stats.h"

#include <algorithm>
#include <array>

#include "table/stored_values.h"

namespace riffle {
namespace {

// Adds up a chunk's short numbers, which 64 bits can hold.
class ShortTotal {
 public:
  void add(ShortNumbers::Number number) {
    sums_[number.scale][number.is_negative ? 1 : 0] += number.digits;
    scales_ |= 1U << number.scale;
  }

  void add_to(Total& total) const {
    for (int scale = 0; scales_ >> scale != 0; ++scale) {
      if ((scales_ >> scale & 1) == 0) continue;
      total.add({Int128{sums_[scale][0]}, scale});
      total.add({-Int128{sums_[scale][1]}, scale});
    }
  }

 private:
  std::array<std::array<uint64_t, 2>, ShortNumbers::kMostDecimals + 1> sums_{};
  unsigned scales_ = 0;  // a bit for each that it has met
};

}  // namespace

ColumnMeasure::Plan::Plan(Type type, Spellings spellings, std::span<const std::string> nulls,
                          bool wants_histogram)
    : type(type),
      spellings(std::move(spellings)),
      parsers(key_type_of(type), this->spellings, nulls),
      wants_histogram(wants_histogram) {}

bool ColumnMeasure::Plan::is_like(const Plan& other) const {
  const bool has_like_type = type == other.type || (key_type_of(type) != KeyType::text &&
                                                    key_type_of(type) == key_type_of(other.type));
  return has_like_type && spellings == other.spellings;
}

ColumnMeasure::ColumnMeasure(const Plan& plan)
    : plan_(&plan), extremes_(plan.type), has_sum_(is_number(plan.type)) {}

void ColumnMeasure::add(ValueChunks& chunk, ChunkPlaces news) {
  const ValueParser& parser = plan_->parsers.of(chunk.source());
  if (parser.type() == KeyType::number) return add_numbers(chunk, parser);
  if (is_string(plan_->type)) return add_strings(chunk, news, parser);
  // One text may have several values, where sources have their own spellings.
  const bool needs_all = plan_->wants_histogram || plan_->parsers.all().size() > 1;
  const ChunkPlaces places = needs_all ? chunk.places() : news;
  if (parser.type() == KeyType::date) return add_dates(chunk, places, parser);
  for (const uint16_t place : places) add_any(chunk, place, parser);
}

// Returns false if the value lies strictly between others, and so is no extreme.
inline bool ColumnMeasure::widen_range(double value) {
  if (value > least_ && value < greatest_) return false;
  least_ = std::min(least_, value);
  greatest_ = std::max(greatest_, value);
  return true;
}

void ColumnMeasure::add_numbers(ValueChunks& chunk, const ValueParser& parser) {
  const ShortNumbers* const numbers = chunk.has_counts() ? nullptr : chunk.numbers(parser);
  const std::span<const std::string_view> texts = chunk.texts();
  // Which cells are empty cannot be predicted, so they are left out with no branch.
  std::array<uint16_t, ValueChunks::kMostValues> filled;
  size_t count = 0;
  for (const uint16_t place : chunk.places()) {
    filled[count] = place;
    count += texts[place].empty() ? 0 : 1;
  }
  ShortTotal total;
  size_t longest = 0;
  for (const uint16_t place : std::span(filled.data(), count)) {
    if (numbers == nullptr || (*numbers)[place].whole == 0) [[unlikely]] {
      add_any(chunk, place, parser);
      continue;
    }
    const ShortNumbers::Number number = (*numbers)[place];
    total.add(number);
    longest = std::max(longest, texts[place].size());
    const double value = static_cast<double>(number.units()) /
                         static_cast<double>(power_of_ten(static_cast<int>(number.scale)));
    if (plan_->wants_histogram) histogram_.add(value, 1);
    if (widen_range(value) && !extremes_.has(texts[place], parser)) {
      extremes_.add(chunk.cell(place), parser);
    }
  }
  total.add_to(sum_);
  longest_ = std::max(longest_, longest);
}

void ColumnMeasure::add_dates(const ValueChunks& chunk, ChunkPlaces places,
                              const ValueParser& parser) {
  const std::optional<Kind> kind = chunk.kind();
  for (const uint16_t place : places) {
    const std::string_view text = chunk.texts()[place];
    const bool is_plain = kind && is_surely_present(text, parser.nulls());
    const Cell cell = is_plain ? Cell{text, *kind} : chunk.cell(place);
    if (parser.is_missing(cell)) continue;
    longest_ = std::max(longest_, cell.text.size());
    DateTime date;
    if (!parser.date(cell, date)) continue;
    const auto seconds = static_cast<double>(date.seconds());
    if (plan_->wants_histogram) histogram_.add(seconds, chunk.count(place));
    if (widen_range(seconds)) extremes_.add(cell, parser);
  }
}

void ColumnMeasure::add_strings(const ValueChunks& chunk, ChunkPlaces places,
                                const ValueParser& parser) {
  const std::string_view* const texts = chunk.texts().data();
  size_t longest = 0;
  for (const uint16_t place : places) {
    const std::string_view text = texts[place];
    if (extremes_.surround(text) && is_surely_present(text, parser.nulls())) [[likely]] {
      longest = std::max(longest, text.size());
    } else {
      add_any(chunk, place, parser);
    }
  }
  longest_ = std::max(longest_, longest);
}

void ColumnMeasure::add_any(const ValueChunks& chunk, size_t place, const ValueParser& parser) {
  const Cell cell = chunk.cell(place);
  if (parser.is_missing(cell)) return;
  extremes_.add(cell, parser);
  longest_ = std::max(longest_, cell.text.size());
  Number number;
  if (parser.type() != KeyType::number || !parser.number(cell, number)) return;
  const uint64_t count = chunk.count(place);
  std::optional<Decimal> term = Decimal::of(number);
  if (term && count > 1) term = multiply(*term, {count});
  has_sum_ &= term.has_value() || number.kind == Number::Class::nan;
  if (number.kind == Number::Class::nan) nan_count_ += count;
  sum_.add(term.value_or(Decimal()));
  if (plan_->wants_histogram) histogram_.add(to_double(number), count);
}

void ColumnMeasure::merge(const ColumnMeasure& other) {
  extremes_.merge(other.extremes_);
  longest_ = std::max(longest_, other.longest_);
  sum_.add(other.sum_);
  has_sum_ &= other.has_sum_;
  nan_count_ += other.nan_count_;
  histogram_.merge(other.histogram_);
}

ColumnStats ColumnMeasure::finish(const Column& column, const Tally& tally) const {
  ColumnStats stats{.column = column,
                    .count = tally.count(),
                    .distinct = tally.distinct(),
                    .is_distinct_exact = tally.sketch() == nullptr,
                    .longest = longest_,
                    .least = extremes_.least().standard(),
                    .greatest = extremes_.greatest().standard(),
                    .sum = has_sum_ && tally.count() > nan_count_ ? sum_.value() : std::nullopt,
                    .histogram = histogram_};
  if (stats.sum) stats.mean = divide(*stats.sum, {tally.count() - nan_count_});
  return stats;
}

}  // namespace riffle
