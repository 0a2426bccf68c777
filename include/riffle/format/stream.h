#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "riffle/env.h"
#include "riffle/format/turn.h"

namespace riffle {

struct ByteRange {
  uint64_t begin = 0;
  uint64_t end = 0;
};

// Bytes that are read once, in order, by one thread at a time.
class Stream {
 public:
  // The rest of a stream, where that is a plain stretch of a file.
  struct Extent {
    File* file;  // lives as long as the stream
    uint64_t begin;
    uint64_t end;
  };

  virtual ~Stream() = default;

  // Returns at least one byte, or 0 at the end.
  virtual size_t read(std::span<char> into) = 0;

  // Lets threads read side by side. Whoever uses the extent must not call read() again.
  virtual std::optional<Extent> extent() { return std::nullopt; }
};

// Where an output's bytes go.
class Sink {
 public:
  virtual ~Sink() = default;

  // Called by many threads, at most once in each turn; the bytes land in the order of the turns.
  // Inside an ordered section, pass a default Turn and call it as often as needed.
  virtual void write(std::string_view bytes, Turn& turn) = 0;

  // Called once, after the last write.
  virtual void finish() = 0;
};

// Whether an input will be opened again after this.
enum class Pass { preview, last };

// One file or pipe. Either can be opened many times: what a preview takes from a pipe is kept, in
// memory and then on disk. Streams must not outlive their input, and a pipe serves one at a time.
class Input {
 public:
  virtual ~Input() = default;

  // For messages: the path as the user gave it, or "stdin".
  [[nodiscard]] virtual const std::string& name() const = 0;
  [[nodiscard]] virtual bool is_stdin() const = 0;
  [[nodiscard]] virtual const FileStatus& status() const = 0;

  // The bytes, decompressed if they are compressed. Reading them reports progress.
  virtual std::unique_ptr<Stream> open(Pass pass) = 0;
  // Known once it has been opened.
  [[nodiscard]] virtual bool is_compressed() const { return false; }
  // A hint that it will soon be opened and read in full, so it may start to decompress.
  virtual void read_ahead() {}

  // The same bytes for random access, for formats that keep their index at the end.
  virtual std::shared_ptr<File> open_file() = 0;

  // Records what this job does not carry over, such as "its formulas", so that the input is not
  // replaced by accident. Thread-safe.
  virtual void mark_loss(const std::string& what) = 0;
  [[nodiscard]] virtual std::vector<std::string> losses() const = 0;
};

}  // namespace riffle
