// Sort and merge of a caller's own records, on the same runs and merges as those of tables.

#include <atomic>
#include <vector>

#include "packed/caller_ordering.h"
#include "packed/inlet.h"
#include "packed/outlet.h"
#include "riffle/record_sort.h"
#include "sort/sorted_stream.h"
#include "util/fail.h"
#include "util/parallel.h"

namespace riffle::detail {
namespace {

class PackedJob {
 public:
  PackedJob(std::span<const Origin> origins, const Destination& destination,
            const std::optional<Comparator>& comparator, const RecordOptions& options)
      : context_(options.resources, options.observer),
        budget_(context_.budget()),
        transaction_(context_),
        caller_ordering_(comparator),
        ordering_(caller_ordering_ ? *caller_ordering_ : Ordering::by_bytes()),
        stream_(context_, ordering_, caller_ordering_ ? caller_ordering_->share() : 1),
        workers_(budget_.threads) {
    for (const Origin& origin : origins) {
      lanes_.push_back({.inlet = make_inlet(origin, context_), .number = lanes_.size() + 1});
    }
    outlet_ = make_outlet(destination, transaction_, context_);
  }

  Report sort() {
    context_.begin_phase("sorting", input_size());
    stream_.sort(in_turn(false), std::bind_front(&PackedJob::write, this));
    return commit();
  }

  Report merge() {
    context_.begin_phase("merging", input_size());
    stream_.merge({in_turn(true), lanes(), std::bind_front(&PackedJob::side_by_side, this)},
                  std::bind_front(&PackedJob::write, this));
    return commit();
  }

 private:
  struct Lane {
    std::unique_ptr<Inlet> inlet;
    size_t number;
    uint64_t verified = 0;
    Records last_key;
  };
  struct Worker {
    Inlet::Block block;
    Records sorted;
  };

  [[nodiscard]] uint64_t input_size() const {
    uint64_t total = 0;
    for (const Lane& lane : lanes_) {
      const Input* input = lane.inlet->input();
      if (input == nullptr || input->status().type != FileStatus::Type::regular) return 0;
      total += input->status().size;
    }
    return total;
  }

  KeyedProducer in_turn(bool verifies) {
    return [this, verifies](const KeyedConsumer& add) {
      for (Lane& lane : lanes_) {
        lane.inlet->open(budget_.block_size);
        run_ordered(
            budget_.threads,
            [&](Turn& turn) { return lane.inlet->next(workers_[turn.worker()].block); },
            [&](Turn& turn) {
              const Packed& packed = decode(lane, workers_[turn.worker()].block, turn);
              if (verifies) turn.in_order(verifying_, [&] { verify(lane, packed.keys); });
              add(packed.keys, packed.values, turn);
            });
        lane.inlet->close();
      }
    };
  }

  [[nodiscard]] std::vector<bool> lanes() const {
    std::vector<bool> is_compressed;
    for (const Lane& lane : lanes_) {
      if (lane.inlet->is_heavy()) return {};
      is_compressed.push_back(lane.inlet->input() != nullptr &&
                              lane.inlet->input()->is_compressed());
    }
    return is_compressed;
  }

  StreamReader side_by_side(size_t block_size) {
    for (Lane& lane : lanes_) lane.inlet->open(block_size);
    return {
        .next = [this](size_t lane,
                       size_t worker) { return lanes_[lane].inlet->next(workers_[worker].block); },
        .decode = [this](size_t lane, size_t worker, Turn& turn) -> StreamReader::Block {
          const Packed& packed = decode(lanes_[lane], workers_[worker].block, turn);
          turn.in_order(verifying_, [&] { verify(lanes_[lane], packed.keys); });
          return {packed.keys, packed.values};
        }};
  }

  const Packed& decode(Lane& lane, Inlet::Block& block, Turn& turn) {
    lane.inlet->decode(block, turn);
    read_ += block.packed.keys.size() + block.packed.skipped;
    skipped_ += block.packed.skipped;
    return block.packed;
  }

  void verify(Lane& lane, const Records& keys) const {
    if (keys.empty()) return;
    for (size_t i = lane.last_key.empty() ? 1 : 0; i < keys.size(); ++i) {
      if (ordering_.compare(i == 0 ? lane.last_key[0] : keys[i - 1], keys[i]) <= 0) continue;
      const Input* input = lane.inlet->input();
      fail_at(
          {input != nullptr ? input->name() : "", lane.verified + i + 1},
          "{}, record {}: it is out of order, and belongs before the previous one. Sort it first.",
          input != nullptr ? input->name() : fmt::format("reader {}", lane.number),
          lane.verified + i + 1);
    }
    lane.verified += keys.size();
    lane.last_key.clear();
    lane.last_key.add(keys[keys.size() - 1]);
  }

  void write(Items& sorted, Turn& turn) {
    Records& records = workers_[turn.worker()].sorted;
    const bool are_keys = caller_ordering_.has_value();
    gather(sorted, records, [=](const Item& item) { return are_keys ? item.key() : item.value(); });
    written_ += records.size();
    outlet_->write(records, turn);
  }

  Report commit() {
    Report report{.read = read_, .written = written_, .skipped = skipped_};
    outlet_->finish(report);
    context_.advance(0);  // the last chance to be stopped
    transaction_.commit();
    return report;
  }

  Context context_;
  const Budget& budget_;
  Transaction transaction_;
  std::optional<CallerOrdering> caller_ordering_;
  const Ordering& ordering_;
  SortedStream stream_;
  std::vector<PerWorker<Worker>> workers_;
  std::vector<Lane> lanes_;
  std::unique_ptr<Outlet> outlet_;
  Gate verifying_;
  std::atomic<uint64_t> read_ = 0;
  std::atomic<uint64_t> written_ = 0;
  std::atomic<uint64_t> skipped_ = 0;
};

}  // namespace

Report sort_packed(const Origin& origin, const Destination& destination,
                   const std::optional<Comparator>& comparator, const RecordOptions& options) {
  return PackedJob({&origin, 1}, destination, comparator, options).sort();
}

Report merge_packed(std::span<const Origin> origins, const Destination& destination,
                    const std::optional<Comparator>& comparator, const RecordOptions& options) {
  return PackedJob(origins, destination, comparator, options).merge();
}

}  // namespace riffle::detail
