#include "io/codecs/bzip2_cutter.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "util/int128.h"
#include "util/words.h"

namespace riffle {
namespace {

constexpr std::string_view kSignature = "BZh";
constexpr uint64_t kBlockMark = 0x3141'5926'5359;
constexpr uint64_t kEndMark = 0x1772'4538'5090;
constexpr size_t kMarkBits = 48;
constexpr size_t kChecksumBits = 32;
constexpr size_t kStartBits = kMarkBits + kChecksumBits;
// 900,000 symbols of 20 bits, and their tables.
constexpr size_t kLongestBlockBits = 19'000'000;

// For the second and the third byte that a mark touches: which marks, at which of the eight
// shifts, give it each value.
constexpr auto kMarksWithByte = [] {
  std::array<std::array<uint16_t, 256>, 2> marks{};
  for (size_t kind = 0; kind < 16; ++kind) {
    const uint64_t word = (kind < 8 ? kBlockMark : kEndMark) << (16 - kind % 8);
    marks[0][word >> 48 & 0xFF] |= static_cast<uint16_t>(1U << kind);
    marks[1][word >> 40 & 0xFF] |= static_cast<uint16_t>(1U << kind);
  }
  return marks;
}();

}  // namespace

void Bzip2Cutter::drop_blocks() {
  const size_t count = place_.bit / 8;
  if (count == 0) return;
  std::memmove(bytes_.data(), bytes_.data() + count, bytes_.size() - count);
  bytes_.resize(bytes_.size() - count);
  place_.bit -= 8 * count;
  searched_ -= std::min(searched_, 8 * count);
}

Bzip2Cutter::Found Bzip2Cutter::cut(Block& block) {
  while (true) {
    if (const std::optional<Found> obstacle = take_header()) return *obstacle;
    if (place_.bit + kStartBits > bit_count()) return Found::too_little;
    const uint64_t mark = bits_at(place_.bit, kMarkBits);
    const auto checksum = static_cast<uint32_t>(bits_at(place_.bit + kMarkBits, kChecksumBits));
    if (mark == kEndMark && checksum == place_.checksum) {
      place_ = {.bit = (place_.bit + kStartBits + 7) / 8 * 8};
      continue;
    }
    if (mark != kBlockMark) return Found::damage;
    const std::optional<size_t> end = find_mark();
    if (!end) return searched_ - place_.bit > kLongestBlockBits ? Found::damage : Found::too_little;
    block = {place_, *end};
    place_.bit = *end;
    place_.checksum = std::rotl(place_.checksum, 1) ^ checksum;
    return Found::block;
  }
}

void Bzip2Cutter::lengthen(const Block& block) {
  place_ = block.start;
  searched_ = block.end + 1;
}

void Bzip2Cutter::write_stream(const Block& block, Bytes& out) const {
  constexpr size_t kStep = 56;
  out.clear();
  out.append(kSignature);
  out.push_back(block.start.level);
  size_t bit = block.start.bit;
  char* to = out.room((block.end - bit + kStartBits) / 8 + 1);
  for (; bit + kStep <= block.end; bit += kStep, to += kStep / 8) {
    const uint64_t word = __builtin_bswap64(bits_at(bit, kStep) << 8);
    std::memcpy(to, &word, sizeof word);
  }
  for (; bit + 8 <= block.end; bit += 8) *to++ = static_cast<char>(bits_at(bit, 8));
  if (block.end == bit_count()) return out.set_end(to);
  // The checksum of a stream of one block is the block's.
  const size_t odd_bits = block.end - bit;
  const Uint128 end = (Uint128{bits_at(bit, odd_bits)} << kMarkBits | kEndMark) << kChecksumBits |
                      bits_at(block.start.bit + kMarkBits, kChecksumBits);
  for (size_t left = kStartBits + 8; left > 0; left -= 8) {
    *to++ = static_cast<char>(end << (8 - odd_bits) >> (left - 8));
  }
  out.set_end(to);
}

uint64_t Bzip2Cutter::bits_at(size_t bit, size_t count) const {
  const uint64_t word = __builtin_bswap64(load_word(bytes_.data() + bit / 8)) << bit % 8;
  return word >> 8 >> (56 - count);
}

// Returns what keeps it from entering a stream, unless it is in one.
std::optional<Bzip2Cutter::Found> Bzip2Cutter::take_header() {
  if (place_.level != 0) return std::nullopt;
  const std::string_view header = bytes_.view().substr(place_.bit / 8, kSignature.size() + 1);
  if (!kSignature.starts_with(header.substr(0, kSignature.size()))) return Found::no_header;
  if (header.size() <= kSignature.size()) return Found::too_little;
  if (header.back() < '1' || header.back() > '9') return Found::no_header;
  place_ = {.bit = place_.bit + 8 * header.size(), .level = header.back()};
  has_stream_ = true;
  return std::nullopt;
}

std::optional<size_t> Bzip2Cutter::find_mark() {
  searched_ = std::max(searched_, place_.bit + kStartBits);
  const auto* const bytes = reinterpret_cast<const uint8_t*>(bytes_.data());
  // A mark is followed by a checksum, so none starts in the last bytes.
  const size_t end = bytes_.size() - kMarkBits / 8;
  for (size_t at = searched_ / 8; at < end; ++at) {
    if ((kMarksWithByte[0][bytes[at + 1]] & kMarksWithByte[1][bytes[at + 2]]) == 0) continue;
    for (size_t bit = std::max(8 * at, searched_); bit < 8 * (at + 1); ++bit) {
      const uint64_t mark = bits_at(bit, kMarkBits);
      if (mark == kBlockMark || mark == kEndMark) return bit;
    }
  }
  searched_ = std::max(searched_, 8 * end);
  return std::nullopt;
}

}  // namespace riffle
