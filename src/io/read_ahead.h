#pragma once

#include <memory>

#include "riffle/format/context.h"
#include "riffle/format/stream.h"

// One thread at a time can decompress a stream. So where several follow each other, the starts of
// the next few are decompressed side by side with the one that is being read.

namespace riffle {

// How many inputs may be read ahead at once.
size_t inputs_ahead(const Budget& budget);

// The same bytes, of which a thread of its own reads the first few megabytes at once. A failure
// comes after the bytes before it.
std::unique_ptr<Stream> reading_ahead(std::unique_ptr<Stream> stream, const Budget& budget);

}  // namespace riffle
