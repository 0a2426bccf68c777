#include "formats/parquet/module/runs.h"

#include <algorithm>

#include "formats/parquet/module/record.h"
#include "util/varint.h"

namespace riffle::parquet {
namespace {

constexpr size_t kGroup = 8;
constexpr size_t kShortestRepeat = 3 * kGroup;  // shorter ones cost readers more than they save
constexpr size_t kLongestPacked = 63 * kGroup;  // so that a run's header is one byte

constexpr int kMostBitsInQuarter = 15;  // four values, and half a byte before them, fit in a word

// No value waits for the one before it.
void pack_group(const uint32_t* values, int bits, char* to) {
  const auto pack_four = [bits](const uint32_t* four) {
    return (four[0] | four[1] << bits) | uint64_t{four[2] | four[3] << bits} << 2 * bits;
  };
  const uint64_t first = pack_four(values);
  store(to, first);
  store(to + bits / 2, first >> bits / 2 * 8 | pack_four(values + kGroup / 2) << bits % 2 * 4);
}

void encode_packed(std::span<const uint32_t> values, int bits, Bytes& out) {
  while (!values.empty()) {
    const size_t count = std::min(values.size(), kLongestPacked);
    out.push_back(static_cast<char>((count + kGroup - 1) / kGroup << 1 | 1));
    pack_bits(values.first(count), bits, out);
    values = values.subspan(count);
  }
}

}  // namespace

void pack_bits(std::span<const uint32_t> values, int bits, Bytes& out) {
  const size_t size = (values.size() + kGroup - 1) / kGroup * static_cast<size_t>(bits);
  char* to = out.room(size);
  char* const end = to + size;
  if (bits <= kMostBitsInQuarter) {
    for (; values.size() >= kGroup; values = values.subspan(kGroup), to += bits) {
      pack_group(values.data(), bits, to);
    }
  }
  uint64_t word = 0;
  int filled = 0;
  for (const uint32_t value : values) {
    word |= uint64_t{value} << filled;
    filled += bits;
    if (filled < 32) continue;
    store(std::exchange(to, to + sizeof(uint32_t)), static_cast<uint32_t>(word));
    word >>= 32;
    filled -= 32;
  }
  std::fill(to, end, '\0');
  store(to, word);
  out.set_end(end);
}

void encode_repeat(uint32_t value, size_t count, int bits, Bytes& out) {
  char* to = put_varint(out.room(kLongestVarint + sizeof value), count << 1);
  store(to, value);
  out.set_end(to + (bits + 7) / 8);
}

// Only the last packed run may be filled up, so repeats are looked for at whole groups.
void encode_runs(std::span<const uint32_t> values, int bits, Bytes& out) {
  size_t at = 0;
  while (at + kShortestRepeat <= values.size()) {
    size_t end = at + 1;
    if (values[at + kShortestRepeat - 1] == values[at]) {
      while (end < values.size() && values[end] == values[at]) ++end;
    }
    if (end - at < kShortestRepeat) {
      at += kGroup;
      continue;
    }
    encode_packed(values.first(at), bits, out);
    encode_repeat(values[at], end - at, bits, out);
    values = values.subspan(end);
    at = 0;
  }
  encode_packed(values, bits, out);
}

}  // namespace riffle::parquet
