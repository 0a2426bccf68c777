#pragma once

#include <bitset>
#include <span>
#include <string>
#include <vector>

#include "riffle/schema.h"
#include "stats/tally.h"

// What can be counted of a column before its type is known. Each thread has its own of these
// classes, and what they find does not depend on the order in which they are merged.

namespace riffle {

class ColumnCensus {
 public:
  // Refills `news` with the places of the values that it may not have met before, in any order.
  void add(const ValueChunks& chunk, std::span<const std::string> nulls,
           std::vector<uint16_t>& news);
  void merge(const ColumnCensus& other);
  [[nodiscard]] size_t footprint() const { return values_.footprint() + markers_.footprint(); }

  // Ends the census. Among text, NA and the like are values.
  Tally finish(const Column& column);

 private:
  Tally values_;
  Tally markers_;
};

// Finds a column's commonest values. As a rule its tally knows them, or that there are none to be
// sure of. Otherwise a few candidates are counted in another pass.
class Commonest {
 public:
  // The tally must outlive it.
  explicit Commonest(const Tally& tally);

  [[nodiscard]] bool needs_pass() const { return wanted_buckets_.any(); }
  void add(const ValueChunks& chunk, std::span<const std::string> nulls);
  void merge(const Commonest& other);

  // A few, or none if it is not certain which.
  [[nodiscard]] std::vector<CommonValue> finish() const;

 private:
  const Sketch* sketch_;
  std::vector<CommonValue> values_;  // by hash, while they are being counted
  std::bitset<Sketch::kBuckets> wanted_buckets_;
};

}  // namespace riffle
