#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "riffle/buffer.h"
#include "riffle/format/context.h"

namespace riffle {

// Scratch storage that uses memory up to a limit and then nameless files, so that no job needs
// a second way to work for large inputs. Thread-safe.
class Spill {
 public:
  // Where some appended bytes lie.
  struct Extent {
    uint64_t offset = 0;
    uint64_t size = 0;
  };

  Spill(const Context& context, uint64_t memory_limit);

  Extent append(std::string_view bytes);

  // Any part of what append() returned, or of several extents that touch. The view is of the
  // spill's own memory, or of bytes appended to `scratch`. It is padded.
  std::string_view read(Extent extent, Bytes& scratch) const;

  // Says, once, that these bytes will not be read again, so that a large file can shrink while it
  // is read.
  void discard(Extent extent);

 private:
  // The kernel lets one thread at a time write to a file, so threads that would wait start another.
  struct Shard {
    std::unique_ptr<File> file;
    uint64_t size = 0;
    size_t writers = 0;
    std::vector<uint32_t> discarded;  // bytes of each segment
  };

  char* claim_memory(size_t size, uint64_t& offset);

  const Context& context_;
  mutable std::mutex mutex_;
  uint64_t memory_left_;
  std::vector<Bytes> chunks_;
  size_t chunk_capacity_ = 0;
  std::array<Shard, 4> shards_;
};

}  // namespace riffle
