#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "finder/row.h"
#include "riffle/format/batch.h"

namespace riffle::finder {

// Tells the subtotals among a table's records. One has a total's label, a number, and no other text
// or date. That is enough in a table whose head has a subtotal that adds up. In another, it must
// also lack a value that the first records all have. Until it is told either, it finds none.
class Subtotals {
 public:
  struct Found {
    size_t row = 0;
    std::string label;
  };

  // Each row has `margin` cells before the table's first column.
  void study(Rows first_records, size_t margin, size_t width);
  void expect() { are_expected_ = true; }

  [[nodiscard]] std::optional<Found> find_first(const Batch& batch) const;

 private:
  std::vector<int32_t> telling_fields_;  // a subtotal leaves one of these empty
  bool are_expected_ = false;
};

// A source whose table riffle has found, and which so may have subtotals.
class FoundTable {
 public:
  Subtotals subtotals;
};

}  // namespace riffle::finder
