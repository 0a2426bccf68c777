#include "formats/fixed/mainframe/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "formats/fixed/mainframe/field_decoder.h"
#include "util/strings.h"

namespace riffle::fixed {
namespace {

constexpr Gate kCountRecords;

// Makes a row or a fault of each record of one batch.
class RowMaker {
 public:
  RowMaker(const MainframeSource& source, const DecodingPlan& plan, Batch& batch)
      : source_(source),
        options_(source.options),
        framing_(source.framing),
        length_(source.layout.length),
        plan_(plan),
        batch_(batch),
        block_(batch.storage.raw.view()),
        decoder_(plan, source.platform, source.options, block_),
        looks_at_each_(!options_.comment.empty() ||
                       (framing_.style() == Framing::Style::lines && source.layout.is_text())) {}

  void add_record(uint32_t line, uint32_t begin, uint32_t end) {
    line_ = line;
    frame_ = {block_.data() + begin, end - begin};
    const std::string_view body = framing_.body_of(frame_);
    begin_ = static_cast<uint32_t>(body.data() - block_.data());
    size_ = static_cast<uint32_t>(body.size());
    const bool is_usual = size_ == length_ && !looks_at_each_ && end < block_.size();
    if (is_usual) [[likely]] {
      add_row();
    } else if (!is_left_out()) {
      add_unusual_record();
    }
  }

 private:
  bool is_left_out() {
    if (framing_.is_broken(frame_)) {
      batch_.faults.push_back(
          {.line = batch_.storage.first_line + line_,
           .reason = fmt::format("the bytes {} are no record descriptor word, which is a length "
                                 "of at least 4 and then two zeros. Transfer the file again, in "
                                 "binary and with its descriptors, or leave out --rdw.",
                                 in_hexadecimal(frame_.substr(0, Framing::kDescriptorSize))),
           .fatal = true});
    } else if (size_ > options_.max_record) {
      batch_.faults.push_back(too_long(batch_.storage.first_line + line_, options_,
                                       "Add --no-line-ends if records lie back to back"));
    } else if (source_.is_comment(decoder_.ascii().substr(begin_, size_))) {
      ++batch_.omitted.skipped;
    } else if (is_empty() && !options_.keep_empty_rows) {
      ++batch_.omitted.empty;
    } else {
      return false;
    }
    return true;
  }

  // A whole record that is blank is a record, unless it is a line of text.
  [[nodiscard]] bool is_empty() const {
    if (framing_.style() == Framing::Style::descriptors)
      return size_ == 0 && framing_.is_complete(frame_);
    const bool is_text_line = framing_.style() == Framing::Style::lines && source_.layout.is_text();
    return (size_ != length_ || is_text_line) && decoder_.is_blank(begin_, begin_ + size_);
  }

  void add_unusual_record() {
    const bool is_cut = framing_.style() != Framing::Style::lines && !framing_.is_complete(frame_);
    if (is_cut && framing_.style() == Framing::Style::descriptors) {
      batch_.faults.push_back(fault("",
                                    "the file ends before the length that the record's descriptor "
                                    "word gives. Transfer it again."));
    } else if (is_cut && !options_.pad_short_lines) {
      add_leftover();
    } else if (size_ <= length_ || decoder_.is_blank(begin_ + length_, begin_ + size_)) {
      add_row();
    } else if (framing_.style() == Framing::Style::descriptors && holds_records()) {
      Fault block = fault("",
                          "the record is too long, and seems to be a block of records. Transfer "
                          "the file again, without its block descriptor words.");
      block.fatal = true;
      batch_.faults.push_back(std::move(block));
    } else {
      add_bad_row(length_fault());
    }
  }

  [[nodiscard]] bool holds_records() const {
    Buffer<uint32_t> starts;
    const std::string_view body = framing_.body_of(frame_);
    framing_.find_starts(body, true, starts);
    return framing_.is_complete(body.substr(starts[starts.size() - 2]));
  }

  // The file was cut short if the record before is in step with the layout. Otherwise the layout
  // may be another file's, and every record wrong.
  void add_leftover() {
    const Batch::Storage& block = batch_.storage;
    const bool is_checked = std::ranges::any_of(source_.layout.fields, [](const Field& field) {
      return (field.usage == Usage::zoned || field.usage == Usage::packed) && !field.is_alternative;
    });
    Fault leftover = fault(
        "", fmt::format("the file has {} bytes, which is no multiple of the layout's {}: {} left "
                        "over. Correct the layout, add --rdw if records vary in length, or leave "
                        "the rest out with --skip-last 1.",
                        block.offset + block_.size(), length_, counted(size_, "byte")));
    leftover.fatal = !is_checked || line_ == 0 || last_good_line_ != line_ - 1;
    if (leftover.fatal) return batch_.faults.push_back(std::move(leftover));
    add_bad_row(std::move(leftover));
  }

  void add_bad_row(Fault fault) {
    if (batch_.may_defer) decode();
    set_aside(std::move(fault));
  }

  void add_row() {
    if (decode()) [[likely]] {
      last_good_line_ = line_;
      return;
    }
    Complaint complaint = decoder_.complaint();
    if (!batch_.may_defer) batch_.storage.rows.resize(batch_.size() - 1);
    set_aside(complaint.reason.empty() ? length_fault()
                                       : fault(complaint.column, std::move(complaint.reason)));
  }

  // A bad record stays a row while --where may drop it.
  void set_aside(Fault fault) {
    (batch_.may_defer ? batch_.deferred : batch_.faults).push_back(std::move(fault));
  }

  // Adds a row, even for a bad record.
  bool decode() {
    Batch::Storage& storage = batch_.storage;
    const size_t width = plan_.slots.size();
    const auto raw_begin = static_cast<uint32_t>(frame_.data() - block_.data());
    storage.rows.push_back({.first = static_cast<uint32_t>(storage.tags.size()),
                            .count = static_cast<uint32_t>(width),
                            .line = line_,
                            .raw_begin = raw_begin,
                            .raw_end = raw_begin + static_cast<uint32_t>(frame_.size())});
    char* const text = storage.text.room(plan_.room);
    FieldDecoder::Cells cells{storage.text.data(), text, storage.bounds.room(width),
                              storage.tags.room(width)};
    const bool is_good = decoder_.decode(begin_, begin_ + size_, cells);
    storage.text.set_end(cells.text);
    storage.bounds.set_end(cells.bounds + width);
    storage.tags.set_end(cells.tags + width);
    return is_good;
  }

  [[nodiscard]] Fault length_fault() const {
    return fault(
        "", fmt::format("the record has {} where the layout has {}{}. {}", counted(size_, "byte"),
                        plan_.has_variable_table ? "up to " : "", length_,
                        size_ < length_ ? "Correct it, or add --pad-short-lines."
                                        : "Correct the record or the layout."));
  }

  [[nodiscard]] Fault fault(std::string_view column, std::string reason) const {
    return {.line = batch_.storage.first_line + line_,
            .column = std::string(column),
            .reason = std::move(reason),
            .record = source_.show_record(frame_)};
  }

  const MainframeSource& source_;
  const InputOptions& options_;
  const Framing& framing_;
  uint32_t length_;
  const DecodingPlan& plan_;
  Batch& batch_;
  std::string_view block_;
  FieldDecoder decoder_;
  bool looks_at_each_;  // any record may be a comment or blank

  uint32_t line_ = 0;
  std::string_view frame_;
  uint32_t begin_ = 0;  // of its body
  uint32_t size_ = 0;
  std::optional<uint32_t> last_good_line_;
};

// Records that grow much as text come in smaller blocks.
ReadRequest with_room_to_grow(ReadRequest request, const DecodingPlan& plan) {
  constexpr uint64_t kUsualGrowth = 16;
  request.block_size =
      request.block_size / std::max<uint64_t>(plan.room / plan.layout.length / kUsualGrowth, 1) + 1;
  return request;
}

class MainframeReader final : public ByteRangeReader {
 public:
  MainframeReader(const MainframeSource& source, const ReadRequest& request,
                  std::optional<ByteRange> range)
      : source_(source),
        plan_(source.layout, source.platform, source.options, source.context),
        blocks_(source.blocks(with_room_to_grow(request, plan_), range)),
        line_(blocks_.first_line()) {}

  bool next(Batch& batch) override { return blocks_.next(batch); }

  void decode(Batch& batch, Turn& turn) override {
    thread_local Buffer<uint32_t> starts;
    source_.load(blocks_, batch, starts);
    Batch::Storage& block = batch.storage;
    if (block.is_last) batch.omitted.skipped += source_.trailer_records;
    turn.in_order(kCountRecords,
                  [&] { block.first_line = std::exchange(line_, line_ + starts.size() - 1); });
    block.is_comma_separated = true;
    RowMaker rows(source_, plan_, batch);
    for (uint32_t line = 0; line + 1 < starts.size(); ++line)
      rows.add_record(line, starts[line], starts[line + 1]);
  }

  [[nodiscard]] Position rest() const override { return {blocks_.offset(), line_}; }

 private:
  const MainframeSource& source_;
  DecodingPlan plan_;
  BodyBlocks blocks_;
  uint64_t line_;  // passed from block to block inside kCountRecords
};

}  // namespace

std::unique_ptr<ByteRangeReader> make_mainframe_reader(const MainframeSource& source,
                                                       const ReadRequest& request,
                                                       std::optional<ByteRange> range) {
  return std::make_unique<MainframeReader>(source, request, range);
}

}  // namespace riffle::fixed
