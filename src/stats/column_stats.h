#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "expr/decimal.h"
#include "stats/extremes.h"
#include "stats/histogram.h"
#include "stats/tally.h"
#include "table/parsers.h"

namespace riffle {

struct ColumnStats {
  Column column;
  uint64_t count = 0;
  uint64_t distinct = 0;
  bool is_distinct_exact = true;
  uint64_t longest = 0;
  std::string least;  // these two in the standard spelling
  std::string greatest;
  std::optional<Decimal> sum;  // these two leave out NaN
  std::optional<Decimal> mean;
  std::vector<CommonValue> commonest;  // a few, or none if it is not certain which
  Histogram histogram;
};

// The statistics that depend on a column's type. Each thread has its own measure, and what they
// find does not depend on the order in which they are merged.
class ColumnMeasure {
 public:
  // What all threads share.
  struct Plan {
    Plan(Type type, Spellings spellings, std::span<const std::string> nulls, bool wants_histogram);

    // Whether both give any cells the same measures.
    [[nodiscard]] bool is_like(const Plan& other) const;

    Type type;
    Spellings spellings;
    Parsers parsers;
    bool wants_histogram;
  };

  // The plan must outlive it.
  explicit ColumnMeasure(const Plan& plan);

  // `news` has at least the places of the texts that it has not been shown before.
  void add(ValueChunks& chunk, ChunkPlaces news);
  void merge(const ColumnMeasure& other);
  [[nodiscard]] ColumnStats finish(const Column& column, const Tally& tally) const;

 private:
  void add_numbers(ValueChunks& chunk, const ValueParser& parser);
  void add_dates(const ValueChunks& chunk, ChunkPlaces places, const ValueParser& parser);
  void add_strings(const ValueChunks& chunk, ChunkPlaces places, const ValueParser& parser);
  void add_any(const ValueChunks& chunk, size_t place, const ValueParser& parser);
  bool widen_range(double value);

  const Plan* plan_;
  Extremes extremes_;
  // Of the numbers, or the dates' seconds, that the extremes have seen.
  double least_ = std::numeric_limits<double>::infinity();
  double greatest_ = -least_;
  uint64_t longest_ = 0;
  Total sum_;
  bool has_sum_;
  uint64_t nan_count_ = 0;
  Histogram histogram_;
};

}  // namespace riffle
