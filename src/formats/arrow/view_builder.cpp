#include "formats/arrow/view_builder.h"

#include <array>
#include <cstring>

#include "formats/arrow/layout.h"
#include "formats/arrow/text_column.h"
#include "util/words.h"

namespace riffle::arrow_c {
namespace {

// The length and the first four bytes; then eight more, or else a buffer's number and an offset.
using StringView = std::array<uint64_t, 2>;
constexpr size_t kLongestInline = 12;

// For each length up to 13, the bits of a view that hold text. The others must be 0.
constexpr auto kTextBits = [] {
  std::array<StringView, kLongestInline + 2> bits{};
  for (size_t size = 1; size <= kLongestInline; ++size) {
    bits[size] = bits[size - 1];
    bits[size][(size + 3) / 8] |= uint64_t{0xFF} << (size + 3) % 8 * 8;
  }
  bits.back() = {bits[kLongestInline][0], 0};
  return bits;
}();

StringView view_of(std::string_view text, uint64_t offset) {
  const StringView& bits = kTextBits[std::min(text.size(), kLongestInline + 1)];
  const uint64_t place = text.size() > kLongestInline ? offset << 32 : 0;
  return {(load_word(text.data()) << 32 & bits[0]) | text.size(),
          (load_word(text.data() + 4) & bits[1]) | place};
}

}  // namespace

bool is_viewed(const Column& column, Strings strings) {
  return strings == Strings::views && column.details.variant == TypeDetails::Variant::plain &&
         format_for(column) == "u";
}

Owned<ArrowArray> ViewBuilder::build(const Batch& batch, size_t column, ArrayMemory& memory) {
  const std::shared_ptr<char> views = memory.allocate(batch.size() * sizeof(StringView));
  present_.resize(batch.size());
  long_texts_.clear();
  copy_texts(batch, column, nulls_, long_texts_,
             [to = views.get(), present = present_.data()](size_t row, std::string_view text,
                                                           size_t offset, bool is_present) {
               const StringView view = view_of(text, offset);
               std::memcpy(to + row * sizeof view, view.data(), sizeof view);
               present[row] = is_present ? 1 : 0;
               return text.size() > kLongestInline;
             });

  ArrayParts parts = parts_with_validity(present_, memory);
  parts.buffers.push_back(views);
  Buffer<uint64_t> buffer_sizes;
  if (!long_texts_.empty()) {
    parts.buffers.push_back(memory.copy(long_texts_));
    buffer_sizes.push_back(long_texts_.size());
  }
  parts.buffers.push_back(memory.copy(buffer_sizes));
  return export_array(std::move(parts));
}

}  // namespace riffle::arrow_c
