#include "formats/sheets/extent.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <optional>
#include <ranges>

#include "finder/footer.h"
#include "formats/sheets/cell_decoder.h"
#include "formats/sheets/grid.h"
#include "formats/sheets/kept_rows.h"
#include "util/parallel.h"
#include "util/stop_early.h"

namespace riffle::sheets {
namespace {

constexpr size_t kExtentBlock = size_t{128} << 10;
constexpr uint64_t kLargeSheet = uint64_t{8} << 20;

// A workbook's strings, as a thread that scans rows shares them with one that loads them ahead.
class StringsInUse {
 public:
  explicit StringsInUse(Workbook& book)
      : strings_(book.strings(book.context.budget().block_size)), decoder_(book, *strings_) {}

  bool has_value(const StoredCell& cell) {
    if (cell.type != StoredCell::Type::shared) return true;
    const std::scoped_lock lock(mutex_);
    return decoder_.has_value(cell);
  }
  bool any_has_value(const Buffer<StoredCell>& cells) {
    const auto is_own = [](const StoredCell& cell) {
      return cell.type != StoredCell::Type::shared;
    };
    if (std::ranges::any_of(cells, is_own)) return true;
    const std::scoped_lock lock(mutex_);
    return decoder_.any_has_value(cells);
  }
  std::vector<std::string> texts(const Buffer<StoredCell>& cells) {
    const std::scoped_lock lock(mutex_);
    return decoder_.texts(cells);
  }

  void load_some() {
    const std::scoped_lock lock(mutex_);
    strings_->load(strings_->size() + 1);
  }

 private:
  std::mutex mutex_;
  std::shared_ptr<SharedStrings> strings_;
  CellDecoder decoder_;
};

// Returns whether the row is one of the body's with a value.
bool measure_row(const RowScanner& row, StringsInUse& decoder, SheetExtent& extent) {
  Body& body = extent.body;
  if (!decoder.any_has_value(row.cells())) return false;
  if (row.number() > body.window.last_row) {
    ++extent.rows_below_window;
    return false;
  }
  if (extent.marks.size() == finder::kMostFooterRows) extent.marks.pop_front();
  extent.marks.push_back({row.number(), body.last_row, body.filled_rows, body.margin, body.width,
                          body.bytes.end, body.kept_size});
  for (const StoredCell& cell : std::views::reverse(row.cells())) {
    if (cell.column < body.width) break;
    if (decoder.has_value(cell)) body.width = cell.column + 1;
  }
  for (const StoredCell& cell : row.cells()) {
    if (cell.column >= body.margin) break;
    if (decoder.has_value(cell)) body.margin = cell.column;
  }
  ++body.filled_rows;
  body.last_row = row.number();
  body.bytes.end = row.end();
  body.shortest_row = std::min(body.shortest_row, row.end() - row.begin());
  return true;
}

void measure_block(RowScanner& scanner, StringsInUse& decoder, std::optional<RowKeeper>& keeper,
                   uint64_t most_rows, SheetExtent& extent) {
  Buffer<StoredCell> last_cells;
  while (extent.body.filled_rows < most_rows && scanner.next()) {
    if (!measure_row(scanner, decoder, extent)) continue;
    if (keeper) extent.body.kept_size += keeper->add(scanner);
    last_cells.resize(scanner.cells().size());
    std::ranges::copy(scanner.cells(), last_cells.begin());
  }
  if (keeper) keeper->end_page();
  if (!last_cells.empty()) extent.last_cells = decoder.texts(last_cells);
}

}  // namespace

uint32_t SheetExtent::end_above(uint32_t row) {
  const auto mark = std::ranges::lower_bound(marks, row, {}, &Mark::row);
  if (mark == marks.end()) return 0;
  body.last_row = mark->last_row;
  body.margin = mark->margin;
  body.width = mark->width;
  body.bytes.end = mark->end;
  body.kept_size = mark->kept_size;
  return std::exchange(body.filled_rows, mark->filled_rows) - mark->filled_rows;
}

SheetExtent measure(Workbook& book, const Body& start, uint64_t most_rows) {
  SheetExtent extent;
  Body& body = extent.body;
  body = {.sheet = start.sheet,
          .bytes = {start.bytes.begin, start.bytes.begin},
          .previous_row = start.previous_row,
          .row_above = start.row_above,
          .line_offset = start.line_offset,
          .window = start.window};
  const Budget& budget = book.context.budget();
  StringsInUse decoder(book);
  const std::unique_ptr<RowBlocks> blocks = book.open_rows(*body.sheet, {body.bytes.begin});
  const std::unique_ptr<RowScanner> scanner = book.make_scanner(*body.sheet, body.previous_row);
  scanner->crop(body.window);
  std::string unscanned;
  std::optional<RowKeeper> keeper;
  if (blocks->is_costly() && most_rows == UINT64_MAX && !book.options.head_only) {
    keeper.emplace(book.context, blocks->stored_size);
  }

  // One thread inflates while the other scans.
  struct Block {
    Bytes bytes;
    uint64_t offset = 0;
  };
  std::array<PerWorker<Block>, 2> held;
  const size_t threads = blocks->size < kLargeSheet ? 1 : std::min(budget.threads, held.size());
  // There is time to spare for the strings, which all must be loaded before a record is read.
  const bool loads_strings = keeper && blocks->size >= kLargeSheet && book.is_only_input();
  const Gate scanning;
  const Gate loading;
  std::atomic<bool> wants_more = true;
  run_ordered(
      threads,
      [&](Turn& turn) {
        book.context.advance(0);
        Block& block = held[turn.worker()];
        if (!wants_more || !blocks->next(kExtentBlock, block.bytes)) return false;
        block.offset = blocks->offset();
        return true;
      },
      [&](Turn& turn) {
        turn.in_order(scanning, [&] {
          scanner->feed(held[turn.worker()].bytes, held[turn.worker()].offset);
          measure_block(*scanner, decoder, keeper, most_rows, extent);
          if (scanner->is_past_rows()) unscanned += scanner->rest();
          if (body.filled_rows >= most_rows) throw StopEarly();
          wants_more = !scanner->is_past_rows();
        });
        if (loads_strings) turn.in_order(loading, [&] { decoder.load_some(); });
      });

  body.is_whole = body.filled_rows < most_rows;
  if (body.is_whole) {
    extent.merges = blocks->finish(unscanned);
    scanner->require_end();
  }
  body.is_full = body.is_whole && scanner->number() == kSheetRows;
  body.features = scanner->features;
  if (keeper) body.kept = keeper->sheet();
  return extent;
}

}  // namespace riffle::sheets
