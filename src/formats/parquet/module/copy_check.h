#pragma once

#include <span>

#include "formats/parquet/module/source.h"
#include "formats/parquet/module/writer.h"

namespace riffle::parquet {

// Whether these columns of the source are stored just as those of the design would be, in row
// groups that are large enough to keep, and make no bad record. With `any_codec`, theirs need not
// be the design's.
bool can_copy_chunks(const ParquetSource& source, std::span<const size_t> fields,
                     const Schema& columns, const FileDesign& design, bool any_codec);

}  // namespace riffle::parquet
