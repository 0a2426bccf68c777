#pragma once

#include <cstdint>
#include <cstring>

#include "formats/sheets/stored_cell.h"
#include "util/varint.h"

// riffle's own compact form of a sheet's rows, for formats in which one cannot be read in blocks
// where it lies. A row or a cell that is repeated is stored once. Nothing is checked on reading.

namespace riffle::sheets {

// Its cells follow it.
struct PackedRow {
  static PackedRow at(const char* bytes) {
    PackedRow row;
    std::memcpy(&row, bytes, sizeof row);
    return row;
  }

  uint32_t number = 0;
  uint32_t copies = 1;
  uint32_t size = 0;         // of its cells
  uint32_t cell_copies = 0;  // beyond the first of each cell
};

void pack_cell(const StoredCell& cell, uint32_t copies, Bytes& out);

// Returns its copies. The cell's text lies in the packed bytes.
inline uint32_t unpack_cell(const char*& from, StoredCell& cell) {
  const auto head = static_cast<uint32_t>(take_varint(from));
  cell = {.column = static_cast<uint32_t>(take_varint(from)),
          .format = static_cast<uint32_t>(take_varint(from)),
          .type = static_cast<StoredCell::Type>(head & 7),
          .has_formula = (head & 8) != 0};
  if (cell.type == StoredCell::Type::real) {
    std::memcpy(&cell.real, from, sizeof cell.real);
    from += sizeof cell.real;
  } else if (cell.type == StoredCell::Type::shared) {
    std::memcpy(&cell.index, from, sizeof cell.index);
    from += sizeof cell.index;
  } else {
    cell.value = take_sized(from);
  }
  return head >> 4;
}

// Builds packed rows.
class RowPacker {
 public:
  // From left to right. A formula that has no value is added too, so that it can be counted.
  void add(const StoredCell& cell, uint32_t copies = 1);
  // Returns false, and adds nothing, if the row has no cells.
  bool end_row(uint32_t number, uint32_t copies = 1);

  Bytes bytes;  // may be cleared between rows

 private:
  static constexpr size_t kNoRow = ~size_t{0};

  size_t row_start_ = kNoRow;
  uint32_t cell_copies_ = 0;
};

}  // namespace riffle::sheets
