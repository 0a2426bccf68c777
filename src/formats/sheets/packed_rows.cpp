#include "formats/sheets/packed_rows.h"

#include <algorithm>
#include <utility>

namespace riffle::sheets {

void pack_cell(const StoredCell& cell, uint32_t copies, Bytes& out) {
  char* to = out.room(4 * kLongestVarint + cell.value.size());
  to =
      put_varint(to, copies << 4 | (cell.has_formula ? 8U : 0U) | static_cast<uint32_t>(cell.type));
  to = put_varint(put_varint(to, cell.column), cell.format);
  if (cell.type == StoredCell::Type::real) {
    std::memcpy(to, &cell.real, sizeof cell.real);
    to += sizeof cell.real;
  } else if (cell.type == StoredCell::Type::shared) {
    std::memcpy(to, &cell.index, sizeof cell.index);
    to += sizeof cell.index;
  } else if (cell.type == StoredCell::Type::number) {
    to = copy_padded(put_varint(to, cell.value.size()), cell.value);
  } else {
    to = std::ranges::copy(cell.value, put_varint(to, cell.value.size())).out;
  }
  out.set_end(to);
}

void RowPacker::add(const StoredCell& cell, uint32_t copies) {
  if (row_start_ == kNoRow) {
    row_start_ = bytes.size();
    bytes.resize(row_start_ + sizeof(PackedRow));
  }
  pack_cell(cell, copies, bytes);
  cell_copies_ += copies - 1;
}

bool RowPacker::end_row(uint32_t number, uint32_t copies) {
  if (row_start_ == kNoRow) return false;
  const size_t start = std::exchange(row_start_, kNoRow);
  const PackedRow row{number, copies, static_cast<uint32_t>(bytes.size() - start - sizeof row),
                      std::exchange(cell_copies_, 0)};
  std::memcpy(&bytes[start], &row, sizeof row);
  return true;
}

}  // namespace riffle::sheets
