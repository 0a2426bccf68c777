#include "riffle/format/arena.h"

#include <algorithm>

namespace riffle {

size_t Arena::size() const {
  size_t total = 0;
  for (const Bytes& block : blocks_) total += block.size();
  return total;
}

void Arena::clear() {
  if (blocks_.empty()) return;
  blocks_.erase(blocks_.begin(), blocks_.end() - 1);
  blocks_.back().clear();
}

void Arena::add_block(size_t count) {
  constexpr size_t kFirstBlock = size_t{4} << 10;
  constexpr size_t kLargestBlock = size_t{1} << 20;
  const size_t usual = blocks_.empty() ? kFirstBlock : 2 * blocks_.back().size();
  blocks_.emplace_back().reserve(std::max(count, std::clamp(usual, kFirstBlock, kLargestBlock)));
}

}  // namespace riffle
