#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "formats/fixed/field_reader.h"
#include "formats/fixed/source.h"

namespace riffle::fixed {

// The fast path for what nearly all records are: ASCII of just the layout's length, with good
// values. Each field then lies at a known offset. Thread-safe.
class UsualRecords {
 public:
  // `readers` has one for each field, and must outlive this. `row_room` is the most that the cells
  // of such a record take.
  UsualRecords(const FixedSource& source, std::span<const FieldReader> readers, size_t row_room);

  // Makes rows of the records from `line` on, and returns the line of the first that is not usual.
  // The other arguments are as in RecordParser::parse().
  uint32_t add_rows(Batch& batch, std::span<const uint32_t> starts, uint32_t line,
                    const ByteClasses& classes) const;

 private:
  struct Slot {
    uint32_t start;
    uint32_t length;
    Batch::Tag tag;
    bool is_text;
    const FieldReader* reader;
  };

  [[nodiscard]] bool has_usual_shape(const char* text, uint32_t begin, uint32_t end,
                                     const ByteClasses& classes) const;

  std::vector<Slot> slots_;
  uint32_t length_;
  size_t row_room_;
  bool has_line_ends_;
  bool applies_;  // no option asks for more than this does
};

}  // namespace riffle::fixed
