#include "formats/lines/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "riffle/error.h"
#include "simd/line_starts.h"
#include "util/padded.h"
#include "util/strings.h"

namespace riffle::lines {
namespace {

constexpr Gate kStitch;

// A place in a block at which a line starts.
struct Mark {
  uint32_t offset;
  uint32_t line;  // counted from the block's first
};

// Where a group's value lies, counted from the start of its line.
struct Capture {
  uint32_t offset;
  uint32_t size;
};

// What a thread finds in a block before it knows what came before.
struct Scan {
  Buffer<uint32_t> line_starts;
  Buffer<Mark> marks;        // the lines that start a record; at first, all that are kept
  Buffer<Capture> captures;  // the groups of each mark's line
  uint32_t lines = 0;
  uint32_t first_kept_line = 0;
  std::optional<Fault> failure;
};

// A block holds whole lines. The record that is still open at its end is carried over, in order, to
// the block in which it ends.
class LogReader final : public ByteRangeReader {
 public:
  LogReader(const LogSource& source, const ReadRequest& request, std::optional<ByteRange> range)
      : source_(source),
        blocks_(source, request, open_text(source.input, source.options, request.pass),
                cut_after_lines(source.dialect), range),
        line_(blocks_.first_line()) {
    if (source.start == nullptr) return;
    const Regex::Prefix prefix = source.start->prefix();
    prefix_.append(prefix.text);
    is_prefix_enough_ = prefix.is_whole;
  }

  bool next(Batch& batch) override { return blocks_.next(batch); }

  void decode(Batch& batch, Turn& turn) override {
    thread_local Scan scan;
    blocks_.load(batch);
    mark_lines(batch, scan);
    if (source_.start != nullptr) keep_matches(batch.storage.raw.view(), scan);
    Opening opening;
    turn.in_order(kStitch, [&] { opening = stitch(batch, scan); });
    make_rows(batch.storage, scan, opening);
    if (source_.groups.empty()) {
      point_at_records(batch);
    } else {
      copy_fields(batch, scan, opening);
    }
    refuse_long_records(batch);
  }

  [[nodiscard]] Position rest() const override {
    return {blocks_.offset() - open_.size(), open_.empty() ? line_ : open_line_};
  }

 private:
  // What earlier blocks read of a block's first record. Its text waits in Storage::text.
  struct Opening {
    uint32_t lines = 0;  // from its first line to the block's
    std::vector<Capture> captures;
  };

  // Marks every line, and closes up the text over those that are dropped.
  void mark_lines(Batch& batch, Scan& scan) const {
    Bytes& raw = batch.storage.raw;
    find_line_starts(raw.view(), source_.dialect.last_of_line(), scan.line_starts);
    const auto lines = static_cast<uint32_t>(scan.line_starts.size() - 1);
    const uint32_t* starts = scan.line_starts.data();
    scan.marks.resize(lines);
    for (uint32_t i = 0; i < lines; ++i) scan.marks[i] = {starts[i], i};
    if (source_.options.drop_blank_lines || !source_.options.comment.empty())
      drop_lines(batch, scan);
    scan.lines = lines;
    scan.first_kept_line = scan.marks.empty() ? 0 : scan.marks[0].line;
    scan.failure.reset();
  }

  void drop_lines(Batch& batch, Scan& scan) const {
    Bytes& raw = batch.storage.raw;
    uint32_t size = 0;
    size_t kept = 0;
    for (const Mark mark : scan.marks) {
      const std::string_view line(raw.data() + mark.offset,
                                  raw.data() + scan.line_starts[mark.line + 1]);
      if (source_.is_comment(line)) {
        ++batch.omitted.skipped;
      } else if (source_.options.drop_blank_lines && trim(without_line_end(line)).empty()) {
        ++batch.omitted.empty;
      } else {
        std::memmove(raw.data() + size, line.data(), line.size());
        scan.marks[kept++] = {size, mark.line};
        size += static_cast<uint32_t>(line.size());
      }
    }
    scan.marks.resize(kept);
    raw.resize(size);
  }

  void keep_matches(std::string_view text, Scan& scan) const {
    Regex::Matcher matcher(*source_.start);
    const std::string_view prefix = prefix_.view();
    const std::span<Mark> marks = scan.marks;
    scan.captures.clear();
    size_t kept = 0;
    size_t i = 0;
    try {
      for (; i < marks.size(); ++i) {
        const char* const begin = text.data() + marks[i].offset;
        const char* const end =
            text.data() + (i + 1 < marks.size() ? marks[i + 1].offset : text.size());
        const std::string_view line = without_line_end({begin, end});
        const size_t size = prefix.size();
        if (line.size() < size || shared_length({begin, size}, prefix) < size) continue;
        if (!is_prefix_enough_ && !matcher.search(line)) continue;
        marks[kept++] = marks[i];
        for (const size_t group : source_.groups) {
          const std::string_view value =
              matcher.group(group).value_or(std::string_view(begin, begin));
          scan.captures.push_back(
              {static_cast<uint32_t>(value.data() - begin), static_cast<uint32_t>(value.size())});
        }
      }
    } catch (const Error& error) {
      scan.failure = Fault{.line = marks[i].line, .reason = error.what(), .fatal = true};
    }
    scan.marks.resize(kept);
  }

  // Keeps the marks of every Nth line, and returns whether the last record is complete.
  bool keep_every_nth(Buffer<Mark>& marks) {
    const uint64_t step = source_.record_lines;
    if (step == 1) return true;
    size_t kept = 0;
    for (; missing_lines_ < marks.size(); missing_lines_ += std::min(step, ~missing_lines_)) {
      marks[kept++] = marks[missing_lines_];
    }
    missing_lines_ -= marks.size();
    marks.resize(kept);
    return missing_lines_ == 0;
  }

  // Leaves in the block, and in its marks, only what belongs to records that end in it.
  Opening stitch(Batch& batch, Scan& scan) {
    Batch::Storage& block = batch.storage;
    const bool is_complete =
        (source_.start == nullptr && keep_every_nth(scan.marks)) || block.is_last;
    has_marks_ |= !scan.marks.empty();
    if (block.is_last && source_.start != nullptr) note_lack_of_matches(line_ + scan.lines);
    if (open_.empty()) open_line_ = line_ + scan.first_kept_line;
    block.first_line = open_line_;
    Opening opening{static_cast<uint32_t>(line_ - open_line_), open_captures_};
    if (is_complete || !scan.marks.empty()) block.text.swap(open_);
    if (!is_complete) hold_back_last_record(batch, scan);
    if (scan.failure) {
      scan.failure->line += line_;
      batch.faults.push_back(*scan.failure);
    }
    line_ += scan.lines;
    return opening;
  }

  void note_lack_of_matches(uint64_t end_line) const {
    if (has_marks_ || blocks_.starts_midway() || end_line <= blocks_.first_line() + 1) return;
    source_.context.note(fmt::format("no line of {} matches --record-start, so it is one record.",
                                     source_.input.name()));
  }

  void hold_back_last_record(Batch& batch, Scan& scan) {
    uint32_t begin = 0;
    if (!scan.marks.empty()) {
      begin = scan.marks.back().offset;
      open_line_ = line_ + scan.marks.back().line;
      open_captures_.assign(scan.captures.end() - source_.groups.size(), scan.captures.end());
      scan.marks.resize(scan.marks.size() - 1);
    }
    open_.append(batch.storage.raw.view().substr(begin));
    batch.storage.raw.resize(begin);
    if (open_.size() > source_.options.max_record) batch.faults.push_back(too_long(open_line_));
  }

  // Puts the opening before the block's own text, and makes a row of each record.
  void make_rows(Batch::Storage& block, const Scan& scan, const Opening& opening) const {
    const auto shift = static_cast<uint32_t>(block.text.size());
    if (shift > 0) {
      block.text.append(block.raw.view());
      block.raw.swap(block.text);
      block.text.clear();
    }
    const auto width = static_cast<uint32_t>(source_.schema.size());
    const uint32_t bounds_per_row = width == 1 ? 2 : width;
    Batch::Row row{.count = width};
    Batch::Row* to = block.rows.room(scan.marks.size() + 1);
    const auto end_row = [&](uint32_t end) {
      if (end == 0) return;
      row.raw_end = end;
      *to++ = row;
      row.first += bounds_per_row;
      row.raw_begin = end;
    };
    for (const Mark mark : scan.marks) {
      end_row(mark.offset + shift);
      row.line = mark.line + opening.lines;
    }
    end_row(static_cast<uint32_t>(block.raw.size()));
    block.rows.set_end(to);
  }

  // A lone field can stay in the raw text.
  static void point_at_records(Batch& batch) {
    static const Dialect kVerbatim{
        .delimiter = '\n', .quote = Dialect::kNone, .escape = Dialect::kNone};
    batch.storage.dialect = &kVerbatim;
    batch.storage.bounds.resize(2 * batch.size());
    uint32_t* bounds = batch.storage.bounds.data();
    for (size_t row = 0; row < batch.size(); ++row) {
      const uint32_t begin = batch.storage.rows[row].raw_begin;
      *bounds++ = begin;
      *bounds++ = begin + static_cast<uint32_t>(without_line_end(batch.raw(row)).size()) + 1;
    }
  }

  void copy_fields(Batch& batch, const Scan& scan, const Opening& opening) const {
    const auto add = [&](std::string_view value) {
      Bytes& text = batch.storage.text;
      text.set_end(copy_padded(text.room(value.size()), value));
      batch.end_field(value.empty() ? Kind::null : Kind::untyped);
    };
    const size_t groups = source_.groups.size();
    const size_t unmarked = batch.size() - scan.marks.size();
    for (size_t row = 0; row < batch.size(); ++row) {
      const std::string_view record = batch.raw(row);
      const Capture* captures =
          row < unmarked ? opening.captures.data() : &scan.captures[(row - unmarked) * groups];
      add(without_line_end(record));
      for (size_t i = 0; i < groups; ++i)
        add({record.data() + captures[i].offset, captures[i].size});
    }
  }

  void refuse_long_records(Batch& batch) const {
    if (batch.storage.raw.size() <= source_.options.max_record) return;
    for (size_t row = 0; row < batch.size(); ++row) {
      if (batch.raw(row).size() > source_.options.max_record)
        batch.faults.push_back(too_long(batch.line(row)));
    }
  }

  [[nodiscard]] Fault too_long(uint64_t line) const {
    return riffle::too_long(line, source_.options, "Check --record-start or --record-lines");
  }

  const LogSource& source_;
  BodyBlocks blocks_;
  // What a line must start with to match. Most lines are ruled out sooner so than by a search.
  Bytes prefix_;
  bool is_prefix_enough_ = false;

  // Passed from block to block inside kStitch.
  uint64_t line_;
  bool has_marks_ = false;
  Bytes open_;
  uint64_t open_line_ = 0;
  // Empty values for the text before the first match.
  std::vector<Capture> open_captures_ = std::vector<Capture>(source_.groups.size());
  uint64_t missing_lines_ = 0;  // of the open record
};

}  // namespace

std::unique_ptr<ByteRangeReader> make_reader(const LogSource& source, const ReadRequest& request,
                                             std::optional<ByteRange> range) {
  return std::make_unique<LogReader>(source, request, range);
}

}  // namespace riffle::lines
