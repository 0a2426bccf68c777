#include "formats/sheets/reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "finder/fill_down.h"
#include "finder/finder.h"
#include "formats/sheets/cell_decoder.h"
#include "formats/sheets/grid.h"
#include "formats/sheets/sheet_names.h"
#include "table/names.h"
#include "util/strings.h"

namespace riffle::sheets {
namespace {

// As a rule next() fetches a block of whole rows, and decode() scans it on any thread. Where a row
// depends on those before it, for its number or for the empty records above it, next() does both.
class SheetReader final : public Reader {
 public:
  SheetReader(const SheetSource& source, size_t block_size)
      : source_(source),
        book_(*source.book),
        width_(source.schema.size()),
        block_size_(block_size),
        // In a table of one column, an empty row is an empty value.
        keeps_empty_(book_.options.keep_empty_rows || width_ == 1),
        is_serial_(book_.options.head_only ||
                   std::ranges::any_of(source.bodies,
                                       [&](const Body& body) {
                                         return !body.is_whole ||
                                                (body.features.has_implied_numbers && !body.kept) ||
                                                body.last_row > kSheetRows ||
                                                (keeps_empty_ && body.empty_rows() > 0);
                                       })),
        strings_(book_.options.head_only ? book_.strings(block_size)
                                         : book_.all_strings(block_size)),
        serial_decoder_(book_, *strings_) {}

  ~SheetReader() override {
    if (source_.is_last_of_book) book_.release();
  }

  bool next(Batch& batch) override {
    const bool is_first = std::exchange(is_first_, false);
    if (is_first) batch.omitted = source_.outside_bodies;
    for (; body_ < source_.bodies.size(); ++body_, blocks_.reset()) {
      const Body& body = source_.bodies[body_];
      batch.storage.first_line = body.line_offset;
      batch.storage.offset = body_;
      if (book_.guard(body.sheet, [&] { return next_of(body, batch); })) return true;
    }
    return is_first;
  }

  void decode(Batch& batch, Turn& /*turn*/) override {
    if (batch.storage.raw.empty()) return;
    const Body& body = source_.bodies[batch.storage.offset];
    book_.guard(body.sheet, [&] {
      CellDecoder decoder(book_, *strings_);
      const std::unique_ptr<RowScanner> scanner = make_scanner(body, 0);
      for (scanner->feed(batch.storage.raw, 0); scanner->next();) {
        if (decoder.any_has_value(scanner->cells())) add_row(*scanner, decoder, batch);
      }
    });
    batch.storage.raw.clear();
  }

 private:
  std::unique_ptr<RowBlocks> open_rows(const Body& body) {
    if (body.kept) return open_packed_rows(body.kept, {0, body.kept_size}, UINT64_MAX);
    return book_.open_rows(*body.sheet, body.is_whole ? body.bytes : ByteRange{body.bytes.begin});
  }

  std::unique_ptr<RowScanner> make_scanner(const Body& body, uint32_t previous_row) {
    if (body.kept) return make_packed_scanner(body.kept, previous_row);
    std::unique_ptr<RowScanner> scanner = book_.make_scanner(*body.sheet, previous_row);
    scanner->crop(body.window);
    return scanner;
  }

  bool next_of(const Body& body, Batch& batch) {
    if (!blocks_) {
      if (body.is_whole && body.filled_rows == 0) return false;
      blocks_ = open_rows(body);
      scanner_ = make_scanner(body, body.previous_row);
      row_ = body.row_above;
      if (!is_serial_) batch.omitted.empty += body.empty_rows();
    }
    const uint64_t before = blocks_->offset();
    const bool has_more =
        is_serial_ ? scan_rows(batch) : blocks_->next(stored_size(body), batch.storage.raw);
    book_.context.advance((blocks_->offset() - before) /
                          (blocks_->size / (blocks_->stored_size + 1) + 1));
    return has_more;
  }

  // A few stored bytes can stand for much text, where rows are sparse or shared strings long.
  [[nodiscard]] size_t stored_size(const Body& body) const {
    constexpr size_t kShortString = 256;
    const size_t growth = std::max(strings_->longest() / kShortString, width_ / body.shortest_row);
    constexpr size_t kPacking = 4;  // about how many times shorter it makes a row
    return std::max<size_t>(block_size_ / (growth + 1) / (body.kept ? kPacking : 1), 1);
  }

  bool scan_rows(Batch& batch) {
    size_t rows = 0;
    for (; batch.storage.text.size() + rows * (width_ + sizeof(Batch::Row)) < block_size_; ++rows) {
      if (row_ >= scanner_->number() || !has_row_) {
        do {
          has_row_ = scanner_->next(*blocks_, block_size_, block_);
        } while (has_row_ && !serial_decoder_.any_has_value(scanner_->cells()));
        if (!has_row_) break;
      }
      if (++row_ == scanner_->number()) {
        add_row(*scanner_, serial_decoder_, batch);
      } else if (keeps_empty_) {
        batch.end_row(row_);
      } else {
        ++batch.omitted.empty;
      }
    }
    return rows > 0;
  }

  void add_row(const RowScanner& row, CellDecoder& decoder, Batch& batch) const {
    const size_t start = batch.storage.text.size();
    decoder.add_cells(row.cells(), source_.margin, width_, batch);
    batch.end_row(row.number());
    const StringList& comment = book_.options.comment;
    if (!comment.empty() && comment.has_prefix_of(batch.cell(batch.size() - 1, 0).text)) {
      ++batch.omitted.skipped;
    } else if (!keeps_empty_ && is_blank_row(batch, start)) {
      ++batch.omitted.empty;
    } else if (source_.repeated_header.matches(
                   width_, [&](size_t i) { return batch.cell(batch.size() - 1, i).text; })) {
      book_.context.note(fmt::format("{}: {}", source_.input.name(), finder::kRepeatedHeaderNote));
      ++batch.omitted.skipped;
    } else {
      return;
    }
    batch.storage.rows.resize(batch.size() - 1);
  }

  // Of the last row, whose text begins at `start` and has a separator after each field.
  static bool is_blank_row(const Batch& batch, size_t start) {
    size_t separators = batch.storage.rows.back().count;
    return std::ranges::all_of(batch.storage.text.view().substr(start), [&](char c) {
      return is_blank(c) || (c == ',' && separators-- > 0);
    });
  }

  const SheetSource& source_;
  Workbook& book_;
  size_t width_;
  size_t block_size_;
  bool keeps_empty_;
  bool is_serial_;
  std::shared_ptr<SharedStrings> strings_;

  bool is_first_ = true;
  size_t body_ = 0;
  std::unique_ptr<RowBlocks> blocks_;

  CellDecoder serial_decoder_;
  std::unique_ptr<RowScanner> scanner_;
  Bytes block_;
  bool has_row_ = false;  // the scanner is on a row with a value
  uint32_t row_ = 0;      // the last that has been accounted for
};

class EmptyReader final : public Reader {
 public:
  bool next(Batch& /*batch*/) override { return false; }
  void decode(Batch& /*batch*/, Turn& /*turn*/) override {}
};

}  // namespace

std::unique_ptr<Reader> SheetSource::open(const ReadRequest& request) const {
  if (!book) return std::make_unique<EmptyReader>();
  if (refusal) finder::refuse(*this, *refusal);
  const auto make_reader = [&] { return std::make_unique<SheetReader>(*this, request.block_size); };
  return finder::fill_down(book->guard(nullptr, make_reader), *this, book->options.fill_down,
                           merges);
}

std::string SheetSource::locate(uint64_t line, std::string_view column) const {
  if (bodies.empty()) return input.name();
  const Body& body = *std::prev(
      std::ranges::lower_bound(bodies.begin() + 1, bodies.end(), line, {}, &Body::line_offset));
  const uint64_t row = line - body.line_offset;
  const std::optional<size_t> index =
      column.empty() ? std::nullopt : ColumnFinder(schema).find_by_name(std::string(column));
  const std::string place =
      fmt::format("{}, {}!{}", input.name(), printable(referring_name(body.sheet->name)),
                  index ? fmt::format("{}{}", finder::column_letters(margin + *index), row)
                        : fmt::format("{0}:{0}", row));
  return column.empty() ? place : fmt::format("{}, column {}", place, shown(column));
}

void SheetSource::find_losses() const {
  if (book) book->guard(nullptr, [&] { book->find_losses(*this); });
}

}  // namespace riffle::sheets
