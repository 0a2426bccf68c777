#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/fixed/field_reader.h"
#include "formats/fixed/layout.h"
#include "formats/fixed/mainframe/number_reader.h"
#include "formats/fixed/mainframe/platform.h"
#include "riffle/format/batch.h"

namespace riffle::fixed {

// What is worked out once for reading the fields of a layout, or of a table's element.
struct DecodingPlan {
  struct Slot {
    uint32_t start;
    uint32_t length;
    Usage usage;
    bool is_plain_text;  // a trimmed value of ASCII is its cell
    Kind kind;
    std::optional<NumberReader> number;
    std::unique_ptr<FieldReader> text;
    std::unique_ptr<DecodingPlan> element;
    std::string key;  // in JSON, with its colon
    const Field& field;
  };

  // The arguments outlive the plan.
  DecodingPlan(const Layout& layout, const Platform& platform, const InputOptions& options,
               Context& context);

  const Layout& layout;
  std::vector<Slot> slots;
  uint64_t room = 0;  // the most that its values can take, even as JSON
  bool has_variable_table = false;
};

}  // namespace riffle::fixed
