#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "formats/csv/parser.h"
#include "riffle/format/batch.h"

namespace riffle::csv {

struct Scan {
  uint32_t consumed = 0;                              // the bytes of the records found
  uint32_t lines = 0;                                 // their line ends
  std::vector<std::pair<uint32_t, Oddity>> oddities;  // by row
};

// Finds the rows and fields of block.raw, which starts at a record, exactly as parse_record()
// would. A record that has no line end is left unconsumed, unless the block is the last.
Scan scan(Batch::Storage& block, const Dialect& dialect);

// A Blocks::Cutter: the last line end that the quotes near it suggest is not inside a field. It
// may be wrong, which costs time and nothing else.
size_t likely_record_end(std::string_view window, const Dialect& dialect);

}  // namespace riffle::csv
