#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "operators/row_id.h"
#include "riffle/format/turn.h"
#include "riffle/records.h"
#include "util/varint.h"

namespace riffle {

// A hash table of keyed records that takes only what fits its memory. It is filled, then built,
// and then searched, each on any number of threads.
class RowIndex {
 public:
  // Lies in the index's memory, followed by its key and value.
  class Entry {
   public:
    [[nodiscard, gnu::always_inline]] std::string_view key() const {
      return sized(reinterpret_cast<const char*>(this + 1));
    }
    [[nodiscard, gnu::always_inline]] std::string_view value() const {
      return sized(key().data() + key().size());
    }
    // The next that was added with the same key.
    [[nodiscard]] const Entry* next() const { return next_; }

    // For whoever searches, to note a row that found this one. No row is on line 0.
    mutable std::atomic<RowId> finder;

   private:
    friend RowIndex;

    [[gnu::always_inline]] static std::string_view sized(const char* from) {
      return take_sized(from);
    }

    const Entry* next_ = nullptr;
  };

  explicit RowIndex(uint64_t memory) : memory_left_(memory) {}

  // Called at most once in each turn. Returns false, and takes none of them, once it is full.
  bool add(const Records& keys, const Records& values, Turn& turn);
  [[nodiscard]] bool is_full() const { return is_full_; }

  void build(size_t threads);
  // Gives back the memory that only find() needs.
  void end_search() { slots_ = {}; }

  // Sets the first entry with each of the keys, or null.
  void find(const Records& keys, Buffer<const Entry*>& found) const;

  // The entries that one call of add() made are a segment. They are numbered in order.
  [[nodiscard]] size_t segment_count() const { return segments_.size(); }
  template <class Use>
  void for_each_in(size_t segment, Use use) const {
    for (const char* at = segments_[segment].data();
         at != std::to_address(segments_[segment].end());) {
      const auto& entry = *reinterpret_cast<const Entry*>(at);
      at += size_of(entry.key(), entry.value());
      use(entry);
    }
  }

 private:
  struct Hashed {
    const Entry* entry;
    uint64_t hash;
  };

  static size_t size_of(std::string_view key, std::string_view value) {
    const size_t size = sizeof(Entry) + sized_length(key.size()) + sized_length(value.size());
    return (size + alignof(Entry) - 1) / alignof(Entry) * alignof(Entry);
  }

  std::span<char> claim(size_t size, size_t count);
  void hash_segment(size_t segment, std::vector<Hashed>& out) const;
  // Returns false if some key repeats.
  bool place_unique(size_t threads);
  void place_in_order();
  [[nodiscard]] size_t slot_of(uint64_t hash) const;
  // The first slot from this one that is empty or may have a key with the hash.
  [[nodiscard]] size_t next_tagged(size_t slot, uint64_t hash) const;
  // From this one on, the slot that has the key, or the empty one in which it belongs.
  [[nodiscard]] size_t probe(std::string_view key, uint64_t hash, size_t slot) const;

  Gate gate_;
  uint64_t memory_left_;
  bool is_full_ = false;
  size_t count_ = 0;
  size_t entry_bytes_ = 0;
  std::vector<Bytes> chunks_;
  std::vector<std::span<char>> segments_;
  Buffer<uint64_t> slots_;  // 0, or an entry's address under some bits of its key's hash
};

}  // namespace riffle
