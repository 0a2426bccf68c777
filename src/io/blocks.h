#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "riffle/format/batch.h"
#include "riffle/format/context.h"
#include "riffle/format/stream.h"

namespace riffle {

// Cuts a text input into blocks that end where a record probably does. The blocks of a plain file
// are only measured in order, and are read side by side.
class Blocks {
 public:
  // Returns the end of the last record in `window`, or 0 if it sees none. The window starts
  // `offset` bytes into its block, anywhere in a record.
  using Cutter = std::function<size_t(std::string_view window, size_t offset)>;

  struct Request {
    uint64_t start = 0;  // bytes to pass over: the BOM, titles, the header
    size_t block_size = 0;
    uint64_t max_record = InputOptions().max_record;
    Cutter cutter;
    std::optional<ByteRange> range;  // as in ReadRequest; the stream must have an extent
  };

  Blocks(Input& input, std::unique_ptr<Stream> stream, Request request, Context& context);

  // For Reader::next(). The last block, which may be empty, has `is_last` set if the input ends
  // there. Another block ends inside a record only if that record is longer than --max-record.
  bool next(Batch::Storage& block);

  // For Reader::decode(): makes sure that `raw` holds the block.
  void load(Batch::Storage& block);

  // Whether a range starts below the top of its file, so that what lies above is another's.
  [[nodiscard]] bool starts_midway() const { return request_.range && request_.range->begin > 0; }
  // Where the blocks so far end.
  [[nodiscard]] uint64_t offset() const { return offset_; }

  // The cutter for records that end with LF.
  static size_t after_last_line(std::string_view window, size_t offset);

 private:
  size_t measure_in_file(const Stream::Extent& extent);
  void read_from_stream(Bytes& block);

  Input& input_;
  std::unique_ptr<Stream> stream_;
  Request request_;
  Context& context_;
  uint64_t largest_block_;
  std::optional<Stream::Extent> extent_;
  uint64_t offset_ = 0;
  Bytes spare_;  // a stream's bytes past the last cut, or a window on a file
  bool has_ended_ = false;
  bool ends_midway_ = false;
  std::exception_ptr failure_;
};

// The fatal fault of a record that is longer than --max-record. `hint` starts the remedy.
Fault too_long(uint64_t line, const InputOptions& options,
               std::string_view hint = "Look for a quote that never closes");

}  // namespace riffle
