#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "io/spill.h"
#include "sort/ordering.h"

// A run is a sorted sequence of records in a Spill, cut into small pages. A key leaves out a long
// start that it shares with the last whole one in its page. An index, which lies in the spill too,
// gives each page's first key, so that any range of keys can be read without the rest.

namespace riffle {

struct Run {
  std::vector<Spill::Extent> index;
  size_t longest_key = 0;
};

struct Page {
  // A page of several records weighs at most this.
  static constexpr uint64_t kWeight = 6144;

  // The memory that it takes once read.
  [[nodiscard]] uint64_t weight() const {
    return extent.size + key_bytes + count * Items::kOverhead;
  }

  Spill::Extent extent;
  uint64_t count = 0;
  uint64_t key_bytes = 0;  // of the keys in full
};

// Appends a page's records to `items`, and their keys to `keys`, which must have room already.
void read_page(const Page& page, const char* bytes, Bytes& keys, Buffer<Item>& items);

// Writes one run after another. Not thread-safe.
class RunWriter {
 public:
  // Pages go to the spill once they come to `flush_size`.
  RunWriter(Spill& spill, size_t flush_size) : spill_(spill), flush_size_(flush_size) {}

  // The items follow those of the last call.
  void append(const Items& sorted);
  Run finish();

 private:
  void end_page(Page page, size_t size);
  void flush_pages();
  void flush_index();

  Spill& spill_;
  size_t flush_size_;
  Run run_;
  Bytes pending_;            // pages that are not in the spill yet
  std::vector<Page> pages_;  // their extents count from the start of `pending_`
  Bytes index_;
};

// Walks a run's index, and uses it up.
class PageCursor {
 public:
  PageCursor(Spill& spill, const Run& run) : spill_(&spill), run_(&run) {}

  // Moves to the next page; false at the end.
  bool next();

  [[nodiscard]] const Page& page() const { return page_; }
  [[nodiscard]] std::string_view first_key() const { return first_key_; }

 private:
  Spill* spill_;
  const Run* run_;
  size_t next_extent_ = 0;
  std::string_view unread_;
  Bytes scratch_;
  Page page_;
  std::string_view first_key_;
};

}  // namespace riffle
