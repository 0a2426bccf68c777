#pragma once

#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include "finder/range.h"
#include "riffle/buffer.h"

namespace riffle::sheets {

// Some of the bytes in which a sheet's rows are stored.
struct ByteRange {
  uint64_t begin = 0;
  uint64_t end = std::numeric_limits<uint64_t>::max();
};

// One pass over a sheet, in blocks of whole rows that its format's RowScanner can read on any
// thread. Throws Damage.
class RowBlocks {
 public:
  // Of the whole sheet, about so many bytes come in blocks, and so many lie in the file.
  RowBlocks(uint64_t size, uint64_t stored_size) : size(size), stored_size(stored_size) {}
  virtual ~RowBlocks() = default;

  // Replaces `block` with the next one, of about `size` bytes. False at the end.
  virtual bool next(size_t size, Bytes& block) = 0;
  // Where the last block starts.
  [[nodiscard]] virtual uint64_t offset() const = 0;

  // Reads what is left, so that a checksum is verified.
  virtual void verify() {}
  // The same after the last row, and returns the sheet's merged cells. `unscanned` is what the
  // blocks so far hold after that row.
  virtual std::vector<finder::Range> finish(std::string_view unscanned) = 0;

  // Whether a pass costs so much that rows are better kept than read again.
  [[nodiscard]] virtual bool is_costly() const { return false; }

  const uint64_t size;
  const uint64_t stored_size;
};

}  // namespace riffle::sheets
