#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "engines/spark/shuffle.h"

namespace riffle::spark {

// Cuts the keys of sorted files into ranges of about equal size.
class Partitioner {
 public:
  // Whether the records of a key may go to several ranges, each of some files.
  using MaySplit = std::function<bool(std::string_view key)>;

  // `keys` are an even sample of the numbered file. A null `may_split` allows none.
  void add(size_t file, uint64_t size, std::vector<std::string> keys, const MaySplit& may_split);

  // There is at least one. A key is split only between two files whose samples have it and allow
  // that, so each of its ranges has some of their records.
  [[nodiscard]] std::vector<KeyRange> ranges(uint64_t most_size);

 private:
  struct Sample {
    Fence fence;  // its file is 0 if the key may not be split
    double size = 0;
  };

  std::vector<Sample> samples_;
};

}  // namespace riffle::spark
