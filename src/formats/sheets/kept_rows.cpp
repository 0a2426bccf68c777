#include "formats/sheets/kept_rows.h"

#include <algorithm>
#include <mutex>

#include "riffle/error.h"

namespace riffle::sheets {

struct RowKeeper::Store {
  static constexpr uint64_t kMostBytes = uint64_t{256} << 20;

  explicit Store(const Context& context)
      : spill(std::make_shared<Spill>(
            context, std::min(context.budget().streaming_memory(), context.budget().memory / 16))) {
  }

  std::mutex mutex;  // with one writer at a time, the spill needs only one descriptor
  std::shared_ptr<Spill> spill;
  uint64_t room = kMostBytes;
};

RowKeeper::RowKeeper(Context& context, uint64_t stored_size)
    : store_(*context.once("the rows of sheets", [&] { return std::make_shared<Store>(context); })),
      sheet_(std::make_shared<PackedSheet>()) {
  sheet_->spill = store_.spill;
  sheet_->stored_size = stored_size;
}

size_t RowKeeper::add(const RowScanner& row) {
  if (!sheet_) return 0;
  const size_t start = packer_.bytes.size();
  for (const StoredCell& cell : row.cells()) packer_.add(cell);
  packer_.end_row(row.number());
  return packer_.bytes.size() - start;
}

void RowKeeper::end_page() {
  if (!sheet_) return;
  const std::scoped_lock lock(store_.mutex);
  const std::string_view rows = packer_.bytes.view();
  try {
    store_.room -= std::min<uint64_t>(store_.room, rows.size());
    if (store_.room > 0) sheet_->add_page(rows, 0);
  } catch (const Error&) {
    store_.room = 0;  // the folder for temporary files is full, or cannot be written
  }
  if (store_.room == 0) sheet_.reset();
  packer_.bytes.clear();
}

}  // namespace riffle::sheets
