#include "formats/fixed/reader.h"

#include <algorithm>
#include <deque>
#include <functional>

#include "formats/fixed/record_parser.h"
#include "formats/fixed/streams.h"
#include "formats/fixed/walk.h"
#include "simd/line_starts.h"
#include "util/strings.h"

namespace riffle::fixed {
namespace {

constexpr Gate kCount;

// For records with no line ends, whose widths are always settled.
Ruler settled_ruler(const FixedSource& source) {
  return source.ruler(source.widths.value_or(Widths::bytes));
}

// Where each record that lies wholly in `text` starts, and where the last one ends.
void find_record_starts(std::string_view text, const ByteClasses& classes, const Ruler& ruler,
                        uint32_t length, Buffer<uint32_t>& starts) {
  starts.clear();
  for (Walk walk(text, classes, ruler, 0, static_cast<uint32_t>(text.size()));;) {
    starts.push_back(walk.offset());
    const uint32_t wanted = walk.units() + length;
    walk.advance_to(wanted);
    if (walk.units() < wanted) return;
  }
}

// Where the records of a block start and the last one ends, if they have no line ends. That one may
// be short.
void find_back_to_back(std::string_view text, const ByteClasses& classes, const FixedSource& source,
                       Buffer<uint32_t>& starts) {
  find_record_starts(text, classes, settled_ruler(source), source.layout.length, starts);
  if (starts.back() < text.size()) starts.push_back(static_cast<uint32_t>(text.size()));
}

std::unique_ptr<Stream> open_body(const FixedSource& source, Pass pass) {
  std::unique_ptr<Stream> stream = open_text(source.input, source.options, pass);
  if (source.trailer_records > 0) stream = first_bytes_of(std::move(stream), source.body_end);
  if (source.dialect.has_line_ends || settled_ruler(source).counts_own_bytes()) return stream;
  return read_serially(std::move(stream));
}

// What the widths count, by the first of these lines that tells.
std::optional<Widths> first_widths(const FixedSource& source, std::string_view lines) {
  if (!source.widths_in(lines)) return std::nullopt;
  std::optional<Widths> widths;
  while (!widths) {
    const size_t size = std::min(lines.find(source.dialect.last_of_line()), lines.size() - 1) + 1;
    widths = source.widths_in(lines.substr(0, size));
    lines.remove_prefix(size);
  }
  return widths;
}

// For a range, as that line may lie above it.
std::optional<Widths> first_widths_in_file(const FixedSource& source) {
  BodyBlocks blocks(source, {.block_size = source.context.budget().block_size},
                    open_body(source, Pass::preview),
                    std::bind_front(last_record_end, std::cref(source)));
  std::optional<Widths> widths;
  for (Batch batch; !widths && blocks.next(batch);) {
    blocks.load(batch);
    widths = first_widths(source, batch.storage.raw.view());
  }
  return widths;
}

class FixedReader final : public ByteRangeReader {
 public:
  FixedReader(const FixedSource& source, const ReadRequest& request, std::optional<ByteRange> range)
      : source_(source),
        parser_(source),
        blocks_(
            source, request, open_body(source, request.pass),
            [&source](std::string_view window, size_t offset) {
              return last_record_end(source, window, offset);
            },
            range),
        line_(blocks_.first_line()),
        widths_(source.widths) {}

  bool next(Batch& batch) override { return blocks_.next(batch); }

  void decode(Batch& batch, Turn& turn) override {
    thread_local ByteClasses classes;
    thread_local Buffer<uint32_t> starts;
    blocks_.load(batch);
    Batch::Storage& block = batch.storage;
    if (block.is_last && source_.trailer_records > 0) {
      batch.omitted.skipped += source_.trailer_records;
    } else if (block.is_last) {
      block.raw.resize(without_end_marks(block.raw.view(), source_.dialect).size());
    }
    const std::string_view text = block.raw.view();
    classes.classify(text);
    if (source_.dialect.has_line_ends) {
      find_line_starts(text, source_.dialect.last_of_line(), starts);
    } else {
      find_back_to_back(text, classes, source_, starts);
    }
    Widths widths = Widths::bytes;
    turn.in_order(kCount, [&] {
      block.first_line = std::exchange(line_, line_ + starts.size() - 1);
      if (!widths_ && !classes.is_all_ascii) {
        widths_ =
            blocks_.starts_midway() ? first_widths_in_file(source_) : first_widths(source_, text);
      }
      widths = widths_.value_or(widths);
    });
    parser_.parse(batch, starts, classes, source_.ruler(widths));
  }

  [[nodiscard]] Position rest() const override { return {blocks_.offset(), line_}; }

 private:
  const FixedSource& source_;
  RecordParser parser_;
  BodyBlocks blocks_;

  // Passed from block to block inside kCount.
  uint64_t line_;
  std::optional<Widths> widths_;
};

}  // namespace

std::unique_ptr<ByteRangeReader> make_reader(const FixedSource& source, const ReadRequest& request,
                                             std::optional<ByteRange> range) {
  return std::make_unique<FixedReader>(source, request, range);
}

void FixedSource::skip_records() {
  const uint64_t wanted = options.skip.value_or(0);
  if (wanted == 0 && options.skip_last == 0) return;
  BodyBlocks blocks(*this, {.block_size = context.budget().block_size},
                    open_body(*this, Pass::preview),
                    std::bind_front(last_record_end, std::cref(*this)));
  std::deque<uint64_t> last_starts;
  ByteClasses classes;
  Buffer<uint32_t> starts;
  Batch batch;
  for (; (skip < wanted || options.skip_last > 0) && blocks.next(batch);
       batch.storage.raw.clear()) {
    blocks.load(batch);
    const Batch::Storage& block = batch.storage;
    const std::string_view text =
        block.is_last ? without_end_marks(block.raw.view(), dialect) : block.raw.view();
    classes.classify(text);
    find_back_to_back(text, classes, *this, starts);
    for (size_t i = 0; i + 1 < starts.size(); ++i) {
      if (skip < wanted) {
        ++skip;
        body_offset = block.offset + starts[i + 1];
      } else if (classes.filled.first(starts[i], starts[i + 1]) != starts[i + 1]) {
        // Blank records may pad the last block of a file, after its trailer.
        last_starts.push_back(block.offset + starts[i]);
        if (last_starts.size() > options.skip_last) last_starts.pop_front();
      }
    }
  }
  trailer_records = last_starts.size();
  if (trailer_records > 0) body_end = last_starts.front();
}

bool FixedSource::is_divisible() const {
  return open_body(*this, Pass::preview)->extent().has_value();
}

size_t last_record_end(const FixedSource& source, std::string_view window, size_t offset) {
  if (source.dialect.has_line_ends) return window.rfind(source.dialect.last_of_line()) + 1;
  // The last bytes may be part of a character, or the marks that end the file.
  constexpr size_t kUncertain = 4;
  const size_t certain = window.size() - std::min(window.size(), kUncertain);
  const Ruler ruler = settled_ruler(source);
  const uint32_t length = source.layout.length;
  if (ruler.counts_own_bytes()) return certain - std::min(certain, (offset + certain) % length);
  thread_local ByteClasses classes;
  thread_local Buffer<uint32_t> starts;
  classes.classify(window);
  find_record_starts(window, classes, ruler, length, starts);
  return *(std::ranges::upper_bound(starts, certain) - 1);
}

}  // namespace riffle::fixed
