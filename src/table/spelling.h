#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "riffle/schema.h"

namespace riffle {

// What values are compared as.
enum class KeyType : uint8_t { text, number, date, time };

KeyType key_type_of(Type type);
// "text", "number" and so on.
std::string_view name_of(KeyType type);

// How one source writes the numbers or dates of one column, where its cells have no type.
struct Spelling {
  char decimal_mark = '.';
  bool is_mark_assumed = false;  // only whole numbers were seen, so 1,234 would be in doubt
  std::string unit;              // the currency or % that its numbers may have
  std::string date_format = "%Y-%m-%d";
  int first_year = 0;   // of two-digit years; 0 if nobody has said
  int first_month = 1;  // where dates have no year, earlier months belong to the next

  bool operator==(const Spelling&) const = default;
};

// The spelling that a column declares.
Spelling spelling_of(const Column& column, int first_year = 0);

// A column's spelling in each of its sources.
struct Spellings {
  struct Exception {
    Spelling spelling;
    std::vector<std::string> sources;  // by id_of()

    bool operator==(const Exception&) const = default;
  };

  Spelling usual;
  std::vector<Exception> exceptions;

  bool operator==(const Spellings&) const = default;
};

}  // namespace riffle
