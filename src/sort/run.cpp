#include "sort/run.h"

#include "util/short_copy.h"
#include "util/varint.h"

namespace riffle {
namespace {

constexpr size_t kReadAhead = 2048;
constexpr size_t kIndexChunk = 2048;
constexpr size_t kLeastShared = 8;  // leaving out less is not worth its time

// Reads the lengths that start a record: of the shared start, the rest of the key, and the value.
struct Lengths {
  explicit Lengths(const char*& from)
      : shared(take_varint(from)), rest(take_varint(from)), value(take_varint(from)) {}

  size_t shared, rest, value;
};

}  // namespace

void read_page(const Page& page, const char* bytes, Bytes& keys, Buffer<Item>& items) {
  char* key = keys.end();
  const char* last_whole = bytes;
  Item* item = items.room(page.count);
  for (const Item* const end = item + page.count; item < end; ++item) {
    __builtin_prefetch(bytes + kReadAhead);
    __builtin_prefetch(bytes + kReadAhead + 64);
    const Lengths lengths(bytes);
    const std::string_view rest(bytes, lengths.rest);
    const std::string_view value(bytes + lengths.rest, lengths.value);
    bytes += lengths.rest + lengths.value;
    if (lengths.shared == 0) last_whole = rest.data();
    char* const start = key;
    if (lengths.shared > 0) key = copy_short(key, {last_whole, lengths.shared});
    key = copy_short(key, rest);
    *item = Item({start, key}, value);
  }
  keys.set_end(key);
  items.set_end(item);
}

void RunWriter::append(const Items& sorted) {
  Page page;
  std::string_view last_whole;
  char* start = nullptr;
  char* to = nullptr;
  uint64_t room = 0;  // the weight that the page can still take
  sorted.for_each([&](const Item& item) {
    const std::string_view key = item.key();
    const std::string_view value = item.value();
    const uint64_t weight = 2 * key.size() + value.size() + Items::kOverhead;
    if (weight > room) [[unlikely]] {
      end_page(std::exchange(page, {}), static_cast<size_t>(to - start));
      room = std::max(Page::kWeight, weight);
      start = to = pending_.room(room);
      last_whole = {};
    }
    size_t shared = 0;
    if (key.size() > kLeastShared) shared = shared_length(last_whole, key);
    if (shared < kLeastShared) {
      shared = 0;
      last_whole = key;
    }
    page.key_bytes += key.size();
    to = put_varint(put_varint(put_varint(to, shared), key.size() - shared), value.size());
    to = copy_short(to, {key.data() + shared, key.size() - shared});
    to = copy_record(to, value);
    room -= weight;
    ++page.count;
  });
  end_page(page, static_cast<size_t>(to - start));
}

Run RunWriter::finish() {
  flush_pages();
  flush_index();
  return std::exchange(run_, {});
}

// Takes in the `size` bytes that were written after the pending ones.
void RunWriter::end_page(Page page, size_t size) {
  if (page.count == 0) return;
  page.extent = {pending_.size(), size};
  pages_.push_back(page);
  pending_.set_end(pending_.end() + size);
  if (pending_.size() >= flush_size_) flush_pages();
}

void RunWriter::flush_pages() {
  const uint64_t base = spill_.append(pending_.view()).offset;
  for (const Page& page : pages_) {
    const char* first = &pending_[page.extent.offset];
    const size_t key_size = Lengths(first).rest;
    run_.longest_key = std::max(run_.longest_key, key_size);
    char* to = index_.room(5 * kLongestVarint);
    for (const uint64_t field :
         {base + page.extent.offset, page.extent.size, page.count, page.key_bytes, key_size}) {
      to = put_varint(to, field);
    }
    index_.set_end(to);
    index_.append(first, key_size);
    if (index_.size() >= kIndexChunk) flush_index();
  }
  pages_.clear();
  pending_.clear();
}

void RunWriter::flush_index() {
  if (!index_.empty()) run_.index.push_back(spill_.append(index_.view()));
  index_.clear();
}

bool PageCursor::next() {
  if (unread_.empty()) {
    if (next_extent_ == run_->index.size()) return false;
    scratch_.clear();
    unread_ = spill_->read(run_->index[next_extent_], scratch_);
    spill_->discard(run_->index[next_extent_++]);
  }
  const char* from = unread_.data();
  page_ = {{take_varint(from), take_varint(from)}, take_varint(from), take_varint(from)};
  const size_t key_size = take_varint(from);
  first_key_ = {from, key_size};
  unread_.remove_prefix(static_cast<size_t>(from - unread_.data()) + key_size);
  return true;
}

}  // namespace riffle
