#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "riffle/env.h"
#include "riffle/options.h"

namespace riffle {

// A job's share of the machine.
struct Budget {
  size_t threads = 1;
  size_t block_size = 0;  // about how many bytes a batch should hold
  size_t open_files = 0;  // for inputs and outputs that are open at the same time
  uint64_t memory = 0;    // what is left once every thread has its batch
  std::string tmp_dir;

  // The part of `memory` that a job which streams may use.
  [[nodiscard]] uint64_t streaming_memory() const;
};

// Spreadsheet number formats, numbered so that a cell can carry one. Style 0 is none. Thread-safe.
class Styles {
 public:
  uint16_t add(std::string_view format);
  [[nodiscard]] std::string format(uint16_t style) const;
  [[nodiscard]] size_t size() const;

 private:
  mutable std::mutex mutex_;
  std::deque<std::string> formats_{""};
};

// What every part of one running job shares. It outlives them all, and is thread-safe.
class Context {
 public:
  // `observer` must outlive the context.
  Context(const Resources& resources, const Observer& observer);

  [[nodiscard]] Env& env() const { return env_; }
  [[nodiscard]] const Budget& budget() const { return budget_; }
  Styles& styles() { return styles_; }

  // Tells the user of a decision. Repeats are dropped, so a second pass may say the same again.
  void note(const std::string& text);
  // Runs `work`, and only then passes its notes on, in an order that does not depend on threads.
  void sort_notes_of(const std::function<void()>& work);
  void report_fault(const std::string& text);

  // Progress. advance() throws if the caller has asked the job to stop.
  void begin_phase(std::string_view name, uint64_t total);
  void advance(uint64_t amount);

  // What `make` returned the first time that this job asked for `key`. Lets all inputs share a
  // thing that is costly to make, or that comes from a pipe. `make` may ask for another key.
  template <class Make>
  const auto& once(const std::string& key, Make make) {
    using Value = decltype(make());
    const std::scoped_lock lock(shared_mutex_);
    std::shared_ptr<const void>& value = shared_[key];
    if (!value) value = std::make_shared<const Value>(make());
    return *static_cast<const Value*>(value.get());
  }

 private:
  const Observer& observer_;
  Env& env_;
  Budget budget_;
  Styles styles_;
  std::mutex mutex_;
  std::set<std::string> notes_;
  std::optional<std::vector<std::string>> held_notes_;
  Progress progress_;
  std::recursive_mutex shared_mutex_;
  std::map<std::string, std::shared_ptr<const void>> shared_;
};

}  // namespace riffle
