#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "riffle/format.h"

// Sources that several processes can read, each a range of the bytes.

namespace riffle {

// A place in a text source.
struct Position {
  uint64_t offset = 0;
  uint64_t line = 1;
};

// Its next() reads next to nothing, and gives each batch an offset at which a record probably
// starts.
class ByteRangeReader : public Reader {
 public:
  // Once all of the range is decoded: where the first record that it did not give starts.
  [[nodiscard]] virtual Position rest() const = 0;
};

// A second base of such a Source.
class Divisible {
 public:
  virtual ~Divisible() = default;

  // Whether this input, under its options, can be read in ranges.
  [[nodiscard]] virtual bool is_divisible() const = 0;

  // A range starts at 0, or at a record whose line then counts as 1. It may end anywhere, and a
  // record that is not known to be complete by then is left out. With none, all is read.
  [[nodiscard]] virtual std::unique_ptr<ByteRangeReader> open_range(
      const ReadRequest& request, std::optional<ByteRange> range) const = 0;
};

inline bool is_divisible(const Source& source) {
  const auto* divisible = dynamic_cast<const Divisible*>(&source);
  return divisible != nullptr && divisible->is_divisible();
}

}  // namespace riffle
