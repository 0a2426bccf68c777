#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "riffle/schema.h"
#include "table/spelling.h"

namespace riffle {

// How the values of one output column are to be spelled anew before they are encoded.
struct Respelling {
  enum class Purpose : uint8_t {
    // They become typed cells.
    typing,        // a cell that is no such value is a bad record
    cell_by_cell,  // it is text
    among_words,   // and so is a marker such as NA
    // They become text in the spelling `to`. Other cells stay as they are.
    asked,      // by an option
    appending,  // a date that would lose a part is written in ISO
    joining,    // the same, but only typed cells change
    bytes,      // binary values that are no text become hexadecimal
  };

  size_t column = 0;
  KeyType type = KeyType::text;
  Purpose purpose = Purpose::typing;
  Spellings from;
  Spelling to;
};

// An output's columns, and what their cells need before an encoder can take them.
struct OutputColumns {
  Schema schema;
  std::vector<Respelling> respellings;
};

// What inference has read the inputs to find out. A process that sees only a part of them is handed
// these, and so agrees with one that sees all.
struct InferenceCache {
  struct Reading {
    // What was asked of a working column.
    size_t column = 0;
    std::optional<KeyType> given;
    std::string date_format;

    KeyType type = KeyType::text;
    Spellings spellings;
    std::string doubt;  // why it cannot be read, unless that is empty
  };

  // What read_jointly() found for a column of this table, and perhaps one of the job's other table.
  struct Joint {
    std::vector<size_t> columns;
    std::optional<KeyType> given;

    KeyType type = KeyType::text;
    std::vector<Spellings> spellings;  // for each of the columns
    std::string doubt;
    bool has_typed_values = false;
  };

  // What a name such as customer.address.zip was found to mean.
  struct Path {
    std::string name;
    std::string parent;  // the column that holds it
    std::vector<std::string> keys;
    Column column;
  };

  // For a column that has another's cells.
  void copy_readings(size_t from, size_t to) {
    for (size_t i = 0, count = readings.size(); i < count; ++i) {
      if (readings[i].column != from) continue;
      readings.push_back(readings[i]);
      readings.back().column = to;
    }
  }

  std::vector<Reading> readings;
  std::vector<Joint> joint;
  std::vector<Path> paths;
  std::optional<OutputColumns> output;          // of a typed format
  std::optional<std::vector<Respelling>> text;  // for the columns that are written as text
};

}  // namespace riffle
