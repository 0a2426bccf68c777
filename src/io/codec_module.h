#pragma once

#include <memory>
#include <string>

#include "io/module.h"
#include "riffle/format/context.h"
#include "riffle/format/stream.h"
#include "util/fail.h"

namespace riffle {

// What libriffle_codecs.so exports: the codecs that few jobs need. See compression.h.
struct CodecModule {
  std::unique_ptr<Stream> (*read_bzip2)(std::unique_ptr<Stream> file, const std::string& path,
                                        const Budget& budget);
  std::unique_ptr<Sink> (*write_bzip2)(std::unique_ptr<Sink> file, const Budget& budget);
  std::unique_ptr<Stream> (*read_xz)(std::unique_ptr<Stream> file, const std::string& path,
                                     const Budget& budget);
  std::unique_ptr<Sink> (*write_xz)(std::unique_ptr<Sink> file, const Budget& budget);
};

// `path` is the file that needs it.
inline const CodecModule& codec_module(const std::string& path) {
  std::string problem;
  const void* module = load_symbol("libriffle_codecs.so", "riffle_codec_module", problem);
  if (module == nullptr) {
    fail_at({path}, "{} needs riffle's module for bzip2 and xz ({}). Install riffle again.", path,
            problem);
  }
  return *static_cast<const CodecModule*>(module);
}

}  // namespace riffle
