#include "formats/parquet/snappy.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "util/varint.h"
#include "util/words.h"

// A stream is its length and then elements, each of which starts with a tag byte. The tag's low two
// bits tell a literal from a copy of earlier output, whose offset has one, two or four bytes.

namespace riffle::parquet {
namespace {

enum ElementType : uint8_t { kLiteral, kNearCopy, kCopy, kFarCopy };

constexpr size_t kLongestInTag = 60;  // a longer literal has its length in the next bytes
constexpr size_t kShortElement = 32;

// What a tag says of a short element, in a form that is the same for literals and copies.
struct Element {
  uint16_t offset_mask = 0;  // of the two bytes after the tag
  uint16_t offset_high = 0;
  uint16_t length = 0;
  uint16_t least_offset = 1;  // which one that is not short never reaches
};

constexpr Element element_of(unsigned tag) {
  const auto length = static_cast<uint16_t>(tag / 4 + 1);
  if (tag % 4 == kNearCopy) {
    const auto near = static_cast<uint16_t>(tag / 4 % 8 + 4);
    return {0xFF, static_cast<uint16_t>(tag / 32 << 8), near, near};
  }
  if (tag % 4 == kFarCopy || length > kShortElement) return {.length = length};
  return tag % 4 == kCopy ? Element{0xFFFF, 0, length, length} : Element{0, 0, length, 0};
}

constexpr std::array<Element, 256> kElements = [] {
  std::array<Element, 256> elements{};
  for (unsigned tag = 0; tag < elements.size(); ++tag) elements[tag] = element_of(tag);
  return elements;
}();

// The two places may overlap.
template <size_t kSize>
void move_fixed(char* to, const char* from) {
  using Piece = char __attribute__((vector_size(16)));
  Piece pieces[kSize / sizeof(Piece)];
  std::memcpy(pieces, from, kSize);
  std::memcpy(to, pieces, kSize);
}

size_t take_number(const char*& from, size_t bytes) {
  const uint64_t word = load_word(from);
  from += bytes;
  return word & ((uint64_t{1} << 8 * bytes) - 1);
}

// A copy may overlap its own output, and then repeats a pattern.
void repeat_output(char* to, size_t offset, size_t length) {
  constexpr size_t kStep = 16;
  const char* from = to - offset;
  const char* const end = to + length;
  for (; offset < kStep && to < end; to += offset, offset *= 2) move_fixed<kStep>(to, from);
  for (; to < end; to += kStep, from += kStep) move_fixed<kStep>(to, from);
}

class Inflater {
 public:
  Inflater(std::string_view from, std::span<char> to)
      : from_(from.data()),
        from_end_(from_ + from.size()),
        start_(to.data()),
        to_(start_),
        end_(start_ + to.size()) {}

  bool run() {
    while (from_ < from_end_ && to_ < end_) {
      if (!take_window()) return false;
    }
    return from_ == from_end_ && to_ == end_;
  }

 private:
  static constexpr size_t kWindow = 1024;

  // Where an element starts depends on the one before, and that wait would set the pace. So every
  // byte is first taken for a tag, with SIMD, which leaves one load between elements.
  void measure_elements(size_t count) {
    using Tags = uint8_t __attribute__((vector_size(16)));
    for (size_t at = 0; at < count; at += sizeof(Tags)) {
      Tags tags;
      std::memcpy(&tags, from_ + at, sizeof tags);
      const Tags types = tags & 3;
      const Tags sizes = types == 0 ? (tags >> 2) + 2 : types + 1;
      std::memcpy(&sizes_[at], &sizes, sizeof sizes);
    }
  }

  // A short element may end in the padding, which run() then finds.
  bool take_window() {
    const size_t count = std::min(kWindow, static_cast<size_t>(from_end_ - from_));
    measure_elements(count);
    const char* const window = from_;
    const char* const start = start_;
    const char* const end = end_;
    char* to = to_;
    size_t at = 0;
    while (at < count && to < end) {
      const char* const tag = window + at;
      const Element& element = kElements[static_cast<uint8_t>(*tag)];
      const size_t offset = (load_word(tag + 1) & element.offset_mask) | element.offset_high;
      if (offset < element.least_offset || offset > static_cast<size_t>(to - start)) [[unlikely]] {
        from_ = tag;
        to_ = to;
        if (!take_any_element()) return false;
        at = static_cast<size_t>(from_ - window);
        to = to_;
        continue;
      }
      const char* const earlier = to - offset;
      move_fixed<kShortElement>(to, offset != 0 ? earlier : tag + 1);
      to += element.length;
      at += sizes_[at];
    }
    from_ = window + at;
    to_ = to;
    return true;
  }

  [[gnu::noinline]] bool take_any_element() {
    const auto tag = static_cast<uint8_t>(*from_++);
    const Element& element = kElements[tag];
    const auto room = static_cast<size_t>(end_ - to_);
    size_t length = element.length;
    if (tag % 4 == kLiteral) {
      if (length > kLongestInTag) length = take_number(from_, length - kLongestInTag) + 1;
      if (length > room || static_cast<ptrdiff_t>(length) > from_end_ - from_) return false;
      std::memcpy(to_, from_, length);
      from_ += length;
    } else {
      const size_t offset = take_number(from_, size_t{1} << (tag % 4 - 1)) | element.offset_high;
      if (length > room || offset == 0 || offset > static_cast<size_t>(to_ - start_)) return false;
      repeat_output(to_, offset, length);
    }
    to_ += length;
    return true;
  }

  const char* from_;
  const char* from_end_;
  char* start_;
  char* to_;
  char* end_;
  std::array<uint8_t, kWindow> sizes_{};  // of the short element that would start at each byte
};

}  // namespace

bool inflate_snappy(std::string_view from, std::span<char> to) {
  constexpr size_t kLongestLength = 5;
  const std::string_view head = from.substr(0, kLongestLength);
  if (std::ranges::all_of(head, [](char byte) { return (byte & 0x80) != 0; })) return false;
  const char* elements = from.data();
  if (take_varint(elements) != to.size()) return false;
  return Inflater({elements, from.data() + from.size()}, to).run();
}

void store_as_snappy(std::string_view bytes, Bytes& out) {
  const auto rest = static_cast<uint32_t>(bytes.size() - 1);
  append_varint(bytes.size(), out);
  out.push_back(static_cast<char>((kLongestInTag + sizeof rest - 1) * 4 + kLiteral));
  out.append(reinterpret_cast<const char*>(&rest), sizeof rest);
  out.append(bytes);
}

}  // namespace riffle::parquet
