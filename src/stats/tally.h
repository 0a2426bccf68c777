#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "operators/row_id.h"
#include "riffle/buffer.h"
#include "stats/sketch.h"
#include "stats/value_chunks.h"

namespace riffle {

struct CommonValue {
  uint64_t hash = 0;
  uint64_t count = 0;
  RowId first;
  std::string text;
};

// Puts the commoner first, and of equals the earlier.
inline constexpr auto kIsCommoner = [](const auto& a, const auto& b) {
  return a.count != b.count ? a.count > b.count : a.first < b.first;
};

// Counts a column's different values, by their hashes, in bounded memory. What it finds does not
// depend on how they are shared among tallies that are then merged.
class Tally {
 public:
  static constexpr size_t kMostExact = 10'000;

  // Takes the values at these places, which come after all that it has, and appends to `news` the
  // places of those that it may not have met before.
  void add(const ValueChunks& chunk, ChunkPlaces places, std::vector<uint16_t>& news);
  void merge(const Tally& other);

  [[nodiscard]] size_t footprint() const;

  [[nodiscard]] uint64_t count() const { return count_; }
  [[nodiscard]] uint64_t distinct() const { return sketch_ ? sketch_->distinct() : size_; }

  // Null while there are at most kMostExact different values.
  [[nodiscard]] const Sketch* sketch() const { return sketch_.get(); }
  // Until then: the `count` commonest. A long one lacks its text.
  [[nodiscard]] std::vector<CommonValue> commonest(size_t count) const;

 private:
  struct Slot {
    uint64_t hash = 0;
    uint64_t count = 0;  // 0 if it is empty
    RowId first;
    uint32_t text_begin = 0;
    uint32_t text_size = 0;
  };

  [[nodiscard]] std::string_view text_of(const Slot& slot) const {
    return texts_.view().substr(slot.text_begin, slot.text_size);
  }
  Slot& slot_for(uint64_t hash);
  void insert(Slot value, std::string_view text);
  void rehash(size_t slot_count);
  void become_sketch();

  uint64_t count_ = 0;
  std::vector<Slot> slots_ = std::vector<Slot>(2);
  size_t size_ = 0;
  Bytes texts_;
  std::unique_ptr<Sketch> sketch_;
};

}  // namespace riffle
