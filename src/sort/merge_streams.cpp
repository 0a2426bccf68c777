#include "sort/merge_streams.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <ranges>
#include <vector>

#include "util/parallel.h"
#include "util/pool.h"

namespace riffle {
namespace {

constexpr uint64_t kLargestLoad = uint64_t{1} << 20;
constexpr size_t kStepsPerLoad = 8;

// Some blocks of one stream.
struct Load {
  [[nodiscard]] uint64_t weight() const {
    return keys.footprint() + values.footprint() + keys.size() * Items::kOverhead / kStepsPerLoad;
  }

  Records keys;
  Records values;
  bool is_last = false;
};

// Records that are merged together.
struct LaneRange {
  struct Slice {
    std::shared_ptr<const Load> load;
    size_t first, last;
  };

  std::vector<Slice> slices;  // in the order of the streams
  Items items;
};

// What has been read of one stream and is not yet in a range: one load, and perhaps the next.
class Lane {
 public:
  [[nodiscard]] size_t left() const { return left_; }
  [[nodiscard]] size_t step() const {
    return left_ == 0 ? 0 : std::min(front_->keys.size() / kStepsPerLoad + 1, left_);
  }
  [[nodiscard]] std::string_view key(size_t index) const {
    index += next_;
    return index < front_->keys.size() ? front_->keys[index]
                                       : back_->keys[index - front_->keys.size()];
  }
  [[nodiscard]] bool wants_load() const { return !back_ && !has_ended && !is_being_read; }

  void add(std::shared_ptr<const Load> load) {
    has_ended = load->is_last;
    left_ += load->keys.size();
    if (!load->keys.empty()) (front_ ? back_ : front_) = std::move(load);
  }

  void take(size_t count, LaneRange& range) {
    left_ -= count;
    while (count > 0) {
      const size_t last = std::min(next_ + count, front_->keys.size());
      range.slices.push_back({front_, next_, last});
      count -= last - std::exchange(next_, last);
      if (next_ < front_->keys.size()) break;
      front_ = std::move(back_);
      next_ = 0;
    }
  }

  bool has_ended = false;
  bool is_being_read = false;
  std::exception_ptr failure;

 private:
  std::shared_ptr<const Load> front_;
  std::shared_ptr<const Load> back_;
  size_t next_ = 0;
  size_t left_ = 0;
};

class StreamMerge {
 public:
  StreamMerge(size_t streams, const StreamReader& read, const Ordering& ordering, size_t threads,
              uint64_t memory)
      : read_(read),
        ordering_(ordering),
        // A lane has two loads, and a range may still hold the one before.
        load_weight_(std::min(memory / 6 / std::max<size_t>(streams, 1), kLargestLoad)),
        lanes_(streams),
        ranges_(threads) {}

  void run(const SortedConsumer& consume) {
    run_ordered(
        ranges_.size(), [&](Turn& turn) { return claim(ranges_[turn.worker()]); },
        [&](Turn& turn) {
          LaneRange& range = ranges_[turn.worker()];
          if (!range.slices.empty()) consume(sort(range), turn);
          range.slices.clear();
          top_up(turn.worker());
        });
    if (has_failed_) throw_first_failure();
  }

 private:
  // The range stays empty if the turn can only top up.
  bool claim(LaneRange& range) {
    std::unique_lock lock(mutex_);
    while (!has_failed_) {
      const auto is_starved = [](const Lane& lane) { return lane.left() == 0 && !lane.has_ended; };
      if (std::ranges::none_of(lanes_, is_starved)) return cut(range);
      if (std::ranges::any_of(lanes_, &Lane::wants_load)) return true;
      topped_up_.wait(lock);
    }
    return false;
  }

  // Reads a little more than a range uses up, for the lanes that have least left.
  void top_up(size_t worker) {
    const size_t threads = std::max<size_t>(ranges_.size() / lanes_.size(), 1);
    std::unique_lock lock(mutex_);
    std::vector<size_t> low;
    for (size_t i = 0; i < lanes_.size(); ++i) {
      if (lanes_[i].wants_load()) low.push_back(i);
    }
    std::ranges::stable_sort(low, {}, [&](size_t i) { return lanes_[i].left(); });
    size_t quota = lanes_.size() / (kStepsPerLoad - 2) + 1;
    for (const size_t stream : low) {
      Lane& lane = lanes_[stream];
      if (!lane.wants_load()) continue;
      if (has_failed_ || quota-- == 0) return;
      lane.is_being_read = true;
      try {
        lock.unlock();
        auto load = read_load(stream, threads > 1 ? stream * threads : worker, threads);
        lock.lock();
        lane.add(std::move(load));
      } catch (...) {
        lock.lock();
        lane.failure = std::current_exception();
        has_failed_ = true;
      }
      lane.is_being_read = false;
      topped_up_.notify_all();
    }
  }

  std::shared_ptr<const Load> read_load(size_t stream, size_t first_worker, size_t threads) {
    const std::shared_ptr<Load> load = loads_.lease();
    load->keys.clear();
    load->values.clear();
    std::atomic<bool> wants_more = true;
    const Gate appending;
    run_ordered(
        threads,
        [&](Turn& turn) {
          if (!wants_more) return false;
          load->is_last = !read_.next(stream, first_worker + turn.worker());
          return !load->is_last;
        },
        [&](Turn& turn) {
          const StreamReader::Block block =
              read_.decode(stream, first_worker + turn.worker(), turn);
          turn.in_order(appending, [&] {
            load->keys.append(block.keys);
            load->values.append(block.values);
            wants_more = load->keys.empty() || load->weight() < load_weight_;
          });
        });
    return load;
  }

  void throw_first_failure() {
    for (size_t stream = 0;; ++stream) {
      Lane& lane = lanes_[stream];
      if (lane.failure) std::rethrow_exception(lane.failure);
      while (!lane.has_ended) lane.has_ended = read_load(stream, 0, ranges_.size())->is_last;
    }
  }

  // Looks a step ahead in each lane, and takes from all up to the least key seen there. False once
  // all are used up.
  bool cut(LaneRange& range) {
    const Lane* least = nullptr;
    std::string_view bound;
    for (const Lane& lane : lanes_) {
      if (lane.left() == 0) continue;
      const std::string_view key = lane.key(lane.step() - 1);
      if (least == nullptr || ordering_.compare(key, bound) < 0) {
        least = &lane;
        bound = key;
      }
    }
    for (Lane& lane : lanes_) {
      const auto is_within = [&](size_t record) {
        const int order = ordering_.compare(lane.key(record), bound);
        return order < 0 || (order == 0 && &lane < least);
      };
      const auto step = std::views::iota(size_t{0}, lane.step());
      const auto end = &lane == least ? step.end() : std::ranges::partition_point(step, is_within);
      lane.take(static_cast<size_t>(end - step.begin()), range);
    }
    return least != nullptr;
  }

  Items& sort(LaneRange& range) const {
    range.items.items.clear();
    for (const auto& [load, first, last] : range.slices) {
      range.items.add(load->keys, load->values, first, last);
    }
    ordering_.sort(range.items);
    return range.items;
  }

  const StreamReader& read_;
  const Ordering& ordering_;
  uint64_t load_weight_;
  Pool<Load> loads_{SIZE_MAX};

  std::mutex mutex_;
  std::condition_variable topped_up_;
  std::vector<Lane> lanes_;
  bool has_failed_ = false;

  std::vector<PerWorker<LaneRange>> ranges_;
};

}  // namespace

void merge_streams(size_t streams, const StreamReader& read, const Ordering& ordering,
                   size_t threads, uint64_t memory, const SortedConsumer& consume) {
  StreamMerge(streams, read, ordering, threads, memory).run(consume);
}

uint64_t lane_memory(bool is_compressed) {
  constexpr uint64_t kMemoryPerFile = uint64_t{128} << 10;
  constexpr uint64_t kMemoryPerDecoder = uint64_t{8} << 20;
  return is_compressed ? kMemoryPerDecoder : kMemoryPerFile;
}

size_t lane_block_size(size_t streams, const Budget& budget) {
  constexpr size_t kBlocksPerStream = 32;
  const size_t share = budget.streaming_memory() / (streams + 1) / kBlocksPerStream;
  return std::clamp<size_t>(share, 1, budget.block_size);
}

}  // namespace riffle
