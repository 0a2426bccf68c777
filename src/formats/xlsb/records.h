#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "finder/range.h"
#include "io/byte_reader.h"
#include "riffle/format/stream.h"

// Each part of an .xlsb workbook is a series of records, as [MS-XLSB] describes. These throw
// Damage.

namespace riffle::xlsb {

enum class RecordType : uint16_t {
  row = 0,
  blank = 1,
  rk = 2,
  error = 3,
  boolean = 4,
  real = 5,
  text = 6,
  shared = 7,
  text_formula = 8,
  real_formula = 9,
  boolean_formula = 10,
  error_formula = 11,
  // From blank to shared again, for a cell that is the neighbour of the last and has no column.
  short_blank = 12,
  short_shared = 18,
  shared_string = 19,
  name = 39,
  number_format = 44,
  cell_format = 47,
  rich_text = 62,
  begin_rows = 145,
  end_rows = 146,
  pane = 151,
  workbook_properties = 153,
  sheet = 156,
  merged_cells = 176,
  table = 343,
  other_workbook = 355,
  own_workbook = 357,
  own_sheet = 358,
  sheet_references = 362,
  begin_cell_formats = 617,
  end_cell_formats = 618,
  add_in = 667,
};

struct Record {
  RecordType type = RecordType::row;
  ByteReader data;
};

// Returns false, and takes nothing, if `bytes` do not start with a whole record.
inline bool take_record(std::string_view& bytes, Record& record) {
  size_t at = 0;
  const auto take_number = [&](int most_bytes, uint32_t& value) {
    for (int i = 0; i < most_bytes; ++i) {
      if (at == bytes.size()) return false;
      const auto byte = static_cast<uint8_t>(bytes[at++]);
      value |= (byte & 0x7FU) << (7 * i);
      if (byte < 0x80) break;
    }
    return true;
  };
  uint32_t type = 0;
  uint32_t size = 0;
  if (!take_number(2, type) || !take_number(4, size) || size > bytes.size() - at) return false;
  record = {static_cast<RecordType>(type), ByteReader({bytes.data() + at, size})};
  bytes.remove_prefix(at + size);
  return true;
}

[[noreturn]] void fail_cut_short();

// The UTF-16 of a string.
inline std::string_view take_units(ByteReader& data) {
  constexpr uint32_t kNull = 0xFFFFFFFF;
  const auto count = data.next<uint32_t>();
  return data.take(count == kNull ? 0 : size_t{2} * count);
}
std::string take_string(ByteReader& data);

std::optional<finder::Range> take_range(ByteReader& data);

// Shows `visit` the records of a stream that comes in pieces.
class RecordFeed {
 public:
  using Visitor = std::function<void(Record&)>;

  RecordFeed(Visitor visit, uint64_t max_record)
      : visit_(std::move(visit)), max_record_(max_record) {}

  void feed(std::string_view piece);
  // Feeds it some more of a stream. False at the end.
  bool feed(Stream& stream);

 private:
  Visitor visit_;
  uint64_t max_record_;
  std::string pending_;
};

}  // namespace riffle::xlsb
