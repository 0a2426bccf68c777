#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/fixed/layout.h"
#include "formats/fixed/mainframe/field_encoder.h"
#include "riffle/format/batch.h"
#include "table/names.h"

namespace riffle::fixed {

// What goes into a field. A table's items are its elements, and theirs one for each of its fields.
struct Value {
  Cell cell;
  std::vector<Value> items;
};

// What is worked out once for writing the fields of a layout, or of a table's element.
struct EncodingPlan {
  struct Slot {
    const Field& field;
    std::unique_ptr<FieldEncoder> encoder;  // it has one of these two
    std::unique_ptr<EncodingPlan> element;
  };

  // `columns` say how the values of each field are spelled. `layout` outlives the plan.
  EncodingPlan(const Layout& layout, const Schema& columns, const Storing& storing);

  const Layout& layout;
  std::vector<Slot> slots;
  ColumnFinder names;
  char space;
  bool has_variable_table = false;
};

// Fills the items of a table's value from the JSON in its cell, with their text in `arena`. Returns
// why it cannot, if it cannot.
std::optional<std::string> parse_list(const EncodingPlan::Slot& table, Value& value, Arena& arena);

}  // namespace riffle::fixed
