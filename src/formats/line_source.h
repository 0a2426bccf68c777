#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "io/blocks.h"
#include "io/text_stream.h"
#include "pipeline/divisible.h"
#include "riffle/format.h"

// What fixed width, logs and JSON Lines share: lines with no header and no quoting.

namespace riffle {

class LineSource : public Source {
 public:
  // `options` outlive the source.
  LineSource(const Format& format, Input& input, const InputOptions& options, Context& context)
      : Source(format, input), options(options), context(context) {}

  // Settles the dialect and where the body starts. Returns what the head holds of the body.
  std::string_view find_body(const Head& head);

  [[nodiscard]] bool is_comment(std::string_view line) const {
    return options.comment.has_prefix_of(line);
  }

  const InputOptions& options;
  Context& context;
  uint64_t body_offset = 0;  // past the BOM and the lines of --skip
};

// One whose records can be found from any line on.
class DivisibleLineSource : public LineSource, public Divisible {
 public:
  using LineSource::LineSource;

  [[nodiscard]] std::unique_ptr<Reader> open(const ReadRequest& request) const final {
    return open_range(request, std::nullopt);
  }
};

// The blocks of a source's body. The first one also accounts for the lines above it.
class BodyBlocks {
 public:
  BodyBlocks(const LineSource& source, const ReadRequest& request, std::unique_ptr<Stream> text,
             Blocks::Cutter cutter, std::optional<ByteRange> range = {});

  // As in Blocks.
  bool next(Batch& batch);
  void load(Batch& batch) { blocks_.load(batch.storage); }
  [[nodiscard]] bool starts_midway() const { return blocks_.starts_midway(); }
  [[nodiscard]] uint64_t offset() const { return blocks_.offset(); }
  // The number of the first block's first line. Ask before the first block.
  [[nodiscard]] uint64_t first_line() const { return skipped_ + 1; }

 private:
  Blocks blocks_;
  uint64_t skipped_;
};

// For an encoder: makes each row's raw text its record, without copying if they lie back to back.
// Returns false, and leaves `out` empty, if they do not.
bool borrow_raw_records(const Batch& batch, Records& out);

// The cutter for a source whose every line end may end a block.
Blocks::Cutter cut_after_lines(const Dialect& dialect);

// Whether CR is the only line end that the head has.
bool has_only_cr(const Head& head);

}  // namespace riffle
