#include "formats/arrow/exported_array.h"

#include <algorithm>
#include <cstring>

#include "util/words.h"

namespace riffle::arrow_c {
namespace {

struct HeldArray : ArrayParts {
  std::vector<const void*> buffer_pointers;
  std::vector<ArrowArray*> child_pointers;
};

}  // namespace

std::shared_ptr<char> ArrayMemory::allocate(size_t size) {
  constexpr size_t kAlignment = 16;  // of the widest value, and of a Buffer
  constexpr size_t kLargestBlock = (size_t{4} << 20) - kPadding;
  size = (size + kAlignment - 1) / kAlignment * kAlignment;
  allocated_ += size;
  if (!block_ || !block_->has_room(size)) {
    block_ = std::make_shared<Bytes>();
    block_->reserve(std::max(size, std::min(allocated_, kLargestBlock)));
  }
  char* const start = block_->end();
  block_->set_end(start + size);
  return {block_, start};
}

ArrayMemory::Held ArrayMemory::copy(std::string_view bytes) {
  std::shared_ptr<char> held = allocate(bytes.size());
  std::ranges::copy(bytes, held.get());
  return held;
}

ArrayMemory::Held ArrayMemory::pack_bits(std::span<const uint8_t> flags) {
  constexpr uint64_t kGather = 0x0102'0408'1020'4080;  // moves each byte's low bit to the top byte
  const size_t size = (flags.size() + 7) / 8;
  std::shared_ptr<char> bits = allocate(size);
  const auto* bytes = reinterpret_cast<const char*>(flags.data());
  for (size_t i = 0; i < size; ++i) {
    const size_t beyond = 8 - std::min<size_t>(flags.size() - 8 * i, 8);
    const uint64_t word = load_word(bytes + 8 * i) & UINT64_MAX >> 8 * beyond;
    bits.get()[i] = static_cast<char>(word * kGather >> 56);
  }
  return bits;
}

ArrayParts parts_with_validity(std::span<const uint8_t> present, ArrayMemory& memory) {
  ArrayParts parts{present.size()};
  if (present.empty() || std::memchr(present.data(), 0, present.size()) == nullptr) return parts;
  parts.null_count = static_cast<size_t>(std::ranges::count(present, uint8_t{0}));
  parts.buffers.front() = memory.pack_bits(present);
  return parts;
}

Owned<ArrowArray> export_array(ArrayParts parts) {
  auto held = std::make_unique<HeldArray>(HeldArray{std::move(parts)});
  for (const ArrayMemory::Held& buffer : held->buffers)
    held->buffer_pointers.push_back(buffer.get());
  for (ArrowArray& child : held->children) held->child_pointers.push_back(&child);
  ArrowArray array{.length = static_cast<int64_t>(held->length),
                   .null_count = static_cast<int64_t>(held->null_count),
                   .n_buffers = std::ssize(held->buffers),
                   .n_children = std::ssize(held->children),
                   .buffers = held->buffer_pointers.data(),
                   .children = held->child_pointers.data(),
                   .dictionary = held->dictionary.release != nullptr ? &held->dictionary : nullptr,
                   .release = release_parts<HeldArray>,
                   .private_data = held.release()};
  return Owned(array);
}

}  // namespace riffle::arrow_c
