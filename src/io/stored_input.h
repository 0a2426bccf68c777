#pragma once

#include <memory>
#include <string>

#include "riffle/format/context.h"
#include "riffle/format/stream.h"

namespace riffle {

// Where an input's bytes lie, before any codec: in a file, a pipe or a zip.
class Store {
 public:
  virtual ~Store() = default;

  virtual std::unique_ptr<Stream> open(Pass pass) = 0;
  // Null unless they are a file of their own, for random access.
  virtual std::unique_ptr<File> open_file() { return nullptr; }

  std::string name;
  FileStatus status;
  bool is_stdin = false;
  bool is_pipe = false;      // only what previews took can be read again
  bool is_kept = false;      // in memory, so that only a stream's extent() opens the file
  bool is_deflated = false;  // by a zip
};

// Decompresses the bytes, and gives random access to them through a temporary file if need be.
std::unique_ptr<Input> make_stored_input(std::unique_ptr<Store> store, Context& context);

}  // namespace riffle
