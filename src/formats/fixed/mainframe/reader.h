#pragma once

#include <memory>

#include "formats/fixed/mainframe/source.h"

namespace riffle::fixed {

std::unique_ptr<ByteRangeReader> make_mainframe_reader(const MainframeSource& source,
                                                       const ReadRequest& request,
                                                       std::optional<ByteRange> range);

}  // namespace riffle::fixed
