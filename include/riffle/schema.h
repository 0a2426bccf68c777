#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace riffle {

enum class Type : uint8_t {
  unknown,  // nobody has said, and nothing has been inferred
  boolean,
  int32,
  int64,
  decimal,
  floating,
  date,
  timestamp,
  string,
  // Only typed formats have the rest. Where a format lacks one, it is a string.
  time,      // of day
  duration,  // spelled like a time, with any number of hours and perhaps a sign
  binary,    // its cells hold the bytes. Formats that lack it get hexadecimal for what is no text
  nested,    // see Nesting
};

// What a column of Type::nested is, and so what its Column::fields are.
//
// A nested value is one cell of Kind::json, which holds JSON text with no blanks between its
// tokens. In that text a missing value is null, and any other is spelled as its field's type says:
//
//   boolean      true, false
//   a number     a JSON number, as a cell of Kind::number spells it: 1.50, 3.0, 1e-07. JSON has no
//                "NaN", "Infinity" or "-Infinity", so these three are strings
//   binary       a string: the bytes if they are text, or else their lower-case hexadecimal. Text
//                that could be taken for the latter has its first character escaped: "\u0066f"
//   all others   a string of what a cell would hold: "2024-01-31", "10:15:00"
enum class Nesting : uint8_t {
  unknown,    // no fields: any JSON, as an input spelled it
  list,       // one field, the element. An array: [1,null,3]
  structure,  // one field or more, whose names matter. An object with all of them, in their order
  map,        // two fields, the key and the value. An object whose names spell the keys: {"7":true}
};

constexpr bool is_number(Type type) { return type >= Type::int32 && type <= Type::floating; }
constexpr bool is_date(Type type) { return type == Type::date || type == Type::timestamp; }
constexpr bool is_time(Type type) { return type == Type::time || type == Type::duration; }
// Whether a format that has only the types of a schema file takes it for a string.
constexpr bool is_string(Type type) { return type >= Type::string; }

// What a typed format knows of a column beyond its type. No value's text depends on it, so a format
// may ignore any of it.
struct TypeDetails {
  enum class Variant : uint8_t {
    plain,
    unsigned_integer,
    byte_decimal,  // stored as bytes however small it is, which Hive requires
    wide_decimal,  // of more than 38 digits; the column's own type is left to inference
    milliseconds,  // a timestamp that is stored no finer
    int96,         // the timestamp of Impala and older Hive
    json,
    uuid,
    enumeration,
    category,          // a string that data frames hold as a code
    ordered_category,  // one whose `categories` are in order of rank, and are all that it may hold
    null,              // it can hold no value
  };

  Variant variant = Variant::plain;
  // A narrow or unsigned number's bits, a wide decimal's digits, or the length of every binary
  // value or list.
  int size = 0;
  int scale = 0;                        // of a wide decimal
  bool is_required = false;             // a field of a nested column that is never null
  std::string time_zone;                // in which a zoned timestamp is shown; empty for UTC
  std::vector<std::string> categories;  // empty if they are not known
  std::string extension;                // identifies another program's type that is built on this

  bool operator==(const TypeDetails&) const = default;
};

struct Column {
  std::string name;
  Type type = Type::unknown;
  int precision = 0;   // of a decimal: all its digits
  int scale = 0;       // digits after a decimal's point, or of seconds
  bool zoned = false;  // a timestamp or time whose values have UTC offsets
  // Declared only as "numeric" or "timestamp": the three above are still to be inferred.
  bool is_unmeasured = false;
  bool is_declared = false;  // by a schema file or --type, and not by a format

  // How untyped cells spell their values. Typed cells always have the standard spelling.
  char decimal_mark = '.';
  std::string date_format = "%Y-%m-%d";
  std::string unit;              // a currency's sign or code, or %
  bool spelling_varies = false;  // each input has its own, which its values tell

  // Of a nested column. Its fields have settled types, and may be nested in their turn.
  Nesting nesting = Nesting::unknown;
  std::vector<Column> fields;

  TypeDetails details;
  // Why its values cannot be read, such as "holds intervals". Only a job that needs them then
  // fails.
  std::string obstacle;

  // How delimited output spells the column's dates when the user has not said. Empty: as they are.
  std::string shown_date_format;
  // The header had the name in quotes.
  bool quoted = false;
  // The bytes of the longest value, where inference has measured it.
  uint32_t longest = 0;

  bool operator==(const Column&) const = default;
};

using Schema = std::vector<Column>;

// Where a column lies in every record, in bytes or characters from 0.
struct Placement {
  uint32_t offset = 0;
  uint32_t length = 0;
};

}  // namespace riffle
