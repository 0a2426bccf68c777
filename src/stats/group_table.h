#pragma once

#include <memory>
#include <span>
#include <vector>

#include "expr/aggregates.h"
#include "pipeline/feed.h"
#include "sort/sorter.h"

namespace riffle {

// One thread's partial totals. Whenever they outgrow its memory, and at the end, they go to a sort
// that brings each group's parts together. Its records there are:
//
//   a part    key: the group's.  value: that key's size, the id and the packed key columns of the
//             group's first row, and each aggregate's packed state
//   a value   key: the group's, the aggregate's number, and the value's.  value: the size of the
//             group's key, and what the aggregate gave
class GroupTable {
 public:
  static constexpr size_t kNumberSize = sizeof(uint32_t);

  // Of the aggregate, from what follows the group's key.
  static uint32_t number_in(std::string_view rest) {
    return __builtin_bswap32(static_cast<uint32_t>(load_word(rest.data())));
  }

  // What all threads share. It must outlive their tables.
  struct Design {
    std::vector<size_t> key_columns;
    std::vector<expr::Aggregate> aggregates;
    uint64_t memory;  // for each table
  };

  GroupTable(const Design& design, Sorter& sorter, size_t worker);

  // Adds the rows of work that has their keys, and rejects those that an aggregate cannot read.
  // `key_numbers` says which key each row has, and is empty if each has its own.
  void add(Work& work, std::span<const uint32_t> key_numbers);
  void flush();

 private:
  void flush_full();
  void find_groups(const expr::Frame& frame, const expr::Places& places, const Work& work);
  void find_shared_groups(const expr::Frame& frame, const expr::Places& places, const Work& work,
                          std::span<const uint32_t> key_numbers);
  uint32_t find_group(std::string_view key, uint32_t hash, const Batch& batch, size_t row);
  void add_group(std::string_view key, const Batch& batch, size_t row);
  void make_room(size_t groups);
  void grow();
  [[nodiscard]] uint64_t& slot_for(std::string_view key, uint32_t hash);
  [[nodiscard]] uint64_t footprint() const;
  void begin_record(std::string_view group_key);
  void end_record();
  void hand_over();

  const Design& design_;
  Sorter& sorter_;
  size_t worker_;
  uint64_t memory_;
  uint64_t rows_ = 0;  // since the last flush
  std::vector<std::unique_ptr<expr::Accumulator>> accumulators_;

  Buffer<uint64_t> slots_;  // 0, or the low half of a key's hash over its group's number plus one
  Records keys_;
  Records first_rows_;
  Arena arena_;
  std::vector<uint32_t> groups_;  // of the places of a chunk
  std::vector<uint32_t>
      groups_of_keys_;  // where rows share keys: of those that have been looked up

  Records sort_keys_;
  Records sort_values_;
};

}  // namespace riffle
