#pragma once

#include "formats/csv/field_writer.h"
#include "riffle/records.h"

namespace riffle::csv {

// Encodes a batch straight from its vectors, and quotes each entry of a dictionary once. Returns
// false, having done nothing, unless the dialect is a usual one.
bool encode_vectors(Batch& batch, const Dialect& dialect, const FieldWriter& fields, Records& out);

}  // namespace riffle::csv
