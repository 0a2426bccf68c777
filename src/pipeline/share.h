#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "pipeline/divisible.h"

// A table that several processes read is cut into shares, which are numbered in their order.

namespace riffle {

// The stretch of a table that one process reads. It cannot know its true lines, nor its source's
// number among all. So rows leave the table's steps with the share's number for their source's, and
// with lines that count from its start.
struct TableShare {
  size_t number = 0;
  size_t source = 0;
  std::optional<ByteRange> range;
  // Is told where the next share must start, unless the pass stops early.
  std::function<void(Position)> on_end;
};

struct ShareOrigin {
  const Source& source;
  uint64_t lines_above;
};

}  // namespace riffle
