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
    // Nearly every value is in the first slot that it tries. The others are listed with no branch.
    others_.resize(values.size());
    uint32_t* other = others_.data();
    const int shift = shift_;
    for (uint32_t i = 0; i < values.size(); ++i) {
      const T value = values[i];
      const Key key(value);
      const uint32_t number = slots_[hash(key, value) >> shift];
      own[i] = number - 1;
      *other = i;
      other += number == 0 || !is_entry(number - 1, key, value) ? 1 : 0;
    }
    for (const uint32_t i : std::span(others_.data(), other)) own[i] = find_or_add(values[i]);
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

  uint32_t find_or_add(T value) {
    const Key key(value);
    size_t slot = hash(key, value) >> shift_;
    for (; slots_[slot] != 0; slot = after(slot)) {
      if (is_entry(slots_[slot] - 1, key, value)) return slots_[slot] - 1;
    }
    entries_.push_back(value);
    keys_.push_back(key);
    bytes_ += plain_size(value);
    slots_[slot] = static_cast<uint32_t>(entries_.size());
    // A sparse table spares most lookups a second probe.
    if (entries_.size() * 8 > slots_.size()) rehash(slots_.size() * 2);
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
  Buffer<uint32_t> others_;
  size_t bytes_ = 0;  // of the entries, in a page
  int shift_ = 0;
};

}  // namespace riffle::parquet
