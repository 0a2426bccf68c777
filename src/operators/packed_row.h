#pragma once

#include <cstring>
#include <span>

#include "riffle/format/batch.h"
#include "util/varint.h"

// Rows that leave their batch, for a hash table or a sort, and come back as the same cells.

namespace riffle {

// The two low bits of a packed cell's size, which tell what else there is to know of it.
enum CellForm : uint8_t { kPlainCell, kQuotedCell, kTaggedCell };

// The cell's text is padded.
[[gnu::always_inline]] inline void pack_cell(const Cell& cell, Bytes& out) {
  char* to = out.room(2 * kLongestVarint + cell.text.size());
  const uint64_t look = uint64_t{cell.style} << 2 | static_cast<uint64_t>(cell.highlight);
  if (look == 0 && cell.kind == (cell.text.empty() ? Kind::null : Kind::untyped)) {
    to = put_varint(to, cell.text.size() << 2 | (cell.quoted ? kQuotedCell : kPlainCell));
  } else {
    to = put_varint(to, cell.text.size() << 2 | kTaggedCell);
    *to++ = static_cast<char>(cell.kind);
    to = put_varint(to, look << 1 | uint64_t{cell.quoted});
  }
  out.set_end(copy_padded(to, cell.text));
}

// Reads a cell that refers to the packed bytes, and moves past it. It is made where it is wanted,
// as a copy would stall on its small members.
[[gnu::always_inline]] inline void take_cell(const char*& from, Cell& cell) {
  const uint64_t head = take_varint(from);
  const size_t size = head >> 2;
  Kind kind = size == 0 ? Kind::null : Kind::untyped;
  uint64_t rest = head & kQuotedCell;
  if ((head & kTaggedCell) != 0) {
    kind = static_cast<Kind>(*from++);
    rest = take_varint(from);
  }
  cell.text = {from, size};
  cell.kind = kind;
  cell.quoted = (rest & 1) != 0;
  cell.style = static_cast<uint16_t>(rest >> 3);
  cell.highlight = static_cast<Highlight>(rest >> 1 & 3);
  from += size;
}

[[gnu::always_inline]] inline Cell take_cell(const char*& from) {
  Cell cell;
  take_cell(from, cell);
  return cell;
}

inline void pack_row(const Batch& batch, size_t row, std::span<const size_t> columns, Bytes& out) {
  constexpr size_t kShort = 32;  // below this, a size takes one byte
  const Batch::Storage& storage = batch.storage;
  const bool is_plain =
      storage.dialect != nullptr && (!storage.has_escapes || storage.dialect->is_plain());
  const uint32_t count = is_plain ? storage.rows[row].count : 0;
  const char quote = is_plain ? storage.dialect->quote : '\0';
  const uint32_t gap = storage.gap();
  const char* const raw = storage.raw.data();
  const uint32_t* const bounds = storage.bounds.data() + storage.rows[row].first;
  const int32_t* const fields = batch.columns().data();
  // Short fields without quotes go by a loop that keeps all that it needs in registers.
  char* to = out.room(columns.size() * kShort);
  for (const size_t column : columns) {
    if (const auto field = static_cast<uint32_t>(fields[column]); field < count) {
      const uint32_t size = bounds[field + 1] - gap - bounds[field];
      if (size < kShort && raw[bounds[field]] != quote) [[likely]] {
        *to = static_cast<char>(size << 2 | kPlainCell);
        std::memcpy(to + 1, raw + bounds[field], kShort);
        to += size + 1;
        continue;
      }
    }
    out.set_end(to);
    pack_cell(batch.cell(row, column), out);
    to = out.room(columns.size() * kShort);
  }
  out.set_end(to);
}

inline void unpack_row(std::string_view packed, std::span<Cell> cells) {
  const char* from = packed.data();
  for (Cell& cell : cells) take_cell(from, cell);
}

}  // namespace riffle
