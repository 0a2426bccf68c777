#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "riffle/buffer.h"
#include "riffle/format/stream.h"

namespace riffle {

// Feeds a decoder from a file, and tells a whole stream from a cut one.
class DecodedStream : public Stream {
 public:
  size_t read(std::span<char> into) final;

 protected:
  DecodedStream(std::unique_ptr<Stream> file, std::string path)
      : file_(std::move(file)), path_(std::move(path)) {}

  // Takes from `unread_`, which is empty only at the end of the file, and returns how many bytes it
  // has put in `into`. It sets `is_whole_` between members, and reports faults, which take effect
  // after those bytes.
  virtual size_t decode(std::span<char> into) = 0;

  void report_damage(std::string_view detail);
  void report_no_header(std::string_view format);
  void report_large_window();

  std::string_view unread_;
  bool is_whole_ = false;

 private:
  void refill();

  std::unique_ptr<Stream> file_;
  std::string path_;
  Bytes block_;
  bool has_ended_ = false;
  bool has_output_ = false;
  std::string problem_;
};

}  // namespace riffle
