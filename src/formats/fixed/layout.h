#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "riffle/format.h"
#include "riffle/format/context.h"
#include "riffle/schema.h"

namespace riffle::fixed {

// How a field stores its value. A table is an OCCURS item.
enum class Usage : uint8_t { text, zoned, edited, packed, binary, floating, table };

constexpr bool is_binary(Usage usage) {
  return usage == Usage::packed || usage == Usage::binary || usage == Usage::floating;
}

// The digits and the sign of a mainframe's number.
struct Picture {
  static constexpr int kMostDigits = 38;

  int digits = 0;
  int scale = 0;  // the value is the digits over ten to this power, which may be negative
  bool is_signed = false;
  bool sign_leads = false;
  bool sign_is_separate = false;
  bool fills_bytes = false;  // a binary number that may have more than `digits`
  bool is_native = false;    // its bytes are in the order of the machine
  // Of an edited number: a symbol for each byte, with . for the decimal mark and , for the other.
  std::string symbols;
  char decimal_mark = '.';
};

struct Occurrences;

// One column's place in a record. Positions count bytes or characters, from 0.
struct Field {
  [[nodiscard]] uint32_t end() const { return start + length; }
  [[nodiscard]] bool has_binary() const;
  // Whether it is a table whose length is not the same in every record.
  [[nodiscard]] bool varies() const;
  // The most digits that a mainframe's number may have when it is read.
  [[nodiscard]] int most_digits() const;
  // Gives a mainframe's number the narrowest type that holds those.
  void type_column();

  Column column;  // with the spelling that the file has
  uint32_t start = 0;
  uint32_t length = 0;
  uint32_t implied_decimals = 0;
  bool aligns_right = false;
  bool has_format = false;     // otherwise numbers have no groups, and dates all their digits
  bool may_end_early = false;  // it is the last, and text, so its padding may be missing
  std::string place;           // its line in the layout, for messages

  Usage usage = Usage::text;
  Picture picture;

  // Only copybooks have the rest.
  std::shared_ptr<const Occurrences> table;
  std::optional<uint32_t> counter;  // its number among the fields that DEPENDING ON names
  // The nearest table before it whose length varies. `start` holds when all of those are full.
  std::optional<size_t> follows;
  bool is_alternative = false;   // REDEFINES gives its bytes another meaning too
  bool overlays_binary = false;  // some such meaning is not text
};

// A run of a layout's fields, and the bytes that they describe.
struct Area {
  // Areas that share their bytes, through REDEFINES or as records of several types.
  using Alternatives = std::vector<Area>;

  size_t first_field = 0;
  size_t end_field = 0;
  std::vector<Alternatives> overlays;  // in the order of their fields
  uint32_t end = 0;
  std::optional<size_t> follows;  // as for a field that would start at `end`
};

struct Layout {
  [[nodiscard]] Schema columns() const;
  // As a job sees them, for which a date is a typed cell.
  [[nodiscard]] Schema columns_as_read() const;
  [[nodiscard]] std::vector<Placement> placements() const;
  // The fields' indexes, in the order of their starts.
  [[nodiscard]] std::vector<size_t> by_start() const;
  // Says which field first overlaps another, other than by REDEFINES; empty if none does.
  [[nodiscard]] std::string describe_overlap() const;
  // Whether its fields must be cut from the bytes of a record, before any is decoded.
  [[nodiscard]] bool is_mainframe() const;
  // Whether all its bytes are characters.
  [[nodiscard]] bool is_text() const { return text_length == length; }

  // Works out what follows from the fields and the length.
  void complete();

  std::vector<Field> fields;
  uint32_t length = 0;
  uint32_t least_length = 0;  // of a line that lacks only the padding of a last text column
  uint32_t text_length = 0;   // the bytes before the first that may not be a character
  Area whole;

  bool is_copybook = false;
  bool has_record_types = false;  // the alternatives of the one overlay are whole records
  uint32_t counters = 0;
};

struct Occurrences {
  Layout element;
  bool is_elementary = false;  // an element is one value, and not an object
  uint32_t most = 0;
  std::optional<uint32_t> counter;  // says how many are in use
};

// Why a record is bad.
struct Complaint {
  std::string column;
  std::string reason;
};

// Reads and validates a layout file or a copybook, once in a job. The result lives as long as the
// context.
const Layout& load_layout(const std::string& path, const InputOptions& options, Context& context);

}  // namespace riffle::fixed
