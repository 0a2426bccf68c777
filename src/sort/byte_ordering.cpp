#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include "sort/ordering.h"

namespace riffle {
namespace {

// Some of a key's bytes, from a depth on. It has zeros past its end.
std::string_view from_depth(std::string_view key, size_t depth) {
  const size_t skipped = std::min(depth, key.size());
  return {key.data() + skipped, key.size() - skipped};
}

// Makes a number that compares as keys do, of their first few bytes that are not the same in all.
// Keys of several columns have many that are: marks between values, and digits that do not vary.
class TellingBytes {
 public:
  // `differences` has a bit wherever two keys differ.
  explicit TellingBytes(const TextStart& differences) {
    const auto bytes = std::bit_cast<std::array<char, TextStart::kSize>>(differences);
    size_t count = 0;
    places_.fill(TextStart::kSize);
    for (size_t place = 0; place < bytes.size(); ++place) {
      if (bytes[place] != 0 && count < places_.size())
        places_[count++] = static_cast<uint8_t>(place);
      const size_t half_unused = 4 * (sizeof(uint64_t) - count);
      masks_[place + 1] = ~uint64_t{0} << half_unused << half_unused;
    }
    are_adjacent_ = count == 0 || places_[count - 1] - places_[0] + 1 == static_cast<int>(count);
  }

  // Of the one with this number; or past the last, the end of what was looked at.
  [[nodiscard]] size_t place(size_t number) const { return places_[number]; }

  [[nodiscard]] uint64_t of(std::string_view key) const {
    if (are_adjacent_) return leading_word(from_depth(key, places_[0]));
    uint64_t word = 0;
#pragma GCC unroll 8
    for (const uint8_t place : places_) word = word << 8 | static_cast<uint8_t>(key.data()[place]);
    return word << 8 * (sizeof word - places_.size()) &
           masks_[std::min(key.size(), TextStart::kSize)];
  }

 private:
  std::array<uint8_t, 7> places_;
  bool are_adjacent_;
  std::array<uint64_t, TextStart::kSize + 1> masks_{};  // by a key's size: the bytes that it has
};

// Sorts 64-bit words that hold some bits of a key above an item's index, so that a plain SIMD sort
// of integers is stable. Words that tie are refilled from further into their keys and sorted again.
class ByteSort {
 public:
  explicit ByteSort(Items& items)
      : items_(items.items.data()),
        words_(items.order),
        index_bits_(static_cast<size_t>(std::bit_width(items.items.size()))),
        index_mask_((uint64_t{1} << index_bits_) - 1) {}

  void run() {
    std::iota(words_.begin(), words_.end(), uint64_t{0});
    if (words_.size() > 1) pending_.push_back({words_, 0});
    while (!pending_.empty()) {
      const Tie tie = pending_.back();
      pending_.pop_back();
      refine(tie);
    }
    for (uint64_t& word : words_) word &= index_mask_;
  }

 private:
  static constexpr ptrdiff_t kFew = 6;

  // Items, in their first order, whose keys agree up to `depth` once padded with zeros.
  struct Tie {
    std::span<uint64_t> words;
    size_t depth;
  };

  [[nodiscard]] std::string_view key(uint64_t word) const {
    return items_[word & index_mask_].key();
  }

  // What the keys of a tie are like from its depth on.
  struct Spread {
    size_t shortest = SIZE_MAX;
    size_t longest = 0;
    TextStart differences;
  };

  [[nodiscard]] Spread spread_of(const Tie& tie) const {
    Spread spread;
    const TextStart first(from_depth(key(tie.words.front()), tie.depth));
    for (const uint64_t word : tie.words) {
      const std::string_view text = key(word);
      spread.shortest = std::min(spread.shortest, text.size());
      spread.longest = std::max(spread.longest, text.size());
      spread.differences.add_differences(first, TextStart(from_depth(text, tie.depth)));
    }
    return spread;
  }

  void refine(const Tie& tie) {
    const Spread spread = spread_of(tie);
    const TellingBytes telling(spread.differences);
    if (telling.place(0) > TextStart::kSize - sizeof(uint64_t) &&
        spread.longest > tie.depth + TextStart::kSize) {
      return pending_.push_back({tie.words, tie.depth + telling.place(0)});
    }
    const uint64_t index_mask = index_mask_;
    const bool is_exhausted = telling.place(0) == TextStart::kSize;
    if (is_exhausted && spread.shortest == spread.longest) return;
    for (uint64_t& word : tie.words) {
      const std::string_view text = key(word);
      // In the end, only trailing zeros can tell keys apart.
      const uint64_t bits =
          is_exhausted ? text.size() << index_bits_ : telling.of(from_depth(text, tie.depth));
      word = (bits & ~index_mask) | (word & index_mask);
    }
    if (!std::ranges::is_sorted(tie.words)) {
      sorter_(tie.words.data(), tie.words.size(), hwy::SortAscending());
    }
    // Keys of one size that fit in their words tie only if they are equal.
    const size_t next_depth =
        tie.depth + telling.place(std::min<size_t>((64 - index_bits_) / 8, 6));
    if (!is_exhausted && (spread.shortest < spread.longest || spread.longest > next_depth)) {
      split_ties(tie.words, next_depth);
    }
  }

  void split_ties(std::span<uint64_t> words, size_t depth) {
    const auto ties = [mask = index_mask_](uint64_t a, uint64_t b) { return (a ^ b) <= mask; };
    for (auto last = words.begin();;) {
      const auto first = std::adjacent_find(last, words.end(), ties);
      if (first == words.end()) return;
      last = std::find_if_not(first + 2, words.end(), std::bind_front(ties, *first));
      if (last - first > kFew) {
        pending_.push_back({{first, last}, depth});
      } else {
        sort_few({first, last}, depth);
      }
    }
  }

  void sort_few(std::span<uint64_t> words, size_t depth) const {
    for (size_t i = 1; i < words.size(); ++i) {
      const uint64_t word = words[i];
      size_t to = i;
      for (; to > 0 && compare_padded(key(words[to - 1]), key(word), depth) > 0; --to) {
        words[to] = words[to - 1];
      }
      words[to] = word;
    }
  }

  const Item* items_;
  std::span<uint64_t> words_;
  size_t index_bits_;
  uint64_t index_mask_;
  std::vector<Tie> pending_;
  hwy::Sorter sorter_;
};

class ByteOrdering final : public Ordering {
 public:
  [[nodiscard]] int compare(std::string_view a, std::string_view b) const override {
    return a.compare(b);
  }

  void sort(Items& items) const override {
    items.order.clear();
    items.order.resize(items.items.size());
    ByteSort(items).run();
  }
};

}  // namespace

const Ordering& Ordering::by_bytes() {
  static const ByteOrdering kOrdering;
  return kOrdering;
}

}  // namespace riffle
