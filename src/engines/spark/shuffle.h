#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "riffle/format/context.h"
#include "riffle/format/turn.h"
#include "riffle/records.h"

// The two ends of Spark's shuffle, which moves blocks of keyed records and never sees a row.

namespace riffle::spark {

// Collects one share's records by partition, and sends them on in blocks. Not thread-safe.
class Dealer {
 public:
  Dealer(File& out, size_t share, size_t partitions, uint64_t memory)
      : out_(out), share_(share), memory_(memory), piles_(partitions) {}

  void add(size_t partition, std::string_view key, std::string_view value);
  void finish();

 private:
  struct Pile {
    Records keys;
    Records values;
  };

  void send(size_t partition);

  File& out_;
  size_t share_;
  uint64_t memory_;
  std::vector<Pile> piles_;
  uint64_t held_ = 0;
  uint64_t sent_ = 0;
  Bytes block_;
};

// Reads all of a partition's blocks, which come in any order, and passes them to `consume` in the
// order of the input, on all threads.
void gather(File& in, Context& context,
            const std::function<void(const Records& keys, const Records& values, Turn&)>& consume);

}  // namespace riffle::spark
