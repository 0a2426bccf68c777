#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <vector>

#include "sort/ordering.h"

namespace riffle {
namespace {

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
  static constexpr size_t kFew = 6;

  // Items, in their first order, whose keys agree up to `depth` once padded with zeros.
  struct Tie {
    std::span<uint64_t> words;
    size_t depth;
  };

  [[nodiscard]] std::string_view key(uint64_t word) const {
    return items_[word & index_mask_].key();
  }

  [[nodiscard]] size_t shared_depth(const Tie& tie) const {
    std::string_view shared = key(tie.words.front());
    for (const uint64_t word : tie.words) {
      if (shared.size() <= tie.depth) return tie.depth;
      shared = {shared.data(), shared_length(shared, key(word), tie.depth)};
    }
    return std::max(shared.size(), tie.depth);
  }

  void refine(const Tie& tie) {
    const size_t depth = shared_depth(tie);
    size_t shortest = SIZE_MAX;
    size_t longest = 0;
    for (uint64_t& word : tie.words) {
      const std::string_view text = key(word);
      shortest = std::min(shortest, text.size());
      longest = std::max(longest, text.size());
      word = (bytes_at(text, depth) & ~index_mask_) | (word & index_mask_);
    }
    const bool is_exhausted = longest <= depth;
    if (is_exhausted) {
      // Only trailing zeros can tell these keys apart.
      for (uint64_t& word : tie.words) word |= key(word).size() << index_bits_;
    }
    if (!std::ranges::is_sorted(tie.words)) {
      sorter_(tie.words.data(), tie.words.size(), hwy::SortAscending());
    }
    // Keys of one size that fit in their words tie only if they are equal.
    const size_t next_depth = depth + (64 - index_bits_) / 8;
    if (!is_exhausted && (shortest < longest || longest > next_depth)) {
      split_ties(tie.words, next_depth);
    }
  }

  void split_ties(std::span<uint64_t> words, size_t depth) {
    for (size_t first = 0; first + 1 < words.size();) {
      size_t last = first + 1;
      while (last < words.size() && (words[last] ^ words[first]) <= index_mask_) ++last;
      if (last - first > kFew) {
        pending_.push_back({words.subspan(first, last - first), depth});
      } else if (last - first > 1) {
        sort_few(words.subspan(first, last - first), depth);
      }
      first = last;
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

  // The eight bytes from `depth`, the first one highest, with zeros past the key's end.
  static uint64_t bytes_at(std::string_view text, size_t depth) {
    return text.size() <= depth ? 0 : leading_word({text.data() + depth, text.size() - depth});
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
