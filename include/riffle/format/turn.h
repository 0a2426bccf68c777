#pragma once

#include <cstddef>
#include <utility>

namespace riffle {

// Names one ordered section of a pipeline. Only its address matters.
struct Gate {};

class Scheduler;

// One item's trip through a parallel pipeline. A thread takes an item and carries it through every
// stage; stages run side by side except inside in_order(). A default Turn belongs to no pipeline
// and never waits, which lets serial code call the same stages.
class Turn {
 public:
  Turn() = default;
  // One that never waits either, for a thread of a pipeline.
  explicit Turn(size_t worker) : worker_(worker) {}
  Turn(Scheduler& scheduler, size_t worker) : scheduler_(&scheduler), worker_(worker) {}

  // Runs `section` once every earlier item has left this gate or has finished. So sections of one
  // gate never overlap, and they run in input order. An item may skip a gate, but may pass it only
  // once. Throws, without running the section, if an earlier item has failed.
  template <class Section>
  void in_order(const Gate& gate, Section&& section) {
    if (scheduler_ != nullptr) enter(gate);
    std::forward<Section>(section)();
    if (scheduler_ != nullptr) leave(gate);
  }

  // Which of the pipeline's threads this is, from 0: an index for scratch space.
  [[nodiscard]] size_t worker() const { return worker_; }

 private:
  void enter(const Gate& gate);
  void leave(const Gate& gate);

  Scheduler* scheduler_ = nullptr;
  size_t worker_ = 0;
};

}  // namespace riffle
