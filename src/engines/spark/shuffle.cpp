#include "engines/spark/shuffle.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "engines/spark/frames.h"
#include "engines/spark/pack.h"
#include "util/parallel.h"

namespace riffle::spark {
namespace {

void add_padded(std::string_view record, Records& out) {
  out.bytes().set_end(copy_padded(out.bytes().room(record.size()), record));
  out.end_record();
}

// How many of the sorted keys lie before the fence, in the numbered file.
size_t count_before(const Records& keys, size_t file, const Fence& fence) {
  const auto places = std::views::iota(size_t{0}, keys.size());
  const auto first_after = std::ranges::partition_point(places, [&](size_t i) {
    const int order = keys[i].compare(fence.key);
    return order < 0 || (order == 0 && file < fence.file);
  });
  return static_cast<size_t>(first_after - places.begin());
}

}  // namespace

bool SortedFileWriter::add(std::string_view key, std::string_view value) {
  if (levels_[0].keys.footprint() + levels_[0].values.footprint() >= block_size_) end_block(0);
  Level& records = levels_[0];
  add_padded(key, records.keys);
  add_padded(value, records.values);
  return records.keys.size() == 1;
}

SortedFile SortedFileWriter::finish() {
  SortedFile sorted{.path = path_};
  if (!levels_[0].keys.empty()) {
    for (size_t level = 0; level + 1 < levels_.size(); ++level) end_block(level);
    sorted.root = write_block(levels_.back());
    sorted.levels = levels_.size();
  }
  file_->write(pending_.view());
  file_->close();
  return sorted;
}

Spill::Extent SortedFileWriter::write_block(Level& level) {
  // The kernel caches writes that end at round offsets at half the cost.
  constexpr size_t kStep = size_t{256} << 10;
  const uint64_t start = written_ + pending_.size();
  append_block(level.keys, pending_);
  append_block(level.values, pending_);
  level.keys.clear();
  level.values.clear();
  if (const size_t whole = pending_.size() / kStep * kStep; whole > 0) {
    file_->write(pending_.view().substr(0, whole));
    written_ += whole;
    std::ranges::copy(pending_.view().substr(whole), pending_.data());
    pending_.resize(pending_.size() - whole);
  }
  return {start, written_ + pending_.size() - start};
}

// NOLINTNEXTLINE(misc-no-recursion): once for each level
void SortedFileWriter::end_block(size_t level) {
  constexpr size_t kFewestEntries = 16;
  const std::string first_key(levels_[level].keys[0].substr(0, kLongestFence));
  const Spill::Extent extent = write_block(levels_[level]);
  if (level + 1 == levels_.size()) levels_.emplace_back();
  const Records& entries = levels_[level + 1].keys;
  if (entries.size() >= kFewestEntries && entries.footprint() >= block_size_) end_block(level + 1);
  levels_[level + 1].keys.add(first_key);
  levels_[level + 1].values.add(packed(extent));
}

SortedFileReader::SortedFileReader(const SortedFile& sorted, std::string_view from,
                                   std::shared_ptr<File> opened)
    : sorted_(sorted),
      from_(from.substr(0, kLongestFence)),
      file_(std::move(opened)),
      indexes_(std::max<size_t>(sorted.levels, 1) - 1) {
  if (!file_ && sorted.levels > 0) file_ = open_staged(sorted.path);
}

// NOLINTNEXTLINE(misc-no-recursion): once for each level
bool SortedFileReader::advance(size_t level, KeyedBlock& block) {
  Spill::Extent extent = sorted_.root;
  if (level < indexes_.size()) {
    Index& index = indexes_[level];
    if (index.next == index.block.keys.size()) {
      if (!advance(level + 1, index.block)) return false;
      index.next = std::max<size_t>(count_before(index.block.keys, 0, {from_}), 1) - 1;
    }
    extent = unpacked<Spill::Extent>(index.block.values[index.next++]);
  } else if (sorted_.levels == 0 || std::exchange(has_read_root_, true)) {
    return false;
  }
  block.bytes.clear();
  block.bytes.resize(extent.size);
  if (file_->read_at(extent.offset, {block.bytes.data(), extent.size}) != extent.size) {
    fail("{} was cut short during the job.", sorted_.path);
  }
  std::string_view bytes = block.bytes.view();
  take_block(bytes, block.keys);
  take_block(bytes, block.values);
  return true;
}

void gather(std::span<const SortedFile> files, const KeyRange& range, Context& context,
            const KeyedConsumer& consume) {
  struct Stretch {
    KeyedBlock block;
    size_t first = 0;
    size_t last = 0;
    Records keys;
    Records values;
  };
  std::vector<PerWorker<Stretch>> stretches(context.budget().threads);
  std::optional<SortedFileReader> reader;
  size_t file = 0;
  const auto end_file = [&] {
    reader.reset();
    ++file;
  };
  const auto claim = [&](Turn& turn) {
    Stretch& stretch = stretches[turn.worker()];
    for (; file < files.size(); end_file()) {
      if (!reader) reader.emplace(files[file], range.from.key);
      if (!reader->next(stretch.block)) continue;
      const Records& keys = stretch.block.keys;
      stretch.first = count_before(keys, file, range.from);
      stretch.last = range.to ? count_before(keys, file, *range.to) : keys.size();
      if (stretch.last < keys.size()) end_file();
      return true;
    }
    return false;
  };
  run_ordered(stretches.size(), claim, [&](Turn& turn) {
    auto& [block, first, last, keys, values] = static_cast<Stretch&>(stretches[turn.worker()]);
    if (first >= last) return;
    if (last - first == block.keys.size()) return consume(block.keys, block.values, turn);
    keys.clear();
    values.clear();
    keys.append(block.keys, first, last);
    values.append(block.values, first, last);
    consume(keys, values, turn);
  });
}

}  // namespace riffle::spark
