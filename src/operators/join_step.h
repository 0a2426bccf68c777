#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "operators/lookup.h"
#include "operators/near_misses.h"
#include "riffle/compare.h"
#include "util/pool.h"

namespace riffle {

// Gives each row of the left table its matches: the row is dropped, kept or repeated, and the
// right's columns are derived from what was packed of them.
class JoinStep final : public Step {
 public:
  struct Design {
    JoinOptions::How how;
    const MatchKeys& keys;
    const Lookup& lookup;
    size_t first_column;  // the right's follow one another from this working column
    size_t column_count;
    size_t part_size;  // about how many bytes of records a batch may grow to
  };

  struct Counts {
    std::atomic<uint64_t> matched = 0;
    std::atomic<uint64_t> unmatched = 0;
    std::atomic<uint64_t> matched_often = 0;
    std::atomic<uint64_t> made = 0;  // the rows that leave the step
  };

  explicit JoinStep(const Design& design) : design_(design) {}

  // Earlier passes are previews, and count for nothing.
  void begin_last_pass(Counts& counts, NearMisses& near_misses);

  [[nodiscard]] bool takes_vectors() const override { return true; }
  void apply(Batch& batch) const override;

 private:
  class Pairs;

  Design design_;
  mutable Pool<Records> keys_{SIZE_MAX};  // fresh memory for each batch would cost page faults
  Counts* counts_ = nullptr;
  NearMisses* near_misses_ = nullptr;
};

}  // namespace riffle
