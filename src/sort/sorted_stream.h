#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "riffle/format/context.h"
#include "sort/merge_streams.h"
#include "sort/ordering.h"

// The one way in which keyed records come to be in order, whoever makes and takes them: a table, a
// caller's own type, or a Spark task.
#include "util/short_copy.h"

namespace riffle {

// Takes records and a key for each, at most once in each turn of a pipeline.
using KeyedConsumer = std::function<void(const Records& keys, const Records& values, Turn&)>;

// Runs pipelines, on the context's threads, that give all records to a consumer.
using KeyedProducer = std::function<void(const KeyedConsumer&)>;

// Inputs that are each sorted already.
struct SortedInputs {
  // Reads them one after another.
  KeyedProducer in_turn;

  // For each, whether it is compressed, which tells what it costs to hold open. Empty if they can
  // only be read in turn.
  std::vector<bool> is_compressed;
  // Opens them all, to be read in blocks of the given size.
  std::function<StreamReader(size_t block_size)> side_by_side;
};

class SortedStream {
 public:
  // The job may fill this `share` of its memory with keys and records.
  explicit SortedStream(Context& context, const Ordering& ordering = Ordering::by_bytes(),
                        double share = 1)
      : context_(context), ordering_(ordering), share_(share) {}

  // A stable sort.
  void sort(const KeyedProducer& produce, const SortedConsumer& consume) const;

  // Ties go to the earlier input.
  void merge(const SortedInputs& inputs, const SortedConsumer& consume) const;

 private:
  void sort_within(uint64_t memory, const KeyedProducer& produce,
                   const SortedConsumer& consume) const;
  [[nodiscard]] uint64_t share_of(uint64_t memory) const;
  [[nodiscard]] bool can_hold_open(const std::vector<bool>& lanes) const;

  Context& context_;
  const Ordering& ordering_;
  double share_;
};

// Replaces `out` with `part(item)` of each item, in order.
template <class Part>
void gather(const Items& sorted, Records& out, Part part) {
  out.clear();
  Bytes& bytes = out.bytes();
  sorted.for_each([&](const Item& item) {
    const std::string_view record = part(item);
    bytes.set_end(copy_record(bytes.room(record.size()), record));
    out.end_record();
  });
}

}  // namespace riffle
