#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/arrow/exported_array.h"
#include "formats/arrow/layout.h"
#include "formats/arrow/value_packer.h"
#include "riffle/format/batch.h"
#include "table/json_cursor.h"

namespace riffle::arrow_c {

// Makes arrays of one column's values, of the type that export_field() gives. No value is rounded
// or left out. After one that does not fit, it is good only for finding others, until it is
// cleared. Not thread-safe.
class ArrayBuilder {
 public:
  // Both must outlive the builder.
  explicit ArrayBuilder(const Column& column, std::span<const std::string> nulls = {});

  // Adds a column of a batch, and rejects the rows that do not fit.
  void add_cells(Batch& batch, size_t column);

  // Returns whether it fits. A nested value's text is its JSON.
  [[nodiscard]] bool add(const Cell& cell);
  void add_text(std::string_view text);  // to a column of strings
  void add_null();

  [[nodiscard]] size_t size() const { return present_.size(); }

  // Hands over the values so far. The array does not depend on the builder.
  Owned<ArrowArray> finish(ArrayMemory& memory);
  void clear();

 private:
  using Form = Layout::Form;

  void add_nested(Batch& batch, size_t column);
  void add_texts(const Batch& batch, size_t column);
  void add_packed(Batch& batch, size_t column);
  void reject_unless_missing(Batch& batch, size_t row, const Cell& cell) const;

  bool add_json(JsonCursor& json);
  bool add_json_string(std::string_view text, bool had_escape);
  bool add_elements(JsonCursor& json);
  bool add_entries(JsonCursor& json);
  bool add_members(JsonCursor& json);
  void add_placeholder(bool is_present);
  void end_value(bool is_present = true);

  const Column& column_;
  Layout layout_;
  ValuePacker packer_;
  std::vector<ArrayBuilder> fields_;
  std::vector<size_t> fields_by_name_;

  Buffer<uint8_t> present_;  // 1 or 0 for each value
  Buffer<int32_t> offsets_;
  Bytes values_;  // a boolean has a byte
};

}  // namespace riffle::arrow_c
