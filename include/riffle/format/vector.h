#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "riffle/buffer.h"

namespace riffle {

enum class Kind : uint8_t;

// Texts that lie back to back, with under 2 GiB in all. Each is padded.
struct Texts {
  Texts() { clear(); }

  [[nodiscard]] size_t size() const { return offsets.size() - 1; }
  std::string_view operator[](size_t index) const {
    return {bytes.data() + offsets[index], offsets[index + 1] - offsets[index]};
  }
  void clear() {
    bytes.resize(0);  // which allocates, so that even an empty text is padded
    offsets.resize(1);
    offsets[0] = 0;
  }

  [[nodiscard]] size_t longest() const;

  // Makes room for more text. Throws std::length_error where offsets could no longer count it.
  char* room(uint64_t count);

  Bytes bytes;
  Buffer<uint32_t> offsets;  // where the first text begins, and where each ends
};

// Consecutive values of one column, as a columnar format holds them. Each stands for the cell that
// has its standard spelling, but is spelled only if that is asked for.
//
// The buffers are laid out as those of Arrow's 64-bit, string and dictionary arrays, except that
// `present` has a byte for each value.
struct Vector {
  // What the numbers mean. A type that has no form of its own is given as text.
  enum class Form : uint8_t {
    text,       // there are none: the values are the `texts`
    boolean,    // 0 or 1
    decimal,    // units of ten to the -`scale`, so an integer has the scale 0
    floating,   // the bits of a double
    date,       // days since 1970, within the years 0 to 9999
    timestamp,  // units of ten to the -`scale` seconds since 1970, within the same years
  };
  struct Type {
    Form form = Form::text;
    Kind kind{};         // of its cells. Kind::null if it holds nothing, as an unused column does
    int scale = 0;       // at most 18, or 9 for a timestamp
    bool zoned = false;  // a timestamp in UTC

    bool operator==(const Type&) const = default;
  };

  [[nodiscard]] size_t size() const {
    if (dictionary) return codes.size();
    return type.form == Form::text ? texts.size() : numbers.size();
  }
  // Only where there is no dictionary.
  [[nodiscard]] bool is_null(size_t index) const { return !present.empty() && present[index] == 0; }

  // Empties it for values of this type, and keeps its memory.
  void reset(Type new_type) {
    type = new_type;
    numbers.clear();
    texts.clear();
    present.clear();
    dictionary.reset();
    codes.clear();
  }

  Type type;
  Buffer<int64_t> numbers;  // a null's is 0
  Texts texts;              // a null's is empty
  Buffer<uint8_t> present;  // 1 for a value and 0 for a null; may be empty if there is no null

  // If this is set, the values are those of its entries that `codes` name, a null among them. It
  // has the same type, and its entries have their `texts` whatever their form.
  std::shared_ptr<const Vector> dictionary;
  Buffer<uint32_t> codes;
};

}  // namespace riffle
