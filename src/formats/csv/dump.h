#pragma once

#include <string_view>

#include "riffle/format/batch.h"

// What sets a database's dump apart from other delimited text, once its fields are found.

namespace riffle::csv {

// Whether a record is the \. with which PostgreSQL may end a dump.
bool is_end_of_dump(std::string_view raw, const Dialect& dialect);

// Replaces the raw fields of a dump's rows with their values. Raw fields would not do, as an empty
// one is taken for null.
void decode_dump(Batch& batch);

}  // namespace riffle::csv
