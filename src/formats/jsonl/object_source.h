#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/jsonl/object_cursor.h"
#include "formats/line_source.h"

// What JSON Lines and JSON documents share: records that are objects, whose keys are the columns.

namespace riffle::jsonl {

// One pass over such records, in blocks.
class ObjectBlocks {
 public:
  virtual ~ObjectBlocks() = default;

  // As Reader::next(), for an empty block.
  virtual bool next(Batch::Storage& block) = 0;
  // Called on many threads at once. The block then has no rows.
  virtual std::unique_ptr<ObjectCursor> open(Batch::Storage& block, nested::Walker& walker) = 0;
};

class ObjectSource : public LineSource {
 public:
  static constexpr size_t kFewKeys = 256;

  using LineSource::LineSource;

  // Settles the line ends, and returns what the head holds of the body.
  std::string_view read_head(const Head& head);

  [[nodiscard]] std::unique_ptr<Reader> open(const ReadRequest& request) const final;
  // Such fields follow all the columns, which would make rows of few keys long.
  [[nodiscard]] bool follows_paths() const final {
    return !keys.empty() && keys.size() <= kFewKeys;
  }

  [[nodiscard]] virtual std::unique_ptr<ObjectBlocks> blocks(Pass pass,
                                                             size_t block_size) const = 0;
  // That of the first record.
  [[nodiscard]] virtual uint64_t first_line() const = 0;

  std::vector<std::string> keys;  // those of the columns, which a job may rename in the schema
  std::unordered_map<std::string, size_t> columns;  // by their keys
  bool is_sparse = false;             // it has many keys, and most records have few of them
  bool has_all_keys = true;           // otherwise only the first records were looked at
  bool has_guessed_keys = false;      // and those are taken for all, as a ColumnGuess
  size_t shortest_record = SIZE_MAX;  // of the good ones
};

}  // namespace riffle::jsonl
