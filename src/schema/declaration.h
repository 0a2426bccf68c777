#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "util/fail.h"

// Schema files and layouts are both small delimited files that declare one column a row.

namespace riffle {

// What a declaration may say of its column.
enum class Property : uint8_t { name, type, format, length, start, end, scale, align };

struct Declaration {
  // Trimmed; empty if not given.
  [[nodiscard]] const std::string& operator[](Property property) const {
    return values.at(static_cast<size_t>(property));
  }
  // Throws an Error that names the file and the line.
  [[noreturn]] void refuse(std::string_view reason) const {
    fail_at(origin, "{}: {}", place, reason);
  }

  Error::Place origin;
  std::string place;  // the same, in words
  bool has_header = false;
  std::array<std::string, static_cast<size_t>(Property::align) + 1> values;
};

}  // namespace riffle
