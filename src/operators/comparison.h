#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <optional>
#include <span>

#include "operators/column_pairs.h"
#include "operators/keyed_rows.h"
#include "operators/stored_rows.h"

namespace riffle {

// A key whose rows are not the same in two tables. Its cells are those of the ColumnPairs.
struct Difference {
  struct Row {
    RowId id;
    std::span<const Cell> cells;  // empty if the table has no such row
  };

  Row old_row;
  Row new_row;
  std::span<const size_t> changed;  // where both have it: the columns that differ
};

// Finds the differences between two tables, in key order. Rows that are the same cancel out in a
// hash table, if the old table fits one. All others are sorted by key.
class Comparison {
 public:
  struct Counts {
    std::array<std::atomic<uint64_t>, 2> rows{};  // of each side
    std::atomic<uint64_t> added = 0;
    std::atomic<uint64_t> removed = 0;
    std::atomic<uint64_t> changed = 0;
  };

  // Called on many threads, with a writer whose rows land in key order.
  using Describe = std::function<void(const Difference&, StoredRows::Writer&)>;

  // Without `has_keys`, a row's key is all of its values, and may be repeated.
  Comparison(const ColumnPairs& columns, bool has_keys, Counts& counts, Context& context);

  // Each takes prepared work with its keys, at most once in a turn. All old rows come first.
  void add_old(Work& work, Turn& turn);
  void end_old() { index_ = rows_.finish(); }
  void add_new(Work& work, Turn& turn);

  // Throws if a key is repeated.
  void finish(const Describe& describe, StoredRows& stored);

  // The same through a sort of the caller's, which takes all rows, in any order.
  void add(Side side, Sorter& sorter, Work& work, Turn& turn) const;
  void judge(Sorter& sorter, const Describe& describe, StoredRows& stored) const;

 private:
  class Verdict;

  void pack(Side side, Work& work) const;

  const ColumnPairs& columns_;
  bool has_keys_;
  Counts& counts_;
  KeyedRows rows_;
  const RowIndex* index_ = nullptr;
};

}  // namespace riffle
