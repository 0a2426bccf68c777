#pragma once

#include <cstddef>
#include <functional>

#include "riffle/format/turn.h"

namespace riffle {

// Runs an ordered pipeline on up to `threads` threads, the caller's among them. A thread calls
// `claim` to take the next item (one at a time; false when none is left) and then `process`.
//
// If items fail, the earliest one's exception is thrown, after all items before it have finished.
// Other threads start only once there is a second item.
void run_ordered(size_t threads, const std::function<bool(Turn&)>& claim,
                 const std::function<void(Turn&)>& process);

// Calls `work` for each index below `count`, with the same rule for failures.
void parallel_for(size_t threads, size_t count, const std::function<void(size_t, Turn&)>& work);

// Keeps neighbouring threads' scratch space off each other's cache lines.
template <class T>
struct alignas(128) PerWorker : T {};

}  // namespace riffle
