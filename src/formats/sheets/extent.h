#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "finder/range.h"
#include "formats/sheets/grid.h"
#include "formats/sheets/packed_sheet.h"
#include "formats/sheets/row_scanner.h"
#include "formats/sheets/workbook.h"

namespace riffle::sheets {

// The rows of one sheet that are records.
struct Body {
  const Worksheet* sheet = nullptr;
  ByteRange bytes;
  uint32_t previous_row = 0;  // the number of the row that ends where `bytes` begin
  uint32_t row_above = 0;     // rows missing below this one are empty records
  uint64_t line_offset = 0;   // added to a row's number, it gives a line of the whole table
  finder::Range window;       // the cells that may be read

  // What measure() finds.
  bool is_whole = false;            // otherwise the rest describes only its first rows
  uint32_t margin = kSheetColumns;  // the columns before the first with a value
  uint32_t width = 0;               // up to the last column with a value
  uint32_t filled_rows = 0;         // those with a value
  uint32_t last_row = 0;            // the last of them
  bool is_full = false;             // the sheet has no room for another row
  uint64_t shortest_row = std::numeric_limits<uint32_t>::max();  // in stored bytes
  RowScanner::Features features;
  // If it is set, the filled rows are its first `kept_size` bytes.
  std::shared_ptr<const PackedSheet> kept;
  uint64_t kept_size = 0;

  [[nodiscard]] uint32_t empty_rows() const {
    return filled_rows == 0 ? 0 : last_row - row_above - filled_rows;
  }
};

// A body, and what else one pass over its sheet tells of where the table lies.
struct SheetExtent {
  // Makes the body end above this row, which is one of its last. Returns the filled rows that go.
  uint32_t end_above(uint32_t row);

  // What a body was like before one of its rows was added.
  struct Mark {
    uint32_t row;
    uint32_t last_row;
    uint32_t filled_rows;
    uint32_t margin;
    uint32_t width;
    uint64_t end;
    uint64_t kept_size;
  };

  Body body;
  uint32_t rows_below_window = 0;  // those with a value
  std::deque<Mark> marks;          // for the last rows, of which a footer may be made
  std::vector<std::string> last_cells;
  std::vector<finder::Range> merges;  // only if the body is whole
};

// Measures a body, and ends its bytes with its last value. What a sheet declares of its size is
// often wrong, and a table's columns must be known before its first record is written, so there is
// no way but to look at every row. This stops early after `most_rows`. Throws Damage.
SheetExtent measure(Workbook& book, const Body& start,
                    uint64_t most_rows = std::numeric_limits<uint64_t>::max());

}  // namespace riffle::sheets
