#include "operators/keyed_rows.h"

namespace riffle {

KeyedRows::KeyedRows(Context& context)
    : context_(context),
      index_(std::in_place, context.budget().memory / 16 * 7),
      sorter_(Ordering::by_bytes(), context.budget().memory / 2, context) {}

void KeyedRows::add(const Records& keys, const Records& values, Turn& turn) {
  if (!index_->add(keys, values, turn)) sorter_.add(keys, values, turn);
}

const RowIndex* KeyedRows::finish() {
  if (!index_->is_full()) {
    index_->build(context_.budget().threads);
    return &*index_;
  }
  drain_index([](const RowIndex::Entry&) { return true; });
  return nullptr;
}

void KeyedRows::drain_index(const std::function<bool(const RowIndex::Entry&)>& wanted) {
  index_->end_search();
  parallel_for(context_.budget().threads, index_->segment_count(), [&](size_t segment, Turn& turn) {
    Records keys;
    Records values;
    index_->for_each_in(segment, [&](const RowIndex::Entry& entry) {
      if (!wanted(entry)) return;
      keys.add(entry.key());
      values.add(entry.value());
    });
    sorter_.add(keys, values, turn);
  });
  index_.reset();
}

}  // namespace riffle
