#pragma once

#include <algorithm>
#include <functional>
#include <memory>

#include "pipeline/table.h"

namespace riffle {

// All that one thread holds of the stretch of input that it is working on.
struct Work {
  Batch batch;
  uint64_t read = 0;    // records that the reader found, whatever became of them
  bool is_cut = false;  // a limit has ended the table here
  Records keys;
  Records records;
  Bytes rejects;  // its faults, as rows of the rejects file
  std::shared_ptr<Reader> reader;
};

// Appends one key for each row of a batch that has the working columns, perhaps as vectors. It may
// reject rows.
using Keyer = std::function<void(Batch&, Records&)>;

// Is shown work in its turn, and returns whether it wants more.
using WorkConsumer = std::function<bool(Work&, Turn&)>;

// Reads consecutive sources of a table as one stream of batches, opening each in its turn.
class Feed {
 public:
  Feed(const Table& table, Pass pass, size_t block_size, size_t first_source, size_t last_source);

  // Reads only this range of its one source, which must then be divisible.
  void limit(std::optional<ByteRange> range) { range_ = range; }
  // Once all is decoded: as in ByteRangeReader, if there was a range.
  [[nodiscard]] Position rest() const { return of_range_ ? of_range_->rest() : Position(); }

  // Promises that the table's steps are the first to see each batch. Batches then keep any vectors,
  // and readers may pass over rows that the filter would drop.
  void lead_to_steps() { leads_to_steps_ = true; }

  // As in Reader. After decode() the batch has the table's working columns.
  bool next(Work& work);
  void decode(Work& work, Turn& turn) const;

 private:
  const Table& table_;
  ReadRequest request_;
  std::optional<ByteRange> range_;
  size_t source_;
  size_t last_source_;
  std::shared_ptr<Reader> reader_;
  std::shared_ptr<ByteRangeReader> of_range_;
  bool leads_to_steps_ = false;
};

// Fills in the keys and the encoded records of work that has been through the table's steps, where
// there is a keyer or an encoder. Rejected rows leave all three. The batch keeps its columns.
void encode(Work& work, const Table& table, const Keyer& keyer, const Encoder* encoder);

// The same for work that is only decoded, if the table's steps never add rows.
void prepare(Work& work, const Table& table, const Keyer& keyer, const Encoder* encoder);

// The bytes of the table's inputs, for progress reports; 0 if one is a pipe.
uint64_t input_size(const Table& table);

inline bool has_fatal_fault(const Batch& batch) {
  return std::ranges::any_of(batch.faults, &Fault::fatal);
}

// Passes every decoded batch of the table to `consume`, on all threads, until it returns false.
// `phase` names the pass in the progress report. A preview ends quietly at a fatal fault, which the
// last pass will report in its place.
void read_all(const Table& table, Pass pass, std::string_view phase, const WorkConsumer& consume);
void read_all(Feed& feed, size_t threads, const WorkConsumer& consume);

}  // namespace riffle
