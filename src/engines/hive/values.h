#pragma once

#include <string_view>

#include "engines/hive/field.h"
#include "riffle/hive.h"
#include "table/date.h"
#include "table/number.h"

// What Hive's types can hold. Given anything else, Hive and Spark cut it, round it or read it as
// null, and say nothing.

namespace riffle::hive_sql {

// Whether a value of the column's type also fits a tinyint, smallint, char or varchar.
bool is_within_size(const Field& field, std::string_view text);

// Whether a float gives back the same digits.
bool fits_float(const Number& number);

// For dates and timestamps, in a table that is stored in this way.
bool holds_date(HiveOptions::Storage storage, const DateTime& value);

// Why a value cannot name a partition, with the remedy; empty if it can.
std::string_view partition_objection(const Field& field, std::string_view value);

}  // namespace riffle::hive_sql
