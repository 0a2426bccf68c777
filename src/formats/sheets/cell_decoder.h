#pragma once

#include <string>
#include <vector>

#include "formats/sheets/workbook.h"
#include "riffle/format/batch.h"

namespace riffle::sheets {

// Gives stored cells their text and their kind. Each thread needs its own. Throws Damage.
class CellDecoder {
 public:
  // Both outlive the decoder. Strings are loaded as they are needed, so threads can share them
  // only once all are loaded.
  CellDecoder(const Workbook& book, SharedStrings& strings) : book_(book), strings_(strings) {}

  // Adds the cells that lie in `width` columns from `first` to the row that the batch is building.
  void add_cells(const Buffer<StoredCell>& cells, uint32_t first, size_t width, Batch& batch);

  // The text of each column, up to the last that has a value.
  std::vector<std::string> texts(const Buffer<StoredCell>& cells);

  // False for a reference to the empty string.
  bool has_value(const StoredCell& cell) {
    return cell.type != StoredCell::Type::shared || !shared_text(cell).empty();
  }
  bool any_has_value(const Buffer<StoredCell>& cells);

 private:
  std::string_view shared_text(const StoredCell& cell) {
    if (cell.index >= strings_.size()) [[unlikely]] {
      load_text(cell);
    }
    return strings_.get(cell.index, cache_);
  }
  void load_text(const StoredCell& cell);
  // Each writes a value at `to`, moves `to` past it, and returns its kind.
  Kind write_value(const StoredCell& cell, const Meaning& meaning, char*& to) const;
  Kind write_real(double value, bool is_computed, const Meaning& meaning, char*& to) const;
  Kind write_serial(double serial, Meaning::Shows shows, char*& to) const;

  const Workbook& book_;
  SharedStrings& strings_;
  SharedStrings::Cache cache_;
};

}  // namespace riffle::sheets
