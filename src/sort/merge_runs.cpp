#include "sort/merge_runs.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "util/fail.h"
#include "util/parallel.h"

namespace riffle {
namespace {

// A place in the merged order: just before the page of `run` that starts with `key`.
struct Bound {
  std::string key;
  size_t run;
};

struct Range {
  struct Part {
    Page page;
    size_t run;
    bool may_start_earlier;  // it was in the range before as well
  };

  // Whether the page may reach into the next range. The parts must be in the order of their runs.
  [[nodiscard]] bool is_last_of_run(size_t part) const {
    return part + 1 == parts.size() || parts[part + 1].run != parts[part].run;
  }

  uint64_t number = 0;
  std::vector<Part> parts;
  std::optional<Bound> low, high;
};

class RangeCutter {
 public:
  RangeCutter(Spill& spill, std::span<const Run> runs, const Ordering& ordering,
              uint64_t range_weight)
      : ordering_(ordering), range_weight_(range_weight), straddling_(runs.size()) {
    cursors_.reserve(runs.size());
    for (const Run& run : runs) {
      cursors_.emplace_back(spill, run);
      advance(cursors_.size() - 1);
    }
  }

  bool next(Range& range) {
    if (heap_.empty()) return false;
    range.number = count_++;
    range.parts.clear();
    range.low = bound_;
    for (size_t run = 0; run < straddling_.size(); ++run) {
      if (straddling_[run].count > 1) range.parts.push_back({straddling_[run], run, true});
    }
    for (uint64_t weight = 0; weight < range_weight_ && !heap_.empty();) {
      std::ranges::pop_heap(heap_, later());
      const size_t run = heap_.back();
      heap_.pop_back();
      straddling_[run] = cursors_[run].page();
      range.parts.push_back({straddling_[run], run, false});
      weight += straddling_[run].weight();
      advance(run);
    }
    bound_.reset();
    if (!heap_.empty()) bound_ = {std::string(cursors_[heap_.front()].first_key()), heap_.front()};
    range.high = bound_;
    return true;
  }

 private:
  struct Later {
    bool operator()(size_t a, size_t b) const {
      const int order =
          self->ordering_.compare(self->cursors_[a].first_key(), self->cursors_[b].first_key());
      return order != 0 ? order > 0 : a > b;
    }
    const RangeCutter* self;
  };
  [[nodiscard]] Later later() const { return {this}; }

  void advance(size_t run) {
    if (!cursors_[run].next()) return;
    heap_.push_back(run);
    std::ranges::push_heap(heap_, later());
  }

  const Ordering& ordering_;
  uint64_t range_weight_;
  std::vector<PageCursor> cursors_;
  std::vector<size_t> heap_;
  std::vector<Page> straddling_;  // each run's last page so far, which may reach past the bound
  std::optional<Bound> bound_;
  uint64_t count_ = 0;
};

// A hash of where a stretch of a page's records ends, less one of where it begins. So stretches
// that follow one another add up to the same as the one that they make.
uint64_t span_hash(const Page& page, uint64_t first, uint64_t last) {
  const auto hash = [&](uint64_t record) {
    constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
    const uint64_t mixed = (page.extent.offset * Page::kWeight + record) * kOdd;
    return (mixed ^ mixed >> 32) * kOdd;
  };
  return hash(last) - hash(first);
}

class RangeReader {
 public:
  Items& read(const Spill& spill, const Ordering& ordering) {
    std::vector<Range::Part>& parts = range.parts;
    std::ranges::stable_sort(parts, {}, &Range::Part::run);
    reserve();
    for (size_t first = 0, last = 0; first < parts.size(); first = last) {
      // Pages that touch are read at once.
      Spill::Extent extent{parts[first].page.extent.offset, 0};
      for (; last < parts.size() && parts[last].page.extent.offset == extent.offset + extent.size;
           ++last) {
        extent.size += parts[last].page.extent.size;
      }
      const char* bytes = spill.read(extent, pages_).data();
      for (size_t part = first; part < last; ++part) {
        add_part(part, bytes, ordering);
        bytes += parts[part].page.extent.size;
      }
    }
    ordering.sort(items_);
    return items_;
  }

  Range range;
  uint64_t unclaimed = 0;  // over all readers, 0 if each record went to exactly one range

 private:
  // Items point into these buffers, which therefore must not grow.
  void reserve() {
    size_t page_bytes = 0;
    size_t key_bytes = 0;
    for (const Range::Part& part : range.parts) {
      page_bytes += part.page.extent.size;
      key_bytes += part.page.key_bytes;
    }
    pages_.clear();
    pages_.reserve(page_bytes);
    keys_.clear();
    keys_.reserve(key_bytes);
    items_.items.clear();
  }

  void add_part(size_t index, const char* bytes, const Ordering& ordering) {
    const Range::Part& part = range.parts[index];
    Buffer<Item>& items = items_.items;
    read_page(part.page, bytes, keys_, items);
    Item* const begin = items.end() - part.page.count;
    // The page is older than the bound's own, so a tie in the same run is before the bound.
    const auto first_from = [&](const Bound& bound) {
      return std::partition_point(begin, items.end(), [&](const Item& item) {
        const int order = ordering.compare(item.key(), bound.key);
        return order < 0 || (order == 0 && part.run <= bound.run);
      });
    };
    if (range.high && range.is_last_of_run(index)) items.set_end(first_from(*range.high));
    Item* const first = range.low && part.may_start_earlier ? first_from(*range.low) : begin;
    if (!part.may_start_earlier) unclaimed += span_hash(part.page, 0, part.page.count);
    unclaimed -= span_hash(part.page, first - begin, items.end() - begin);
    if (first != begin) items.set_end(std::copy(first, items.end(), begin));
  }

  Bytes pages_;
  Bytes keys_;
  Items items_;
};

// Once this range and all before it have been read.
void discard_pages(const Range& range, Spill& spill) {
  Spill::Extent touching;
  for (size_t i = 0; i < range.parts.size(); ++i) {
    const Page& page = range.parts[i].page;
    if (range.high && range.is_last_of_run(i) && page.count > 1) continue;
    if (page.extent.offset != touching.offset + touching.size) {
      spill.discard(std::exchange(touching, {page.extent.offset, 0}));
    }
    touching.size += page.extent.size;
  }
  spill.discard(touching);
}

// Keeps the ranges that are done until all before them are too. A thread that waited for that would
// stand idle whenever a consumer took long over one range, as in encoding a row group. Thread-safe.
class DoneRanges {
 public:
  // Returns those whose pages can now be discarded.
  std::vector<Range> add(Range range) {
    const std::scoped_lock lock(mutex_);
    waiting_[range.number] = std::move(range);
    std::vector<Range> unneeded;
    for (; waiting_.contains(next_); ++next_) {
      unneeded.push_back(std::move(waiting_.extract(next_).mapped()));
    }
    return unneeded;
  }

 private:
  std::mutex mutex_;
  std::map<uint64_t, Range> waiting_;  // by number
  uint64_t next_ = 0;
};

}  // namespace

void merge_runs(Spill& spill, std::span<const Run> runs, const Ordering& ordering, size_t threads,
                uint64_t range_weight, const SortedConsumer& consume) {
  RangeCutter cutter(spill, runs, ordering, range_weight);
  std::vector<PerWorker<RangeReader>> readers(threads);
  DoneRanges done;
  run_ordered(
      threads, [&](Turn& turn) { return cutter.next(readers[turn.worker()].range); },
      [&](Turn& turn) {
        RangeReader& reader = readers[turn.worker()];
        consume(reader.read(spill, ordering), turn);
        for (const Range& range : done.add(reader.range)) discard_pages(range, spill);
      });
  // Neighbouring ranges each look for their bound in a page, and must find the same place.
  uint64_t unclaimed = 0;
  for (const RangeReader& reader : readers) unclaimed += reader.unclaimed;
  if (unclaimed != 0) {
    fail_usage("the comparator contradicts itself. It must be a strict weak order, as < is.");
  }
}

}  // namespace riffle
