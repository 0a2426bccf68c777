#include "formats/csv/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "finder/fill_down.h"
#include "finder/finder.h"
#include "formats/csv/dump.h"
#include "formats/csv/row_checker.h"
#include "formats/csv/scanner.h"
#include "formats/csv/tail.h"
#include "io/blocks.h"
#include "io/text_stream.h"
#include "riffle/error.h"
#include "util/strings.h"

namespace riffle::csv {
namespace {

// Shared by all readers, so that one file's first block need not wait for the file before it to be
// written.
constexpr Gate kStitch;
// Only a last block enters this, and so waits until all before it are done.
constexpr Gate kCut;

constexpr size_t kMostBlankLines = size_t{64} << 20;  // in bytes

// Each block is scanned on the guess that it starts at a record. The guess is then checked, in
// order, against the block before, and the rare wrong one is scanned again.
class CsvReader final : public ByteRangeReader {
 public:
  CsvReader(const CsvSource& source, const ReadRequest& request, std::optional<ByteRange> range)
      : source_(source),
        dialect_(source.dialect),
        checker_(source, request.strict),
        start_(range ? range->begin : 0),
        blocks_(source.input, open_text(source.input, source.options, request.pass),
                {.start = source.body_offset,
                 .block_size = request.block_size,
                 .max_record = source.options.max_record,
                 .cutter = [this](std::string_view window,
                                  size_t) { return likely_record_end(window, dialect_); },
                 .range = range},
                source.context),
        is_first_(!blocks_.starts_midway()),
        line_(is_first_ ? source.body_line : 1) {}

  bool next(Batch& batch) override {
    if (!blocks_.next(batch.storage)) return false;
    if (std::exchange(is_first_, false)) batch.omitted = source_.above_body;
    return true;
  }

  void decode(Batch& batch, Turn& turn) override {
    blocks_.load(batch.storage);
    Scan found = scan(batch.storage, dialect_);
    turn.in_order(kStitch, [&] { stitch(batch, found); });
    refuse_long_records(batch);
    checker_.check(batch, found);
    if (batch.padded > 0) check_for_cut(batch, turn);
    if (dialect_.is_dump()) decode_dump(batch);
  }

  [[nodiscard]] Position rest() const override {
    return {blocks_.offset() - unfinished_.size(), line_};
  }

 private:
  void stitch(Batch& batch, Scan& found) {
    Batch::Storage& block = batch.storage;
    block.first_line = line_;
    if (!unfinished_.empty()) {
      const size_t before = unfinished_.size();
      unfinished_.append(block.raw.view());
      if (blank_size_ == before) measure_blank_lines(batch);
      const bool waits = unfinished_.size() < rescan_size_ || blank_size_ == unfinished_.size();
      if ((waits && !block.is_last) || blank_size_ > kMostBlankLines) {
        block.rows.clear();
        found = {};
        return;
      }
      block.raw.swap(unfinished_);
      found = scan(block, dialect_);
    }
    if (block.raw.size() - found.consumed > source_.options.max_record) {
      batch.faults.push_back(too_long(line_ + found.lines, source_.options));
    }
    const bool holds_blank_lines = source_.schema.size() == 1 && !source_.options.keep_empty_rows;
    settle_tail(source_, batch, found);
    unfinished_.clear();
    unfinished_.append(block.raw.view().substr(found.consumed));
    blank_size_ = 0;
    if (holds_blank_lines) measure_blank_lines(batch);
    // A record that spans many blocks is scanned at growing intervals, to keep the time linear.
    rescan_size_ = unfinished_.size() + unfinished_.size() / 4;
    line_ += found.lines;
  }

  // Held lines are not scanned again until something follows them.
  void measure_blank_lines(Batch& batch) {
    const std::string_view held = unfinished_.view();
    while (blank_size_ < held.size() && is_empty_row(held.substr(blank_size_, 1), dialect_)) {
      ++blank_size_;
    }
    if (blank_size_ <= kMostBlankLines) return;
    batch.faults.push_back(
        {.line = line_,
         .reason = fmt::format("more than {} of blank lines follow one another. To read each as an "
                               "empty value, add --keep-empty-rows.",
                               show_size(kMostBlankLines)),
         .fatal = true});
  }

  void refuse_long_records(Batch& batch) const {
    const uint64_t limit = source_.options.max_record;
    if (batch.storage.raw.size() <= limit) return;
    for (size_t row = 0; row < batch.size(); ++row) {
      if (batch.raw(row).size() > limit) {
        batch.faults.push_back(too_long(batch.line(row), source_.options));
      }
    }
  }

  // The only short row of a file shows that the file is cut, if it ends in it with no line end.
  void check_for_cut(Batch& batch, Turn& turn) {
    const size_t last = batch.size() - 1;
    const bool may_be_cut = batch.padded == 1 && batch.first_padded_line == batch.line(last) &&
                            batch.storage.is_last && !is_line_end(batch.raw(last).back());
    if (!may_be_cut) {
      has_short_rows_ = true;
      return;
    }
    turn.in_order(kCut, [&] {
      if (!has_short_rows_ && !has_short_rows_above()) checker_.refuse_cut_row(batch);
    });
  }

  // In the part of the file that is above this reader's range.
  [[nodiscard]] bool has_short_rows_above() const {
    if (start_ == 0) return false;
    CsvReader above(source_, {.pass = Pass::preview, .block_size = Head::kSize},
                    ByteRange{0, start_});
    Batch batch;
    Turn alone;
    while (!above.has_short_rows_) {
      batch.reset(source_, source_.schema.size());
      if (!above.next(batch)) break;
      above.decode(batch, alone);
    }
    return above.has_short_rows_;
  }

  const CsvSource& source_;
  const Dialect& dialect_;
  RowChecker checker_;
  uint64_t start_;
  Blocks blocks_;
  bool is_first_;
  std::atomic<bool> has_short_rows_ = false;

  // Passed from block to block inside kStitch.
  uint64_t line_;
  Bytes unfinished_;
  size_t rescan_size_ = 0;
  size_t blank_size_ = 0;  // of the start of `unfinished_`, where blank lines are held back
};

}  // namespace

std::unique_ptr<Reader> CsvSource::open(const ReadRequest& request) const {
  return finder::fill_down(open_range(request, std::nullopt), *this, options.fill_down);
}

std::unique_ptr<ByteRangeReader> CsvSource::open_range(const ReadRequest& request,
                                                       std::optional<ByteRange> range) const {
  if (refusal) finder::refuse(*this, *refusal);
  for (const std::string& note : notes) context.note(fmt::format("{}: {}", input.name(), note));
  return std::make_unique<CsvReader>(*this, request, range);
}

// A range knows neither its line numbers nor the values above it.
bool CsvSource::is_divisible() const {
  return last_line == finder::Range::kNoLastRow && options.fill_down.empty() &&
         is_plain_file(input, options);
}

}  // namespace riffle::csv
