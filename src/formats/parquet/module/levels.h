#pragma once

#include <algorithm>
#include <cstdint>

#include "formats/parquet/module/record.h"
#include "formats/parquet/module/runs.h"

namespace riffle::parquet {

// Which rows of a page have a value.
class Levels {
 public:
  [[nodiscard]] size_t rows() const { return rows_; }

  void add_present(size_t count) { rows_ += count; }
  // Returns room for the levels of these rows: 1 for a value and 0 for a null.
  uint32_t* add(size_t count) {
    fill_up();
    levels_.resize(rows_ += count);
    return levels_.end() - count;
  }

  // Starts a page with their length and themselves, and forgets them.
  void move_to(Bytes& page) {
    page.resize(sizeof(uint32_t));
    if (levels_.empty()) {
      encode_repeat(1, rows_, 1, page);
    } else {
      fill_up();
      encode_runs(levels_, 1, page);
    }
    store(page.data(), static_cast<uint32_t>(page.size() - sizeof(uint32_t)));
    clear();
  }

  void clear() {
    rows_ = 0;
    levels_.clear();
  }

 private:
  void fill_up() {
    const size_t missing = rows_ - levels_.size();
    levels_.set_end(std::fill_n(levels_.room(missing), missing, 1U));
  }

  size_t rows_ = 0;
  Buffer<uint32_t> levels_;  // up to the last tile that has a null
};

}  // namespace riffle::parquet
