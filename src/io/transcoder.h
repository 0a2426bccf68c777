#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "riffle/buffer.h"
#include "riffle/format/stream.h"
#include "riffle/options.h"

namespace riffle {

// Converts text between UTF-8 and another encoding, by iconv. Not thread-safe.
class Transcoder {
 public:
  // Both throw a usage Error if iconv does not know the encoding.
  static Transcoder from(const std::string& encoding);
  static Transcoder to(const std::string& encoding);

  // Whether iconv writes this character with no error, as bytes that read back as something else.
  static bool changes(const std::string& encoding, std::string_view character);

  // Appends what it can convert to `out`, and removes that from `text`. Returns false if it stopped
  // at a character that is wrong, rather than at the end or at one that is cut short.
  bool convert(std::string_view& text, Bytes& out);
  // Appends what it has held back in case a combining mark followed.
  void flush(Bytes& out);

  // All of `text`; empty if it cannot be converted.
  std::string converted(std::string_view text);

  // For to(): the byte order mark with which such a file must start, if any. convert() omits it.
  [[nodiscard]] const std::string& preamble() const { return preamble_; }

 private:
  Transcoder(const std::string& from, const std::string& to, const std::string& encoding);

  std::shared_ptr<void> descriptor_;
  std::string preamble_;
};

// EBCDIC's line end, NL, in UTF-8.
inline constexpr std::string_view kNextLine = "\xC2\x85";

bool is_ebcdic(const std::string& encoding);

// The stream as UTF-8, with LF for an NL that ends a line. A byte that does not belong to the
// options' encoding is an Error that names `input`, which must outlive the result.
std::unique_ptr<Stream> decode_text(std::unique_ptr<Stream> stream, const InputOptions& options,
                                    const Input& input);

}  // namespace riffle
