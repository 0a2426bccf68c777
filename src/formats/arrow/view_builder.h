#pragma once

#include <span>
#include <string>

#include "formats/arrow/exported_array.h"
#include "riffle/format/batch.h"
#include "riffle/schema.h"

namespace riffle::arrow_c {

// How a record batch holds its columns of strings.
enum class Strings : uint8_t { offsets, views };

// Whether a column is then a string view. Categories and extension types never are.
bool is_viewed(const Column& column, Strings strings);

// Makes arrays of string views. Not thread-safe.
class ViewBuilder {
 public:
  // `nulls` must outlive the builder.
  explicit ViewBuilder(std::span<const std::string> nulls) : nulls_(nulls) {}

  Owned<ArrowArray> build(const Batch& batch, size_t column, ArrayMemory& memory);

 private:
  std::span<const std::string> nulls_;
  Buffer<uint8_t> present_;
  Bytes long_texts_;
};

}  // namespace riffle::arrow_c
