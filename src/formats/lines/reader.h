#pragma once

#include <memory>

#include "formats/lines/source.h"

namespace riffle::lines {

std::unique_ptr<ByteRangeReader> make_reader(const LogSource& source, const ReadRequest& request,
                                             std::optional<ByteRange> range);

}  // namespace riffle::lines
