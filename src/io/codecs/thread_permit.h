#pragma once

#include <atomic>

namespace riffle {

// Threads need whole blocks in memory, so of the streams that are open only one has them.
class ThreadPermit {
 public:
  ThreadPermit() : is_held(!is_taken().exchange(true)) {}
  ThreadPermit(const ThreadPermit&) = delete;
  ThreadPermit& operator=(const ThreadPermit&) = delete;
  ~ThreadPermit() {
    if (is_held) is_taken() = false;
  }

  const bool is_held;

 private:
  static std::atomic<bool>& is_taken() {
    static std::atomic<bool> taken;
    return taken;
  }
};

}  // namespace riffle
