#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "formats/fixed/mainframe/translate.h"
#include "riffle/buffer.h"
#include "riffle/format/context.h"

namespace riffle::fixed {

// An encoding as tables that iconv fills once. Only text with characters of several bytes goes
// through iconv again. Thread-safe.
class CodePage {
 public:
  static constexpr char kNotAscii = '\x80';
  static constexpr size_t kGrowth = 4;  // the most UTF-8 that one byte becomes

  // With no name, text is taken for UTF-8 and carried through unchecked.
  explicit CodePage(std::string name);

  // The same object for one name throughout a job.
  static const CodePage& named(const std::string& name, Context& context);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_ebcdic() const { return byte_of('0') == '\xF0'; }
  // Whether bytes mean the same in both, under whatever names.
  [[nodiscard]] bool is_like(const CodePage& other) const {
    return name_ == other.name_ || (is_single_byte_ && characters_ == other.characters_);
  }

  // The ASCII character that a byte is by itself, or kNotAscii.
  [[nodiscard]] char ascii_of(char byte) const { return ascii_[static_cast<uint8_t>(byte)]; }
  // For the characters of numbers and padding, which every code page has.
  [[nodiscard]] char byte_of(char ascii) const { return bytes_[static_cast<uint8_t>(ascii)]; }
  // `bytes`, which lie in a Buffer, with each ASCII character as such and all else from 0x80 up.
  std::string_view as_ascii(std::string_view bytes, Bytes& scratch) const;

  // Whether some byte is a control character other than a tab.
  [[nodiscard]] bool has_control(std::string_view bytes) const;

  // Writes UTF-8 and returns its end, or null if the bytes are not of this encoding.
  char* decode(std::string_view bytes, char* to) const;
  // Appends UTF-8 `text` in this encoding. Returns false if that would change it.
  bool encode(std::string_view text, Bytes& out) const;

 private:
  struct Character {
    std::array<char, 3> utf8{};
    uint8_t size = 0;  // 0 for a byte that is no character by itself

    bool operator==(const Character&) const = default;
  };

  char* decode_by_iconv(std::string_view bytes, char* to) const;
  bool encode_by_iconv(std::string_view text, Bytes& out) const;

  std::string name_;
  std::array<Character, 256> characters_;
  ByteTable ascii_{};
  ByteTable bytes_{};  // by ASCII character; 0 for one that is lacking
  std::array<bool, 256> is_control_{};
  bool is_single_byte_ = true;
  bool extends_ascii_ = true;
};

}  // namespace riffle::fixed
