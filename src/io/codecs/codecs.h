#pragma once

#include <memory>
#include <string>

#include "riffle/format/context.h"
#include "riffle/format/stream.h"

namespace riffle {

std::unique_ptr<Stream> read_bzip2(std::unique_ptr<Stream> file, const std::string& path,
                                   const Budget& budget);
std::unique_ptr<Sink> write_bzip2(std::unique_ptr<Sink> file, const Budget& budget);

std::unique_ptr<Stream> read_xz(std::unique_ptr<Stream> file, const std::string& path,
                                const Budget& budget);
std::unique_ptr<Sink> write_xz(std::unique_ptr<Sink> file, const Budget& budget);

}  // namespace riffle
