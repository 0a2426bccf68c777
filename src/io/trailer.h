#pragma once

#include <memory>

#include "riffle/format/stream.h"
#include "riffle/options.h"

namespace riffle {

// `text` without the lines that --skip-last names. Blank lines after them go too, and do not count.
std::unique_ptr<Stream> without_trailer(std::unique_ptr<Stream> text, Input& input,
                                        const InputOptions& options);

}  // namespace riffle
