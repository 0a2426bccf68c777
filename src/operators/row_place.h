#pragma once

#include <string>

#include "operators/row_id.h"
#include "pipeline/table.h"

namespace riffle {

// Where the row with an id was read.
struct RowPlace {
  [[nodiscard]] std::string locate() const { return source.locate(line, ""); }

  const Source& source;
  uint64_t line;
};

inline RowPlace place_of(RowId row, const Table& table) {
  if (!table.origin_of_share) return {table.source(row.source()), row.line()};
  const ShareOrigin origin = table.origin_of_share(row.source());
  return {origin.source, origin.lines_above + row.line()};
}

}  // namespace riffle
