#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "riffle/format/context.h"
#include "riffle/format/stream.h"

// gzip, zstd, bzip2 and xz, and for output a zip of one file.
// For anything else, these return what they are given.

namespace riffle {

enum class Codec { none, gzip, zstd, bzip2, xz };

// By a file's first kCodecMagicSize bytes. Its name decides only where those may be damaged ones.
inline constexpr size_t kCodecMagicSize = 10;
Codec codec_of(std::string_view start, const std::string& path);

// Reads all members or frames as one stream. Where that is cut or damaged, it gives the bytes
// before the fault and then throws an Error that names the file.
std::unique_ptr<Stream> decompressed(std::unique_ptr<Stream> file, Codec codec,
                                     const std::string& path, const Budget& budget);

// By the name.
std::unique_ptr<Sink> compressing(std::unique_ptr<Sink> file, const std::string& path,
                                  const Budget& budget);

}  // namespace riffle
