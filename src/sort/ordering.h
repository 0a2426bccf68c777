#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "riffle/format/turn.h"
#include "riffle/records.h"
#include "util/padded.h"
#include "util/prefetch.h"

namespace riffle {

// A view of a record and its key. Both are padded.
class Item {
 public:
  Item(std::string_view key, std::string_view value)
      : key_(key.data()),
        value_(value.data()),
        key_size_(static_cast<uint32_t>(key.size())),
        value_size_(static_cast<uint32_t>(value.size())) {}

  [[nodiscard]] std::string_view key() const { return {key_, key_size_}; }
  [[nodiscard]] std::string_view value() const { return {value_, value_size_}; }

 private:
  const char* key_;
  const char* value_;
  uint32_t key_size_;
  uint32_t value_size_;
};

// Some items, few enough to stay in a cache, and an order for them.
struct Items {
  // What each item costs here, beyond its key and value.
  static constexpr size_t kOverhead = sizeof(Item) + sizeof(uint64_t);

  void add(const Records& keys, const Records& values, size_t first, size_t last) {
    Item* to = items.room(last - first);
    for (size_t i = first; i < last; ++i) *to++ = Item(keys[i], values[i]);
    items.set_end(to);
  }

  // Calls `use` with each item, in order.
  template <class Use>
  void for_each(Use use) const {
    for_each(order, use);
  }

  // The same for a stretch of the order.
  template <class Use>
  void for_each(std::span<const uint64_t> stretch, Use use) const {
    constexpr size_t kAhead = 32;
    const Item* const all = items.data();
    const uint64_t* const places = stretch.data();
    for (size_t i = 0, count = stretch.size(); i < count; ++i) {
      if (i + 2 * kAhead < count) {
        __builtin_prefetch(&all[places[i + 2 * kAhead]]);
        const Item& soon = all[places[i + kAhead]];
        __builtin_prefetch(soon.key().data());
        prefetch(soon.value());
      }
      use(all[places[i]]);
    }
  }

  Buffer<Item> items;
  Buffer<uint64_t> order;  // indexes in `items`
};

// Takes consecutive stretches of a sorted result, on many threads, and may change their order.
using SortedConsumer = std::function<void(Items&, Turn&)>;

// An order of keys. Thread-safe.
class Ordering {
 public:
  // Keys compare as unsigned bytes.
  static const Ordering& by_bytes();

  virtual ~Ordering() = default;

  // Negative, zero or positive.
  [[nodiscard]] virtual int compare(std::string_view a, std::string_view b) const = 0;

  // Fills in the order, keeping equal keys as they stand.
  virtual void sort(Items& items) const = 0;
};

}  // namespace riffle
