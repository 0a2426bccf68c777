#include "split/grouper.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "util/hash.h"
#include "util/prefetch.h"
#include "util/short_copy.h"
#include "util/varint.h"

namespace riffle {
namespace {

constexpr size_t kRecentGroups = size_t{1} << 13;
// A small round stays in the cache, but many groups need a large one to be written in large pieces.
constexpr uint64_t kSmallestRound = uint64_t{2} << 20;
constexpr uint64_t kLargestRound = uint64_t{8} << 20;
constexpr uint64_t kRoundPerGroup = uint64_t{8} << 10;
constexpr size_t kSpillBlock = size_t{256} << 10;
constexpr size_t kNarrowLanes = 32;  // of one group each; later ones widen, so that there are few
constexpr size_t kOverhead = 3 * sizeof(uint32_t);  // of a record in a round

// Also asks for one that will be wanted soon.
[[gnu::always_inline]] inline std::string_view record_at(const Records& records,
                                                         std::span<const uint32_t> order,
                                                         size_t place) {
  constexpr size_t kAhead = 32;
  prefetch(records[order[std::min(place + kAhead, order.size() - 1)]]);
  return records[order[place]];
}

}  // namespace

void encode_group_keys(const Batch& batch, std::span<const size_t> columns, Records& out) {
  for (size_t row = 0; row < batch.size(); ++row) {
    for (const size_t column : columns) append_sized(batch.cell(row, column).text, out.bytes());
    out.end_record();
  }
}

Grouper::Grouper(size_t live_groups, Handlers handlers, Context& context)
    : live_groups_(live_groups),
      handlers_(std::move(handlers)),
      // A round is being filled while each thread holds one as it came and one sorted.
      largest_round_(std::min(
          kLargestRound, context.budget().streaming_memory() / (2 * context.budget().threads + 2))),
      workers_(context.budget().threads),
      lanes_(live_groups),
      spill_(context, largest_round_) {}

void Grouper::look_up_recent(const Records& keys, Worker& worker) {
  worker.recent.resize(kRecentGroups);
  worker.groups.resize(keys.size());
  worker.misses.clear();
  for (uint32_t row = 0; row < keys.size(); ++row) {
    const size_t place = hash_padded(keys[row]) % kRecentGroups;
    const Group* group = worker.recent[place];
    if (group != nullptr && equal_padded(group->key, keys[row])) {
      worker.groups[row] = group->number;
    } else {
      worker.misses.emplace_back(row, place);
    }
  }
}

const Grouper::Group& Grouper::find_or_start(std::string_view key) {
  if (const auto found = by_key_.find(key); found != by_key_.end()) return *found->second;
  // Other threads read past the key's end while the next is added, so it has padding of its own.
  const std::string_view padded = keys_.write(key.size() + TextStart::kSize, [&](char* to) {
    return copy_padded(to, key) + TextStart::kSize;
  });
  const Group& group = groups_.emplace_back(
      Group{padded.substr(0, key.size()), static_cast<uint32_t>(groups_.size())});
  by_key_.emplace(group.key, &group);
  std::vector<std::string> values;
  while (!key.empty()) values.emplace_back(take_sized(key));
  handlers_.start(std::move(values));
  return group;
}

void Grouper::add(const Records& keys, const Records& records, Turn& turn) {
  Worker& worker = workers_[turn.worker()];
  look_up_recent(keys, worker);
  size_t group_count = 0;
  turn.in_order(collecting_, [&] {
    for (const auto& [row, place] : worker.misses) {
      worker.recent[place] = &find_or_start(keys[row]);
      worker.groups[row] = worker.recent[place]->number;
    }
    filling_.records.append(records);
    filling_.groups.append(worker.groups.data(), worker.groups.size());
    const uint64_t wanted = std::max(kSmallestRound, groups_.size() * kRoundPerGroup);
    const uint64_t size = filling_.records.footprint() + filling_.groups.size() * kOverhead;
    if (size < std::min(wanted, largest_round_)) return;
    std::swap(filling_, worker.round);
    group_count = groups_.size();
  });
  if (group_count > 0) deal(worker, group_count, turn);
}

void Grouper::finish() {
  std::swap(filling_, workers_.front().round);
  Turn alone;
  deal(workers_.front(), groups_.size(), alone);
  filling_ = {};
  workers_.clear();
}

void Grouper::deal(Worker& worker, size_t group_count, Turn& turn) {
  Round& round = worker.round;
  std::vector<uint32_t> starts(group_count + 2);
  for (const uint32_t group : round.groups) ++starts[group + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Buffer<uint32_t>& order = worker.groups;
  order.resize(round.groups.size());
  for (uint32_t row = 0; row < order.size(); ++row) order[starts[round.groups[row] + 1]++] = row;
  starts.pop_back();

  // Threads follow each other across the lanes, so they write different files at the same time.
  // A lane's records are put together just before, and so are still in the cache.
  const size_t live = std::min(group_count, live_groups_);
  Records& sorted = worker.sorted;
  for (size_t group = 0; group < live;) {
    const size_t lane_end = std::min(group + 1 + group / kNarrowLanes, live);
    const size_t first = starts[group];
    sorted.clear();
    for (size_t i = first; i < starts[lane_end]; ++i) {
      const std::string_view record = record_at(round.records, order, i);
      sorted.bytes().set_end(copy_record(sorted.bytes().room(record.size()), record));
      sorted.end_record();
    }
    turn.in_order(lanes_[group], [&] {
      for (; group < lane_end; ++group) {
        handlers_.write(group, {sorted, starts[group] - first, starts[group + 1] - first});
      }
    });
  }
  turn.in_order(spilling_, [&] { spill(round.records, order, starts); });
  round.records.clear();
  round.groups.clear();
}

void Grouper::spill(const Records& records, std::span<const uint32_t> order,
                    std::span<const uint32_t> starts) {
  latest_.resize(starts.size() - 1);
  Bytes block;
  std::vector<size_t> in_block;
  for (size_t group = live_groups_; group < latest_.size(); ++group) {
    if (starts[group] < starts[group + 1]) {
      const size_t offset = block.size();
      char* to = block.room(2 * kLongestVarint);
      block.set_end(put_varint(put_varint(to, latest_[group].offset), latest_[group].size));
      for (size_t i = starts[group]; i < starts[group + 1]; ++i) {
        append_sized(record_at(records, order, i), block);
      }
      latest_[group] = {offset, block.size() - offset};
      in_block.push_back(group);
    }
    if (block.size() < kSpillBlock && group + 1 < latest_.size()) continue;
    const uint64_t base = spill_.append(block.view()).offset;
    for (const size_t written : in_block) latest_[written].offset += base;
    block.clear();
    in_block.clear();
  }
}

void Grouper::replay(size_t group, const std::function<void(RecordSpan)>& write) const {
  // The chain runs backwards. Small links are kept as they are read, and large ones read again.
  constexpr size_t kSmallLink = 1024;
  struct Link {
    Spill::Extent extent;
    std::string bytes;
  };
  std::vector<Link> chain;
  Bytes scratch;
  for (Spill::Extent extent = latest_[group]; extent.size > 0; scratch.clear()) {
    const bool is_small = extent.size <= kSmallLink;
    const std::string_view start =
        spill_.read({extent.offset, std::min(extent.size, kSmallLink)}, scratch);
    chain.push_back({extent, is_small ? std::string(start) : std::string()});
    const char* from = start.data();
    extent = {take_varint(from), take_varint(from)};
  }

  Records records;
  for (const Link& link : std::views::reverse(chain)) {
    scratch.clear();
    std::string_view bytes = link.bytes.empty() ? spill_.read(link.extent, scratch) : link.bytes;
    const char* from = bytes.data();
    take_varint(from);
    take_varint(from);
    bytes.remove_prefix(static_cast<size_t>(from - bytes.data()));
    while (!bytes.empty()) records.add(take_sized(bytes));
    if (records.footprint() < kSpillBlock && &link != &chain.front()) continue;
    write(records);
    records.clear();
  }
}

}  // namespace riffle
