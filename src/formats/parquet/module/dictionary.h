#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "riffle/records.h"
#include "util/padded.h"

namespace riffle::parquet {

// The bytes that a value takes in a plain page, at the most.
template <class T>
size_t plain_size(T value) {
  if constexpr (std::is_same_v<T, std::string_view>) {
    return sizeof(uint32_t) + value.size();
  } else {
    return sizeof value;
  }
}

// Numbers a column's distinct values in order of first appearance. T is an unsigned integer or a
// padded string_view.
template <class T>
class Dictionary {
 public:
  // It is needed before any other call.
  void clear() {
    entries_.clear();
    keys_.clear();
    bytes_ = 0;
    rehash(kFirstSlots);
  }

  // Gives these the next numbers, whether or not any value has them.
  void add(const Records& entries) {
    Buffer<uint32_t> unused;
    for (size_t i = 0; i < entries.size(); ++i) {
      const T entry = entries[i];
      look_up({&entry, 1}, unused);
    }
  }

  // Appends the number of each.
  void look_up(std::span<const T> values, Buffer<uint32_t>& indexes) {
    uint32_t* const own = indexes.room(values.size());
    indexes.set_end(own + values.size());
    for (size_t i = 0; i < values.size(); ++i) {
      const T value = values[i];
      const Key key(value);
      size_t slot = hash(key, value) >> shift_;
      while (slots_[slot] != 0 && !is_entry(slots_[slot] - 1, key, value)) slot = after(slot);
      own[i] = slots_[slot] != 0 ? slots_[slot] - 1 : add(slot, value);
    }
  }

  // False, usually after a glance, once it is clear that the values repeat too little. It has
  // `seen` some of them, and there are no more than `most`.
  [[nodiscard]] bool may_pay(size_t seen, size_t most) const {
    constexpr size_t kGlance = 2048;
    constexpr size_t kMostBytes = size_t{1} << 20;
    const bool all_differ = seen >= kGlance && entries_.size() > seen - seen / 64;
    return most > 0 && !all_differ && entries_.size() <= most / 3 && bytes_ <= kMostBytes;
  }

  [[nodiscard]] std::span<const T> entries() const { return entries_; }

 private:
  static constexpr size_t kFirstSlots = 256;
  static constexpr size_t kSparseUpTo = size_t{16} << 10;
  static constexpr uint64_t kMultiplier = 0x9E37'79B9'7F4A'7C15;
  static constexpr bool kIsText = std::is_same_v<T, std::string_view>;

  // For a text, all of a short one, so that most comparisons need no loop.
  using Key = std::conditional_t<kIsText, TextStart, T>;

  static uint64_t mix(uint64_t hash, uint64_t word) {
    return (std::rotl(hash, 29) ^ word) * kMultiplier;
  }

  // The high bits are the good ones.
  static uint64_t hash(const Key& key, T value) {
    if constexpr (kIsText) {
      const auto [low, high] = key.halves;
      uint64_t hash = mix(mix(value.size(), low[0]), low[1]);
      if (value.size() > sizeof low) hash = mix(mix(hash, high[0]), high[1]);
      for (size_t at = TextStart::kSize; at < value.size(); at += sizeof hash) {
        hash = mix(hash, load_word(value.data() + std::min(at, value.size() - sizeof hash)));
      }
      return hash;
    } else {
      return mix(0, key);
    }
  }

  [[nodiscard]] bool is_entry(uint32_t index, const Key& key, T value) const {
    if constexpr (kIsText) {
      if (value.size() > TextStart::kSize) return entries_[index] == value;
      return (int{keys_[index] == key} & int{entries_[index].size() == value.size()}) != 0;
    } else {
      return keys_[index] == key;
    }
  }

  [[gnu::noinline]] uint32_t add(size_t slot, T value) {
    entries_.push_back(value);
    keys_.push_back(Key(value));
    bytes_ += plain_size(value);
    slots_[slot] = static_cast<uint32_t>(entries_.size());
    // A sparse table spares most lookups a second, mispredicted, probe.
    const size_t room = slots_.size() < kSparseUpTo ? slots_.size() / 64 : slots_.size() / 4;
    if (entries_.size() > room) rehash(slots_.size() * 2);
    return static_cast<uint32_t>(entries_.size() - 1);
  }

  void rehash(size_t slots) {
    slots_.resize(slots);
    std::ranges::fill(slots_, 0U);
    shift_ = 64 - std::countr_zero(slots);
    for (uint32_t i = 0; i < entries_.size(); ++i) {
      size_t slot = hash(keys_[i], entries_[i]) >> shift_;
      while (slots_[slot] != 0) slot = after(slot);
      slots_[slot] = i + 1;
    }
  }

  [[nodiscard]] size_t after(size_t slot) const { return (slot + 1) & (slots_.size() - 1); }

  Buffer<T> entries_;
  Buffer<Key> keys_;
  Buffer<uint32_t> slots_;  // an entry's index plus one, or 0
  size_t bytes_ = 0;        // of the entries, in a page
  int shift_ = 0;
};

}  // namespace riffle::parquet
