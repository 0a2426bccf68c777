#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "riffle/format/context.h"
#include "sort/run.h"
#include "util/parallel.h"

namespace riffle {

// A stable sort of any size. Records are sorted in runs of a few megabytes, which suit the cache,
// and the runs are merged. They stay in memory as far as `memory` allows and go to disk beyond
// that; nothing else changes with size.
class Sorter {
 public:
  Sorter(const Ordering& ordering, uint64_t memory, Context& context);

  // Called at most once in each turn of a pipeline that has the context's threads. With turns that
  // do not wait it may be called freely, and the order of equal keys is then a matter of chance.
  void add(const Records& keys, const Records& values, Turn& turn);

  void finish(const SortedConsumer& consume);

 private:
  struct Load {
    [[nodiscard]] uint64_t weight() const;
    Items& sort(const Ordering& ordering, Items& items) const;

    Records keys;
    Records values;
  };
  struct Worker {
    Load load;
    Items items;
    std::optional<RunWriter> writer;
  };

  void write_run(Worker& worker, Run& run);
  [[nodiscard]] size_t fan_in(std::span<const Run> runs) const;
  [[nodiscard]] size_t flush_size() const;
  [[nodiscard]] uint64_t largest_range() const;
  void merge(std::span<const Run> runs, const SortedConsumer& consume);
  std::vector<Run> merge_pass(std::span<const Run> runs, size_t fan_in);

  const Ordering& ordering_;
  Context& context_;
  size_t threads_;
  uint64_t working_memory_;
  uint64_t largest_run_;
  std::unique_ptr<Spill> spill_;

  Gate gate_;
  std::mutex mutex_;
  Load filling_;
  uint64_t total_weight_ = 0;
  uint64_t record_count_ = 0;
  std::deque<Run> runs_;  // a deque, as threads fill in runs while others are added
  std::vector<PerWorker<Worker>> workers_;
};

}  // namespace riffle
