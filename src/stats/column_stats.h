#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "expr/decimal.h"
#include "stats/extremes.h"
#include "stats/histogram.h"
#include "stats/tally.h"
#include "table/column_chunk.h"
#include "table/parsers.h"

// A column's statistics take two passes. Each thread has its own of these classes, and what they
// find does not depend on the order in which they are merged. A `chunk` is scratch space.

namespace riffle {

// The first pass, in which the column's type is not known yet.
class ColumnCensus {
 public:
  void add(const Batch& batch, size_t column, std::span<const std::string> nulls,
           ColumnChunk& chunk);
  void merge(const ColumnCensus& other);
  [[nodiscard]] size_t footprint() const { return values.footprint() + markers_.footprint(); }

  // Ends the census. Among text, NA and the like are values.
  void settle(const Column& column);

  Tally values;
  uint64_t count = 0;

 private:
  Tally markers_;
  uint64_t marker_count_ = 0;
};

struct ColumnStats {
  struct Common {
    std::string text;
    uint64_t count = 0;
    RowId first;
  };

  Column column;
  uint64_t count = 0;
  uint64_t distinct = 0;
  bool is_distinct_exact = true;
  uint64_t longest = 0;
  std::string least;  // these two in the standard spelling
  std::string greatest;
  std::optional<Decimal> sum;  // these two leave out NaN
  std::optional<Decimal> mean;
  std::vector<Common> commonest;  // a few, or none if it is not certain which
  Histogram histogram;
};

// The second pass. Where the census knows every value, it reads only the first row of each.
class ColumnMeasure {
 public:
  // What all threads share.
  struct Plan {
    Plan(Column column, const Spellings& spellings, ColumnCensus census,
         std::span<const std::string> nulls, bool wants_histogram);

    Column column;
    Parsers parsers;
    ColumnCensus census;
    bool wants_histogram;
    std::vector<Tally::Count> firsts;     // in the order of their rows
    std::vector<Tally::Count> commonest;  // of those
  };

  // The plan must outlive it.
  explicit ColumnMeasure(const Plan& plan);

  void add(const Batch& batch, size_t column, ColumnChunk& chunk);
  void merge(const ColumnMeasure& other);
  [[nodiscard]] ColumnStats finish() const;

 private:
  // The values that share a bucket of the tally.
  struct Bucket {
    uint64_t count = 0;
    ColumnStats::Common candidate;
  };

  void add_firsts(const Batch& batch, size_t column, const ValueParser& parser, bool measures);
  void measure(const Cell& cell, uint64_t count, const ValueParser& parser);
  bool measure_short(ShortNumbers::Number number);
  void count_candidate(std::string_view text, RowId row);
  [[nodiscard]] std::optional<ColumnStats::Common> certain_commonest() const;

  const Plan* plan_;
  Extremes extremes_;
  double least_short_ = std::numeric_limits<double>::infinity();
  double greatest_short_ = -least_short_;
  uint64_t longest_ = 0;
  Total sum_;
  bool has_sum_;
  uint64_t nan_count_ = 0;
  Histogram histogram_;
  std::vector<ColumnStats::Common> commonest_;
  std::vector<Bucket> buckets_;
};

}  // namespace riffle
