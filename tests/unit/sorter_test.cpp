// The sorter and the stream merge, with so little memory that small inputs take many passes.

#include "sort/sorter.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "faulty_env.h"
#include "sort/merge_streams.h"
#include "support.h"

namespace riffle::testing {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

// A key of several columns has bytes here and there that are the same in all.
std::string with_marks(std::string key, std::string_view marks) {
  for (size_t i = 0; i < std::min(key.size(), marks.size()); ++i) {
    if (marks[i] != '?') key[i] = marks[i];
  }
  return key;
}

Pairs random_pairs(Random& random, size_t count) {
  const std::string start(random.pick({0, 5, 100}), 'p');
  const std::string alphabet = random.pick<std::string>({"a", {"\0\xFF", 2}, "abcdefghij"});
  const size_t longest = random.pick({1, 4, 30, 80});
  const std::string marks = random.text({"?--\0", 4}, random.pick({0, 80}));
  Pairs pairs;
  for (size_t i = 0; i < count; ++i) {
    const size_t key_size = random.one_in(900) ? 9000 : random.below(longest);
    pairs.emplace_back(start + with_marks(random.text(alphabet, key_size), marks),
                       std::to_string(i) + std::string(random.one_in(900) ? 20'000 : 0, 'v'));
  }
  if (random.one_in(4)) std::ranges::sort(pairs);
  if (random.one_in(4)) std::ranges::reverse(pairs);
  return pairs;
}

void sort_by_key(Pairs& pairs) { std::ranges::stable_sort(pairs, {}, &Pairs::value_type::first); }

// Appends up to 50 more of the pairs; false if none is left.
bool take_some(const Pairs& pairs, size_t& next, Records& keys, Records& values) {
  const size_t first = next;
  for (; next < std::min(first + 50, pairs.size()); ++next) {
    keys.add(pairs[next].first);
    values.add(pairs[next].second);
  }
  return next > first;
}

struct Collector {
  SortedConsumer consumer() {
    return [this](Items& sorted, Turn& turn) {
      turn.in_order(gate, [&] {
        sorted.for_each([&](const Item& item) { pairs.emplace_back(item.key(), item.value()); });
      });
    };
  }

  Gate gate;
  Pairs pairs;
};

Pairs sorted(const Pairs& pairs, const Resources& resources, uint64_t memory) {
  const Observer observer;
  Context context(resources, observer);
  Sorter sorter(Ordering::by_bytes(), memory, context);
  std::vector<std::pair<Records, Records>> loads(context.budget().threads);
  size_t next = 0;
  run_ordered(
      loads.size(),
      [&](Turn& turn) {
        auto& [keys, values] = loads[turn.worker()] = {};
        return take_some(pairs, next, keys, values);
      },
      [&](Turn& turn) {
        sorter.add(loads[turn.worker()].first, loads[turn.worker()].second, turn);
      });
  Collector collector;
  sorter.finish(collector.consumer());
  return std::move(collector.pairs);
}

TEST(Sorter, IsStableAtAnyMemoryLimit) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    Pairs pairs = random_pairs(random, random.below(6000));
    const Resources resources{.threads = 1 + random.below(4)};
    const Pairs result = sorted(pairs, resources, random.pick({30'000, 300'000, 3'000'000}));
    sort_by_key(pairs);
    ASSERT_TRUE(result == pairs) << "seed " << seed;
  }
}

TEST(Sorter, GivesBackTheTemporarySpaceThatItHasRead) {
  constexpr uint64_t kBytes = 12'000'000;
  Random random(1);
  Pairs pairs;
  for (uint64_t bytes = 0; bytes < kBytes; bytes += pairs.back().second.size()) {
    const size_t size = random.one_in(20) ? 9000 : 500;
    pairs.emplace_back(random.text("abc", 5), std::to_string(bytes) + std::string(size, 'v'));
  }
  FaultyEnv env;
  const Pairs result = sorted(pairs, {.threads = 3, .env = &env}, 2'000'000);
  sort_by_key(pairs);
  EXPECT_TRUE(result == pairs);
  EXPECT_GT(env.discarded, kBytes) << "in each of several passes";
}

TEST(MergeStreams, GivesTiesToTheEarlierStream) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    Pairs pairs = random_pairs(random, random.below(6000));
    std::vector<Pairs> streams(1 + random.below(9));
    for (size_t i = 0; i < pairs.size(); ++i) {
      streams[i * i * streams.size() / (pairs.size() * pairs.size())].push_back(pairs[i]);
    }
    for (Pairs& stream : streams) sort_by_key(stream);
    std::vector<size_t> next(streams.size());
    Collector collector;
    std::vector<std::pair<Records, Records>> blocks(1 + random.below(4));
    const StreamReader read{.next =
                                [&](size_t stream, size_t worker) {
                                  auto& [keys, values] = blocks[worker] = {};
                                  return take_some(streams[stream], next[stream], keys, values);
                                },
                            .decode = [&](size_t, size_t worker, Turn&) -> StreamReader::Block {
                              return {blocks[worker].first, blocks[worker].second};
                            }};
    merge_streams(streams.size(), read, Ordering::by_bytes(), blocks.size(),
                  random.pick({1000, 100'000}), collector.consumer());

    sort_by_key(pairs);
    ASSERT_TRUE(collector.pairs == pairs) << "seed " << seed;
  }
}

}  // namespace
}  // namespace riffle::testing
