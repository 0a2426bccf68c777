#include "stats/group_table.h"

#include <algorithm>

#include "operators/packed_row.h"
#include "util/hash.h"

namespace riffle {
namespace {

constexpr size_t kFewestSlots = 1024;
constexpr size_t kSparseUpTo = size_t{16} << 10;  // slots; a collision costs a mispredicted branch
constexpr uint64_t kSmallTable = uint64_t{512} << 10;
constexpr int kGroupBits = 32;
constexpr uint32_t kNoGroup = UINT32_MAX;

uint32_t group_in(uint64_t slot) { return static_cast<uint32_t>(slot) - 1; }
uint32_t hash_in(uint64_t slot) { return static_cast<uint32_t>(slot >> kGroupBits); }

void make_empty(Buffer<uint64_t>& slots, size_t count) {
  slots.resize(count);
  std::ranges::fill(slots, 0);
}

}  // namespace

GroupTable::GroupTable(const Design& design, Sorter& sorter, size_t worker)
    : design_(design),
      sorter_(sorter),
      worker_(worker),
      memory_(design.memory),
      groups_(expr::kChunk) {
  for (const expr::Aggregate& make : design.aggregates) accumulators_.push_back(make());
  make_empty(slots_, kFewestSlots);
}

void GroupTable::add(Work& work, std::span<const uint32_t> key_numbers) {
  expr::Frame frame(work.batch, "");
  uint32_t number = 0;
  const auto sort_value = [&](size_t place, expr::Comparand key, std::string_view value) {
    begin_record(keys_[groups_[place]]);
    const uint32_t big_endian = __builtin_bswap32(number);
    sort_keys_.bytes().append(reinterpret_cast<const char*>(&big_endian), kNumberSize);
    sort_keys_.bytes().append(key);
    sort_values_.bytes().append(value);
    end_record();
  };
  expr::Targets targets{groups_.data(), 0, work.batch.source_number, arena_, sort_value};

  groups_of_keys_.assign(key_numbers.empty() ? 0 : work.keys.size(), kNoGroup);
  frame.for_each_chunk([&](expr::Places& places) {
    for (const auto& accumulator : accumulators_) accumulator->read(frame, places);
    frame.drop_rejected(places);
    make_room(places.size());
    if (key_numbers.empty()) {
      find_groups(frame, places, work);
    } else {
      find_shared_groups(frame, places, work, key_numbers);
    }
    targets.group_count = keys_.size();
    for (number = 0; number < accumulators_.size(); ++number) {
      accumulators_[number]->add(frame, places, targets);
    }
    rows_ += places.size();
    if (footprint() > memory_) flush_full();
  });
  work.batch.remove_rejected();
}

// A table that seldom meets a group twice saves nothing, and a small one at least stays in the
// cache. It grows again if rows begin to repeat.
void GroupTable::flush_full() {
  const bool helps = rows_ > keys_.size() + keys_.size() / 8;
  memory_ = std::min(helps ? 2 * memory_ : kSmallTable, design_.memory);
  flush();
  if (!helps) make_empty(slots_, std::min(slots_.size(), kSparseUpTo));
}

void GroupTable::flush() {
  for (size_t group = 0; group < keys_.size(); ++group) {
    begin_record(keys_[group]);
    sort_values_.bytes().append(first_rows_[group]);
    for (const auto& accumulator : accumulators_) accumulator->pack(group, sort_values_.bytes());
    end_record();
  }
  hand_over();
  for (const auto& accumulator : accumulators_) accumulator->clear();
  keys_.clear();
  first_rows_.clear();
  std::ranges::fill(groups_of_keys_, kNoGroup);
  arena_.clear();
  rows_ = 0;
  make_empty(slots_, slots_.size());
}

[[gnu::flatten]] void GroupTable::find_groups(const expr::Frame& frame, const expr::Places& places,
                                              const Work& work) {
  // Until a place's group is found, its entry holds its hash.
  for (const uint16_t place : places) {
    groups_[place] = static_cast<uint32_t>(hash_padded(work.keys[frame.row(place)]));
    __builtin_prefetch(&slots_[groups_[place] & (slots_.size() - 1)]);
  }
  for (const uint16_t place : places) {
    const size_t row = frame.row(place);
    groups_[place] = find_group(work.keys[row], groups_[place], work.batch, row);
  }
}

void GroupTable::find_shared_groups(const expr::Frame& frame, const expr::Places& places,
                                    const Work& work, std::span<const uint32_t> key_numbers) {
  for (const uint16_t place : places) {
    const size_t row = frame.row(place);
    uint32_t& group = groups_of_keys_[key_numbers[row]];
    if (group == kNoGroup) {
      const std::string_view key = work.keys[key_numbers[row]];
      group = find_group(key, static_cast<uint32_t>(hash_padded(key)), work.batch, row);
    }
    groups_[place] = group;
  }
}

// Adds the group if the row is its first.
inline uint32_t GroupTable::find_group(std::string_view key, uint32_t hash, const Batch& batch,
                                       size_t row) {
  uint64_t& slot = slot_for(key, hash);
  if (slot == 0) {
    add_group(key, batch, row);
    slot = uint64_t{hash} << kGroupBits | keys_.size();
  }
  return group_in(slot);
}

[[gnu::noinline]] void GroupTable::add_group(std::string_view key, const Batch& batch, size_t row) {
  keys_.add(key);
  RowId(batch.source_number, batch.line(row)).pack(first_rows_.bytes());
  pack_row(batch, row, design_.key_columns, first_rows_.bytes());
  first_rows_.end_record();
}

void GroupTable::make_room(size_t groups) {
  const size_t most = keys_.size() + groups;
  while (most * (slots_.size() < kSparseUpTo ? 8 : 2) > slots_.size()) grow();
}

[[gnu::noinline]] void GroupTable::grow() {
  const Buffer<uint64_t> old = std::move(slots_);
  make_empty(slots_, 2 * old.size());
  const size_t mask = slots_.size() - 1;
  for (const uint64_t slot : old) {
    if (slot == 0) continue;
    size_t at = hash_in(slot) & mask;
    while (slots_[at] != 0) at = (at + 1) & mask;
    slots_[at] = slot;
  }
}

inline uint64_t& GroupTable::slot_for(std::string_view key, uint32_t hash) {
  const size_t mask = slots_.size() - 1;
  for (size_t at = hash & mask;; at = (at + 1) & mask) {
    uint64_t& slot = slots_[at];
    if (slot == 0 || (hash_in(slot) == hash && equal_padded(keys_[group_in(slot)], key)))
      return slot;
  }
}

uint64_t GroupTable::footprint() const {
  const size_t per_group = 4 * sizeof(uint64_t) + accumulators_.size() * expr::kLargestState;
  return keys_.footprint() + first_rows_.footprint() + arena_.size() + keys_.size() * per_group;
}

void GroupTable::begin_record(std::string_view group_key) {
  sort_keys_.bytes().append(group_key);
  append_varint(group_key.size(), sort_values_.bytes());
}

void GroupTable::end_record() {
  constexpr size_t kMostHeld = size_t{64} << 10;
  sort_keys_.end_record();
  sort_values_.end_record();
  if (sort_keys_.footprint() + sort_values_.footprint() > kMostHeld) hand_over();
}

void GroupTable::hand_over() {
  Turn unordered(worker_);
  sorter_.add(sort_keys_, sort_values_, unordered);
  sort_keys_.clear();
  sort_values_.clear();
}

}  // namespace riffle
