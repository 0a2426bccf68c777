#pragma once

#include <parquet/metadata.h>

#include <cstdint>
#include <span>

#include "formats/parquet/module/arrow_io.h"
#include "formats/parquet/module/nested_writer.h"
#include "formats/parquet/module/source.h"

// Takes column chunks from one file to another without decompressing them.

namespace riffle::parquet {

// Appends each of the source's row groups to a file and its footer, and returns the number of rows.
// The headers and any checksums of their pages are verified.
uint64_t copy_chunks(const ParquetSource& source, std::span<const size_t> fields, SinkStream& out,
                     pq::FileMetaDataBuilder& footer);

// Appends the chunks of a nested column to a row group, and returns their size uncompressed.
int64_t copy_chunks(const NestedChunks& chunks, SinkStream& out,
                    pq::RowGroupMetaDataBuilder& group);

}  // namespace riffle::parquet
