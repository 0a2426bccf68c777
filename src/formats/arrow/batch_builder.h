#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/arrow/array_builder.h"
#include "formats/arrow/view_builder.h"

namespace riffle::arrow_c {

// Makes record batches of the type that export_schema() gives. Not thread-safe.
class BatchBuilder {
 public:
  // The first two must outlive the builder.
  BatchBuilder(const Schema& columns, std::span<const std::string> nulls, Strings strings);

  // Takes the numbered columns of a batch. Rows that do not fit are rejected and removed.
  Owned<ArrowArray> build(Batch& batch, std::span<const size_t> places);

 private:
  Owned<ArrowArray> build_category(Batch& batch, size_t place, size_t column);

  const Schema& columns_;
  std::span<const std::string> nulls_;
  Strings strings_;
  ArrayMemory memory_;
  ViewBuilder views_;
  std::vector<ArrayBuilder> builders_;  // a category's makes its dictionary
};

}  // namespace riffle::arrow_c
