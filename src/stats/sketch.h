#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <vector>

namespace riffle {

// Tells from the hashes of any number of values about how many are different, and which may be the
// commonest. Neither answer depends on the order in which they are added and merged.
//
// A value is known to be the commonest if it is most of those in its bucket, and no value that is
// not could be as common.
class Sketch {
 public:
  static constexpr size_t kBuckets = 1024;

  struct Counted {
    uint64_t hash;
    uint64_t count;
  };

  static size_t bucket_of(uint64_t hash) { return hash % kBuckets; }

  void add(uint64_t hash, uint64_t count) {
    uint8_t& longest = registers_[hash >> kRankBits];
    const int rank = std::countr_zero(hash | uint64_t{1} << kRankBits) + 1;
    longest = std::max(longest, static_cast<uint8_t>(rank));
    Bucket& bucket = buckets_[bucket_of(hash)];
    bucket.quarters[hash / kBuckets % bucket.quarters.size()] += count;
    bucket.vote(hash, count);
  }
  void merge(const Sketch& other);

  [[nodiscard]] uint64_t distinct() const;

  // The values that must be counted to find the commonest. In most columns there are none.
  [[nodiscard]] std::vector<uint64_t> candidates() const;
  // Given their counts: what a value's count must exceed for it to be known as the commonest.
  [[nodiscard]] uint64_t most_uncounted(std::span<const Counted> counted) const;
  [[nodiscard]] bool is_most_of_bucket(Counted value) const {
    return 2 * value.count > buckets_[bucket_of(value.hash)].total();
  }

 private:
  static constexpr int kRankBits = 48;

  struct Bucket {
    // Boyer and Moore's majority vote. Who leads cannot be predicted, so there is no branch on it.
    void vote(uint64_t hash, uint64_t count) {
      const uint64_t against = uint64_t{leader == hash} - 1;
      const auto margin = static_cast<int64_t>(lead + ((count ^ against) - against));
      leader ^= (leader ^ hash) & static_cast<uint64_t>(margin >> 63);
      lead = static_cast<uint64_t>(std::abs(margin));
    }
    [[nodiscard]] uint64_t total() const;
    // No value is commoner than the quarter that it falls in.
    [[nodiscard]] uint64_t most_of_one() const { return std::ranges::max(quarters); }
    [[nodiscard]] bool may_have_majority() const { return 2 * most_of_one() > total(); }

    uint64_t leader = 0;
    uint64_t lead = 0;
    std::array<uint64_t, 4> quarters{};  // its values, by two more bits of their hashes
  };

  std::array<uint8_t, size_t{1} << (64 - kRankBits)> registers_{};  // HyperLogLog's
  std::array<Bucket, kBuckets> buckets_{};
};

}  // namespace riffle
