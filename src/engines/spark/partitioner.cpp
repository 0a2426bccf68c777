#include "engines/spark/partitioner.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace riffle::spark {

void Partitioner::add(size_t file, uint64_t size, std::vector<std::string> keys,
                      const MaySplit& may_split) {
  for (std::string& key : keys) {
    const bool splits = may_split && key.size() < kLongestFence && may_split(key);
    samples_.push_back({{std::move(key), splits ? file : 0},
                        static_cast<double>(size) / static_cast<double>(keys.size())});
  }
}

std::vector<KeyRange> Partitioner::ranges(uint64_t most_size) {
  std::ranges::sort(samples_, {}, &Sample::fence);
  double total = 0;
  for (const Sample& sample : samples_) total += sample.size;
  const double wanted = total / (std::floor(total / static_cast<double>(most_size)) + 1);

  std::vector<KeyRange> ranges(1);
  double held = 0;
  for (size_t i = 0; i < samples_.size(); held += samples_[i++].size) {
    if (i == 0 || held < wanted) continue;
    const Fence& before = samples_[i - 1].fence;
    Fence fence = samples_[i].fence;
    if (fence.key != before.key) {
      fence.file = 0;
    } else if (before.file == 0 || before.file == fence.file) {
      continue;
    }
    ranges.back().to = fence;
    ranges.push_back({.from = std::move(fence)});
    held = 0;
  }
  return ranges;
}

}  // namespace riffle::spark
