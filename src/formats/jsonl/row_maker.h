#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "formats/jsonl/object_source.h"
#include "nested/walker.h"

namespace riffle::jsonl {

// Makes rows of the objects that its walker reads. Not thread-safe.
//
// Rows have a field for each column, up to the last that the job uses. But where records have few
// of many keys, a batch has fields only for the keys that occur in it, and other columns are
// absent.
class RowMaker {
 public:
  // Both must outlive it.
  RowMaker(const ObjectSource& source, const ReadRequest& request);

  // The size of blocks whose batches have about as many fields as a usual block has bytes.
  static size_t block_size(const ObjectSource& source, const ReadRequest& request);

  void begin_batch();
  void add_row(Batch& batch, uint32_t line, std::string_view raw);
  void end_batch(Batch& batch) const;

  nested::Walker walker{nested::Walker::Learns::root_keys};

 private:
  void take_new_keys(const Batch& batch);

  const ObjectSource& source_;
  const ReadRequest& request_;
  std::vector<const nested::Key*> fields_;
  nested::Key unused_;
  bool has_empty_string_ = false;  // in this batch
  std::vector<int32_t> columns_;   // of a sparse source's batch
};

}  // namespace riffle::jsonl
