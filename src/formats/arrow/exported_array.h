#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "formats/arrow/owned.h"
#include "riffle/buffer.h"

namespace riffle::arrow_c {

// Holds the buffers of exported arrays. A consumer often keeps them all, and then touching fresh
// memory is a third of the work. So they share blocks that are large enough for huge pages, each of
// which lasts as long as any of its buffers. Not thread-safe.
class ArrayMemory {
 public:
  using Held = std::shared_ptr<const char>;

  template <class T>
  Held copy(const Buffer<T>& values) {
    return copy({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
  }
  // A bit for each of the bytes, which are 1 or 0 and are padded.
  Held pack_bits(std::span<const uint8_t> flags);
  // For the caller to fill.
  std::shared_ptr<char> allocate(size_t size);

 private:
  Held copy(std::string_view bytes);

  std::shared_ptr<Bytes> block_;
  size_t allocated_ = 0;  // in all blocks
};

// What an exported array owns.
struct ArrayParts {
  size_t length = 0;
  size_t null_count = 0;
  std::vector<ArrayMemory::Held> buffers = {nullptr};  // the first is the validity bitmap, if any
  std::vector<Owned<ArrowArray>> children;
  Owned<ArrowArray> dictionary;
};

// The parts of an array that has a value where `present` has 1, and a null where it has 0.
ArrayParts parts_with_validity(std::span<const uint8_t> present, ArrayMemory& memory);

Owned<ArrowArray> export_array(ArrayParts parts);

}  // namespace riffle::arrow_c
