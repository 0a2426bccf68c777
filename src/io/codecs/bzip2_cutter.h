#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "riffle/buffer.h"

namespace riffle {

// Cuts bzip2 data into its blocks without decoding them, so that threads can decode side by side.
//
// A stream is a header, its blocks and an end. Each of those last two starts with a mark of 48 bits
// and a checksum, at any bit of a byte. A block has no length, so it is taken to reach the next
// mark.
class Bzip2Cutter {
 public:
  struct Place {
    size_t bit = 0;
    char level = 0;         // of the stream; 0 between streams
    uint32_t checksum = 0;  // of the stream's blocks so far
  };
  struct Block {
    Place start;
    size_t end = 0;
  };
  enum class Found : uint8_t { block, too_little, no_header, damage };

  void append(std::string_view bytes) { bytes_.append(bytes); }
  // Forgets the blocks that have been cut.
  void drop_blocks();

  // Unless it finds a block, it finds the same again until there are more bytes.
  Found cut(Block& block);
  // For a block whose own bits happen to spell a mark: the next cut() gives it up to a later one.
  void lengthen(const Block& block);
  [[nodiscard]] bool is_at_end() const {
    return has_stream_ && place_.level == 0 && place_.bit == bit_count();
  }

  // All that is left, where cut() has found too little inside a stream.
  [[nodiscard]] std::optional<Block> rest() const {
    return place_.level != 0 ? std::optional(Block{place_, bit_count()}) : std::nullopt;
  }

  // Makes `out` a stream that has only this block. It has no end if the block is the rest.
  void write_stream(const Block& block, Bytes& out) const;

 private:
  [[nodiscard]] size_t bit_count() const { return 8 * bytes_.size(); }
  // Up to 56 of them.
  [[nodiscard]] uint64_t bits_at(size_t bit, size_t count) const;
  std::optional<Found> take_header();
  std::optional<size_t> find_mark();

  Bytes bytes_;
  Place place_;
  bool has_stream_ = false;
  size_t searched_ = 0;  // the block at that place does not end before this bit
};

}  // namespace riffle
