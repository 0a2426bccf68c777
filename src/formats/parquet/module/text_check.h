#pragma once

#include <parquet/metadata.h>

#include "formats/parquet/module/pages.h"

namespace riffle::parquet {

// Whether a look at its pages shows that every text in a column chunk is UTF-8. False also where
// only decoding could tell. Damage throws a ParquetException.
bool is_surely_utf8(const StoredFile& file, const pq::ColumnChunkMetaData& chunk,
                    const pq::ColumnDescriptor& column, PageLoader& loader);

}  // namespace riffle::parquet
