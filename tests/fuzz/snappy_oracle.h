#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "formats/parquet/snappy.h"

// Each gives what a Snappy stream of under a megabyte holds, unless it is damaged.

namespace riffle::testing {

// Removes the length that starts a stream.
inline std::optional<size_t> take_snappy_length(std::string_view& stream) {
  size_t length = 0;
  for (int shift = 0; shift < 35 && !stream.empty(); shift += 7) {
    const size_t byte = static_cast<uint8_t>(stream.front());
    stream.remove_prefix(1);
    length |= byte % 128 << shift;
    if (byte < 128) return length < 1'000'000 ? std::optional(length) : std::nullopt;
  }
  return std::nullopt;
}

// By the format's description, a byte at a time.
inline std::optional<std::string> inflate_plainly(std::string_view stream) {
  const std::optional<size_t> size = take_snappy_length(stream);
  size_t at = 0;
  const auto number = [&](size_t bytes) {
    size_t value = 0;
    for (size_t i = 0; i < bytes; ++i, ++at) {
      if (at < stream.size()) value |= size_t{static_cast<uint8_t>(stream[at])} << 8 * i;
    }
    return value;
  };
  std::string out;
  while (at < stream.size()) {
    const size_t tag = number(1);
    size_t length = tag / 4 + 1;
    if (tag % 4 == 0) {
      if (length > 60) length = number(length - 60) + 1;
      if (at + length > stream.size()) return std::nullopt;
      out += stream.substr(at, length);
      at += length;
      continue;
    }
    if (tag % 4 == 1) length = tag / 4 % 8 + 4;
    const size_t offset = tag % 4 == 1 ? tag / 32 * 256 + number(1) : number(tag % 4 == 2 ? 2 : 4);
    if (at > stream.size() || offset == 0 || offset > out.size()) return std::nullopt;
    for (; length > 0; --length) out += out[out.size() - offset];
  }
  return out.size() == size ? std::optional(out) : std::nullopt;
}

// By riffle's decoder, in buffers that have no more than their padding to spare.
inline std::optional<std::string> inflate_quickly(std::string_view stream) {
  Bytes from;
  from.reserve(stream.size());
  from.append(stream);
  const std::optional<size_t> size = take_snappy_length(stream);
  if (!size) return std::nullopt;
  Bytes to;
  to.resize(*size);
  return parquet::inflate_snappy(from.view(), to) ? std::optional(std::string(to.view()))
                                                  : std::nullopt;
}

}  // namespace riffle::testing
