#include "stats/sketch.h"

#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace riffle {
namespace {

// The correction for empty registers in Ertl's estimator, which is unbiased at every size.
double sigma(double share) {
  double sum = share;
  for (double weight = 1, before = -1; sum != before; weight *= 2) {
    share *= share;
    before = std::exchange(sum, sum + share * weight);
  }
  return sum;
}

}  // namespace

uint64_t Sketch::Bucket::total() const { return std::reduce(quarters.begin(), quarters.end()); }

void Sketch::merge(const Sketch& other) {
  for (size_t i = 0; i < registers_.size(); ++i) {
    registers_[i] = std::max(registers_[i], other.registers_[i]);
  }
  for (size_t i = 0; i < kBuckets; ++i) {
    Bucket& own = buckets_[i];
    const Bucket& theirs = other.buckets_[i];
    own.vote(theirs.leader, theirs.lead);
    std::ranges::transform(own.quarters, theirs.quarters, own.quarters.begin(), std::plus());
  }
}

uint64_t Sketch::distinct() const {
  std::array<double, kRankBits + 2> with_rank{};
  for (const uint8_t rank : registers_) ++with_rank[rank];
  const auto registers = static_cast<double>(registers_.size());
  double sum = 0;
  for (size_t rank = with_rank.size() - 1; rank > 0; --rank) sum = (sum + with_rank[rank]) / 2;
  sum += registers * sigma(with_rank[0] / registers);
  return static_cast<uint64_t>(std::llround(registers * registers / (2 * std::numbers::ln2 * sum)));
}

std::vector<uint64_t> Sketch::candidates() const {
  std::vector<uint64_t> leaders;
  uint64_t most_of_leader = 0;
  uint64_t most_of_other = 0;
  for (const Bucket& bucket : buckets_) {
    if (bucket.may_have_majority()) {
      leaders.push_back(bucket.leader);
      most_of_leader = std::max(most_of_leader, bucket.most_of_one());
    } else {
      most_of_other = std::max(most_of_other, bucket.total() / 2);
    }
  }
  if (most_of_leader <= most_of_other) leaders.clear();
  return leaders;
}

uint64_t Sketch::most_uncounted(std::span<const Counted> counted) const {
  std::vector<uint64_t> most;
  for (const Bucket& bucket : buckets_) most.push_back(bucket.total() / 2);
  for (const Counted value : counted) {
    const size_t bucket = bucket_of(value.hash);
    if (is_most_of_bucket(value)) most[bucket] = buckets_[bucket].total() - value.count;
  }
  return std::ranges::max(most);
}

}  // namespace riffle
