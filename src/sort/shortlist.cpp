#include "sort/shortlist.h"

namespace riffle {

Shortlist::Shortlist(uint64_t wanted, const KeyedConsumer& sort, const Budget& budget)
    : wanted_(wanted), sort_(sort), memory_(budget.streaming_memory() / 8) {}

std::vector<uint32_t> Shortlist::rows_before_bar(const Records& keys) {
  // The bar was set by earlier records, which win a tie.
  Bytes bar;
  if (const std::scoped_lock lock(mutex_); bar_) bar.append(*bar_);
  std::vector<uint32_t> rows;
  for (uint32_t row = 0; row < keys.size(); ++row) {
    if (bar.empty() || compare_padded(keys[row], bar.view()) < 0) rows.push_back(row);
  }
  return rows;
}

void Shortlist::screen(Batch& batch, Records& keys) {
  if (!batch.rejected().empty()) return;
  const std::vector<uint32_t> rows = rows_before_bar(keys);
  if (rows.size() == keys.size()) return;
  batch.omitted.filtered += keys.size() - rows.size();
  batch.pick_rows(rows);
  Records kept;
  for (const uint32_t row : rows) kept.add(keys[row]);
  keys.clear();
  keys.append(kept);
}

void Shortlist::add(const Records& keys, const Records& values, Turn& turn) {
  const std::vector<uint32_t> rows = rows_before_bar(keys);
  bool passes = false;
  turn.in_order(gate_, [&] {
    passes = is_open_;
    if (passes) return;
    dropped_ += keys.size() - rows.size();
    hold(keys, values, rows);
    if (keys_.size() / 2 > wanted_) cut();
    if (keys_.footprint() + values_.footprint() > memory_) release(Turn(turn.worker()));
  });
  if (passes) sort_(keys, values, turn);
}

uint64_t Shortlist::finish() {
  release(Turn());
  return dropped_;
}

void Shortlist::hold(const Records& keys, const Records& values, std::span<const uint32_t> rows) {
  if (rows.size() == keys.size()) {
    keys_.append(keys);
    values_.append(values);
    return;
  }
  for (const uint32_t row : rows) {
    keys_.add(keys[row]);
    values_.add(values[row]);
  }
}

void Shortlist::cut() {
  Items items;
  items.add(keys_, values_, 0, keys_.size());
  Ordering::by_bytes().sort(items);
  dropped_ += items.order.size() - wanted_;
  items.order.resize(wanted_);
  Records keys;
  Records values;
  gather(items, keys, [](const Item& item) { return item.key(); });
  gather(items, values, [](const Item& item) { return item.value(); });
  keys_ = std::move(keys);
  values_ = std::move(values);
  if (const std::scoped_lock lock(mutex_); wanted_ > 0) bar_ = keys_[wanted_ - 1];
}

void Shortlist::release(Turn turn) {
  sort_(keys_, values_, turn);
  keys_ = {};
  values_ = {};
  is_open_ = true;
}

}  // namespace riffle
