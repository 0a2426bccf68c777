#pragma once

#include <string>
#include <vector>

#include "riffle/format/batch.h"

namespace riffle {

// Tells the numbers of sections and versions, among which 1.1 is not 1.10, from decimals.
class SectionNumbers {
 public:
  // Takes the next values of one source's column.
  void add(const Batch& batch, size_t column, size_t rows);

  // Whether two of them differ only in their last zeros, while none repeats. It starts afresh.
  bool conclude();

 private:
  std::vector<std::string> values_;
  bool has_last_zero_ = false;
  bool has_two_lengths_ = false;
  size_t decimals_ = 0;
};

}  // namespace riffle
