#pragma once

#include <memory>

#include "formats/sheets/packed_rows.h"
#include "formats/sheets/packed_sheet.h"

namespace riffle::sheets {

// Keeps the rows that one pass finds in a deflated sheet, packed, so that later passes need neither
// inflate nor scan it. They only save time, so it gives up where the job has no more room for them.
// Not thread-safe.
class RowKeeper {
 public:
  // `stored_size` is that of the sheet in its file.
  RowKeeper(Context& context, uint64_t stored_size);

  // Returns the bytes that the row takes.
  size_t add(const RowScanner& row);
  // Stores the rows that were added since the last call.
  void end_page();

  // Null if it has given up.
  [[nodiscard]] std::shared_ptr<const PackedSheet> sheet() const { return sheet_; }

 private:
  struct Store;

  Store& store_;  // of the whole job
  std::shared_ptr<PackedSheet> sheet_;
  RowPacker packer_;
};

}  // namespace riffle::sheets
