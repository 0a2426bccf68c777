#pragma once

#include <memory>
#include <string_view>

#include "formats/fixed/source.h"

namespace riffle::fixed {

std::unique_ptr<ByteRangeReader> make_reader(const FixedSource& source, const ReadRequest& request,
                                             std::optional<ByteRange> range);

// The end of the last record in `window`, or 0; as Blocks::Cutter. `offset` counts from the start
// of any record. Where records have no line ends and widths are not bytes, it must be 0.
size_t last_record_end(const FixedSource& source, std::string_view window, size_t offset);

}  // namespace riffle::fixed
