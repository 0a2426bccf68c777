#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/spill.h"
#include "riffle/format/batch.h"
#include "riffle/records.h"
#include "util/parallel.h"

namespace riffle {

// Appends the key of each row's group: its values in the given columns.
void encode_group_keys(const Batch& batch, std::span<const size_t> columns, Records& out);

// Deals records out to groups, which are numbered from 0 in order of first appearance.
//
// Records are collected for a few megabytes and then sorted by group, so that each group is written
// in large pieces. The first `live_groups` get theirs at once. The others' wait in a spill until
// replay(), so any number of groups needs few descriptors and little memory.
class Grouper {
 public:
  struct Handlers {
    // Called for each new group, in order.
    std::function<void(std::vector<std::string> values)> start;
    // Called for live groups, one call at a time for each; start() may run meanwhile.
    std::function<void(size_t group, RecordSpan)> write;
  };

  Grouper(size_t live_groups, Handlers handlers, Context& context);

  // Called at most once in each turn of a pipeline that has the context's threads.
  void add(const Records& keys, const Records& records, Turn& turn);
  void finish();

  // After finish(): passes on the records that a group was not given at once. Thread-safe.
  void replay(size_t group, const std::function<void(RecordSpan)>& write) const;

 private:
  struct Group {
    std::string_view key;
    uint32_t number;
  };
  struct Round {
    Records records;
    Buffer<uint32_t> groups;
  };
  struct Worker {
    std::vector<const Group*> recent;  // by hash: spares most rows the shared table
    Buffer<uint32_t> groups;
    std::vector<std::pair<uint32_t, uint32_t>> misses;  // a row and its place in `recent`
    Round round;
    Records sorted;
  };

  static void look_up_recent(const Records& keys, Worker& worker);
  const Group& find_or_start(std::string_view key);
  void deal(Worker& worker, size_t group_count, Turn& turn);
  void spill(const Records& records, std::span<const uint32_t> order,
             std::span<const uint32_t> starts);

  size_t live_groups_;
  Handlers handlers_;
  uint64_t largest_round_;
  std::vector<PerWorker<Worker>> workers_;

  Gate collecting_;
  Arena keys_;
  std::deque<Group> groups_;
  std::unordered_map<std::string_view, const Group*> by_key_;
  Round filling_;

  std::vector<Gate> lanes_;  // by first group
  Gate spilling_;
  Spill spill_;
  std::vector<Spill::Extent> latest_;  // by group; each extent starts with the one before it
};

}  // namespace riffle
