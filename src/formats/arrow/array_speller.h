#pragma once

#include "formats/arrow/array_value.h"
#include "riffle/format/vector.h"

// The standard spellings of the values in arrays.

namespace riffle::arrow_c {

// The vector that holds such values, or their spellings if it has no form for them.
Vector::Type vector_type_for(const ArrayType& type);

// The number that such a vector holds for a value that is not null.
int64_t number_of(const ArrayValue& value);

// Appends the text of a cell that is not null. Returns false if the value is a date or a time that
// is out of range, or has one inside. The text is then what spell_misfit() writes.
bool append_cell_text(const ArrayValue& value, Bytes& out);

}  // namespace riffle::arrow_c
