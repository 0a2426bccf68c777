#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "formats/fixed/field_reader.h"
#include "formats/fixed/source.h"
#include "formats/fixed/usual_records.h"

namespace riffle::fixed {

// Cuts records into trimmed and checked cells. Thread-safe.
class RecordParser {
 public:
  explicit RecordParser(const FixedSource& source);

  // Makes a row or a fault of each record in the batch's raw text, which `classes` describes.
  // `starts` ends with the size of that text.
  void parse(Batch& batch, std::span<const uint32_t> starts, const ByteClasses& classes,
             const Ruler& ruler) const;

 private:
  class Pass;

  struct Slot {
    const FieldReader& reader;
    uint32_t begin;  // indexes in positions_
    uint32_t end;
  };

  const FixedSource& source_;
  std::vector<uint32_t> positions_;  // all at which a field starts or ends, ascending
  std::vector<FieldReader> readers_;
  std::vector<Slot> slots_;
  size_t row_room_ = 0;  // what a row's cells can need beyond the bytes of their fields
  size_t sharing_ = 1;   // at least as many fields as hold any one byte
  std::optional<UsualRecords> usual_;
};

}  // namespace riffle::fixed
