#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "operators/match_keys.h"

namespace riffle {

// Where all key columns have small dictionaries or are constant, it makes a key once for each
// combination of their entries, and not for each row. Not thread-safe.
class EntryKeys {
 public:
  // Refills `out`, and returns which of those keys each row has. Empty if the batch does not suit,
  // or has a bad record, so that every row needs a key of its own.
  std::span<const uint32_t> encode(const MatchKeys& keys, const Batch& batch, Records& out);

 private:
  bool number_combinations(std::span<const size_t> columns, const Batch& batch);
  void copy_first_rows(std::span<const size_t> columns, const Batch& batch);

  Buffer<uint32_t> of_rows_;
  Buffer<uint32_t> of_combinations_;
  Buffer<uint32_t> first_rows_;  // for each key
  Batch firsts_;                 // those rows, with only their key columns
  std::vector<Cell> constants_;
};

}  // namespace riffle
