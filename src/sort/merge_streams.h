#pragma once

#include <cstdint>
#include <functional>

#include "riffle/format/context.h"
#include "sort/ordering.h"

namespace riffle {

// Reads numbered streams, side by side. `worker` is below the number of threads, and names the
// scratch space that holds a block from next() until the following one. A consumer needs its own.
struct StreamReader {
  struct Block {
    const Records& keys;
    const Records& values;
  };

  // As in Reader, each stream being a pipeline of its own.
  std::function<bool(size_t stream, size_t worker)> next;
  std::function<Block(size_t stream, size_t worker, Turn&)> decode;
};

// Merges sorted streams as they are read; ties go to the earlier stream. In each turn a thread
// sorts a range of keys from all streams and hands it on, and then tops up those that run low.
//
// If streams fail, the earliest one that would is reported, however far each had been read.
void merge_streams(size_t streams, const StreamReader& read, const Ordering& ordering,
                   size_t threads, uint64_t memory, const SortedConsumer& consume);

// The memory that it takes to keep a file open as one of the streams.
uint64_t lane_memory(bool is_compressed);

// How much to read at a time from each of so many streams.
size_t lane_block_size(size_t streams, const Budget& budget);

}  // namespace riffle
