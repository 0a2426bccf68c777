#pragma once

#include <cstddef>
#include <cstdint>

#include "formats/arrow/schema_import.h"
#include "riffle/format/vector.h"

namespace riffle::arrow_c {

// Refills `out` with `count` values of an array, from `first`. Returns whether it has any for
// defer_misfits().
bool read_vector(const ArrayType& type, const ArrowArray& array, int64_t first, size_t count,
                 Vector& out);

// Adds them to a vector of texts, such as one of nested values, and returns the same.
bool append_texts(const ArrayType& type, const ArrowArray& array, int64_t first, size_t count,
                  Vector& out);

}  // namespace riffle::arrow_c
