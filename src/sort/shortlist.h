#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "riffle/format/batch.h"
#include "sort/sorted_stream.h"

namespace riffle {

// Stands before a sort of which only the first records are wanted, and lets through only those that
// may be among them. If they are too many to hold, it lets all through.
class Shortlist {
 public:
  // `sort` must outlive it.
  Shortlist(uint64_t wanted, const KeyedConsumer& sort, const Budget& budget);

  // Filters out of a batch, with their keys, some of the rows that add() would drop.
  void screen(Batch& batch, Records& keys);
  // As a KeyedConsumer.
  void add(const Records& keys, const Records& values, Turn& turn);

  // Passes on what it holds, and returns how many records it has dropped.
  uint64_t finish();

 private:
  std::vector<uint32_t> rows_before_bar(const Records& keys);
  void hold(const Records& keys, const Records& values, std::span<const uint32_t> rows);
  void cut();
  void release(Turn turn);

  uint64_t wanted_;
  const KeyedConsumer& sort_;
  uint64_t memory_;

  Gate gate_;
  Records keys_;
  Records values_;
  uint64_t dropped_ = 0;
  bool is_open_ = false;  // it has given up holding

  // As many records as are wanted have this key or a lesser one.
  std::mutex mutex_;
  std::optional<std::string> bar_;
};

}  // namespace riffle
