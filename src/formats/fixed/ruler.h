#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/transcoder.h"
#include "riffle/format/context.h"

namespace riffle::fixed {

using Widths = InputOptions::Widths;

// The bytes that each character takes in an encoding, an ASCII one counting as 1. Thread-safe.
class EncodedSizes {
 public:
  explicit EncodedSizes(const std::string& encoding);

  // `character` is valid UTF-8, and not ASCII.
  [[nodiscard]] uint32_t of(std::string_view character) const;

 private:
  mutable std::mutex mutex_;
  mutable Transcoder transcoder_;
  size_t ascii_size_;
  mutable std::vector<std::atomic<uint8_t>> known_;  // by code point; 0 until it is first met
};

// Measures UTF-8 text in the units that a layout counts. An invalid byte is one unit. Thread-safe.
class Ruler {
 public:
  struct Character {
    uint32_t bytes;
    uint32_t units;
  };

  // `encoding` is the one that the file has, or empty for UTF-8.
  Ruler(Widths widths, const std::string& encoding, Context& context);

  [[nodiscard]] Widths widths() const { return widths_; }
  // Whether a unit is simply a byte of the text.
  [[nodiscard]] bool counts_own_bytes() const {
    return widths_ == Widths::bytes && sizes_ == nullptr;
  }

  // The character that starts `text` and is not ASCII.
  [[nodiscard]] Character first_of(std::string_view text) const {
    const auto lead = static_cast<unsigned char>(text[0]);
    const bool is_pair = lead >= 0xC2 && lead < 0xE0 && text.size() > 1 && (text[1] & 0xC0) == 0x80;
    if (is_pair && sizes_ == nullptr) return {2, widths_ == Widths::bytes ? 2U : 1U};
    return first_of_any(text);
  }

  [[nodiscard]] size_t measure(std::string_view text) const;

 private:
  [[nodiscard]] Character first_of_any(std::string_view text) const;

  Widths widths_;
  const EncodedSizes* sizes_ = nullptr;
};

}  // namespace riffle::fixed
