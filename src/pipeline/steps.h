#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "riffle/format/batch.h"

namespace riffle {

// Checks, filters or adds to the rows of a batch that has a table's working columns. Thread-safe.
class Step {
 public:
  virtual ~Step() = default;
  virtual void apply(Batch& batch) const = 0;
  // Whether it may be given a batch that has vectors.
  [[nodiscard]] virtual bool takes_vectors() const { return false; }
};

// A table's steps, in their order.
class Steps {
 public:
  [[nodiscard]] size_t size() const { return steps_.size(); }
  [[nodiscard]] bool empty() const { return steps_.empty(); }

  const Step& add(std::unique_ptr<Step> step) { return *steps_.emplace_back(std::move(step)); }
  // The same for a step that needs no step after the `first` of hoist(), and finds what filters
  // need.
  void add_before_filters(std::unique_ptr<Step> step) { leading_.insert(&add(std::move(step))); }
  // Moves a filter and the steps that it needs before the others from `first` on. At the very
  // front, it sees even the rows whose faults a reader has deferred.
  void hoist(const std::set<const Step*>& filter, size_t first);
  [[nodiscard]] bool starts_with_filter() const { return filter_end_ > 0; }

  // Applies those from `first` on, and returns where it stopped: at the end, or after a step that
  // left the batch an overflow.
  size_t apply(Batch& batch, size_t first) const;
  // Whether the filter at the front drops every row, and finds no fault.
  bool drops_all(Batch& batch) const;

  // Set if that filter looks only at columns as they are read, so that a reader can use it too.
  struct EarlyFilter {
    std::vector<size_t> columns;                    // ascending
    std::function<bool(Batch&)> drops_all_between;  // as in Screen, but with the working columns
  };
  std::optional<EarlyFilter> early_filter;

 private:
  void apply_one(Batch& batch, size_t step) const;

  std::vector<std::unique_ptr<Step>> steps_;
  std::set<const Step*> leading_;
  size_t filter_end_ = 0;
};

}  // namespace riffle
