#pragma once

#include <parquet/schema.h>

#include <cstdint>
#include <optional>

#include "riffle/format/batch.h"
#include "riffle/schema.h"
#include "table/stored_values.h"
#include "table/type_details.h"

// Between riffle's types and Parquet's, in both directions.

namespace riffle::parquet {

namespace pq = ::parquet;

__extension__ using Int128 = __int128;

// What a column's bytes stand for.
struct Storage {
  enum class Form : uint8_t {
    boolean,
    integer,
    unsigned_integer,
    decimal,
    floating,
    date,
    time,
    duration,
    timestamp,
    int96,  // the nanosecond of the day and then the Julian day
    text,
    json,
    binary,
    uuid,
    nested,   // in several columns. Records hold its JSON
    nothing,  // every value is null
  };

  // Empty for the types that have no spelling as text, such as intervals and geometries.
  static std::optional<Storage> of(const pq::ColumnDescriptor& column);

  static Storage of_nested() { return {Form::nested, pq::Type::BYTE_ARRAY, 0}; }

  // Of its cells.
  [[nodiscard]] Kind kind() const;
  [[nodiscard]] Vector::Type vector_type() const;

  bool operator==(const Storage&) const = default;

  Form form;
  pq::Type::type physical;
  size_t width;            // the bytes of a value; 0 where they vary
  int precision = 0;       // a decimal's digits, or an integer's bits
  int scale = 0;           // digits after the point, of a decimal or of seconds
  bool zoned = false;      // a time or timestamp in UTC
  bool is_julian = false;  // days before 15 October 1582 are counted in the Julian calendar
};

// Why a column of a type that has no Storage cannot be read.
std::string obstacle_of(const pq::LogicalType& type);

// The column as jobs see it. node_for() gives its type back.
Column describe(const pq::ColumnDescriptor& descriptor, const Storage& storage);

// The digits after the seconds that a time, a timestamp or a duration is stored with.
int stored_scale(const Column& column);

// Whether it is stored as a list, a struct or a map. JSON of no known shape is stored as text.
inline bool has_fields(const Column& column) {
  return column.type == Type::nested && column.nesting != Nesting::unknown;
}

pq::schema::NodePtr node_for(const std::string& name, const Column& column);

}  // namespace riffle::parquet
