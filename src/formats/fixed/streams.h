#pragma once

#include <cstdint>
#include <memory>

#include "riffle/format/stream.h"

namespace riffle::fixed {

// Hides that a stream is a file, whose blocks could be cut without reading them.
std::unique_ptr<Stream> read_serially(std::unique_ptr<Stream> stream);

std::unique_ptr<Stream> first_bytes_of(std::unique_ptr<Stream> stream, uint64_t size);

}  // namespace riffle::fixed
