#pragma once

#include <span>
#include <string_view>

#include "riffle/buffer.h"

// Snappy's raw format, in which nearly all Parquet files have their pages.

namespace riffle::parquet {

// Returns false unless `from` is sound and fills `to` exactly. Both must be padded. On the short
// matches of a table's columns this is several times faster than the library, as
// bench/programs/page_codec.cpp shows.
[[nodiscard]] bool inflate_snappy(std::string_view from, std::span<char> to);

// Appends the bytes in that format without compressing them. There must be some.
void store_as_snappy(std::string_view bytes, Bytes& out);

}  // namespace riffle::parquet
