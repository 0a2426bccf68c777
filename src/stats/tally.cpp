#include "stats/tally.h"

#include <algorithm>
#include <array>
#include <utility>

#include "util/hash.h"

namespace riffle {

inline Tally::Slot& Tally::slot_for(uint64_t hash) {
  const size_t mask = slots_.size() - 1;
  size_t at = hash & mask;
  while (slots_[at].hash != hash && slots_[at].count != 0) at = (at + 1) & mask;
  return slots_[at];
}

void Tally::add(const ValueChunks& chunk, ChunkPlaces places, std::vector<uint16_t>& news) {
  const std::string_view* const texts = chunk.texts().data();
  std::array<Sketch::Counted, ValueChunks::kMostValues> values;
  uint64_t total = 0;
  for (size_t i = 0; i < places.size(); ++i) {
    values[i] = {hash_padded(texts[places[i]]), chunk.count(places[i])};
    total += values[i].count;
  }
  count_ += total;
  size_t i = 0;
  for (; i < places.size() && !sketch_; ++i) {
    if (Slot& slot = slot_for(values[i].hash); slot.count > 0) [[likely]] {
      slot.count += values[i].count;
    } else {
      insert({values[i].hash, values[i].count, chunk.id(places[i])}, texts[places[i]]);
      news.push_back(places[i]);
    }
  }
  news.insert(news.end(), places.begin() + static_cast<ptrdiff_t>(i), places.end());
  for (Sketch* const sketch = sketch_.get(); i < places.size(); ++i) {
    sketch->add(values[i].hash, values[i].count);
  }
}

void Tally::merge(const Tally& other) {
  count_ += other.count_;
  if (other.sketch_) {
    if (!sketch_) become_sketch();
    return sketch_->merge(*other.sketch_);
  }
  for (const Slot& theirs : other.slots_) {
    if (theirs.count == 0) continue;
    if (sketch_) {
      sketch_->add(theirs.hash, theirs.count);
    } else if (Slot& own = slot_for(theirs.hash); own.count > 0) {
      own.count += theirs.count;
      own.first = std::min(own.first, theirs.first);
    } else {
      insert(theirs, other.text_of(theirs));
    }
  }
}

size_t Tally::footprint() const {
  return sketch_ ? sizeof(Sketch) : slots_.size() * sizeof(Slot) + texts_.size();
}

std::vector<CommonValue> Tally::commonest(size_t count) const {
  std::vector<Slot> top(std::min(count, size_));
  std::ranges::partial_sort_copy(slots_, top, kIsCommoner);
  std::vector<CommonValue> values;
  for (const Slot& slot : top) {
    values.push_back({slot.hash, slot.count, slot.first, std::string(text_of(slot))});
  }
  return values;
}

void Tally::insert(Slot value, std::string_view text) {
  constexpr size_t kLongestKept = 100;
  // A small table is kept sparse, as a collision costs a mispredicted branch.
  constexpr size_t kSparseUpTo = 1024;
  value.text_begin = static_cast<uint32_t>(texts_.size());
  value.text_size = static_cast<uint32_t>(text.size() <= kLongestKept ? text.size() : 0);
  texts_.append(text.substr(0, value.text_size));
  slot_for(value.hash) = value;
  if (++size_ > kMostExact) return become_sketch();
  while (size_ * (size_ < kSparseUpTo ? 8 : 3) > slots_.size()) rehash(2 * slots_.size());
}

void Tally::rehash(size_t slot_count) {
  for (const Slot& value : std::exchange(slots_, std::vector<Slot>(slot_count))) {
    if (value.count > 0) slot_for(value.hash) = value;
  }
}

void Tally::become_sketch() {
  sketch_ = std::make_unique<Sketch>();
  for (const Slot& value : std::exchange(slots_, {})) {
    if (value.count > 0) sketch_->add(value.hash, value.count);
  }
  texts_ = {};
}

}  // namespace riffle
