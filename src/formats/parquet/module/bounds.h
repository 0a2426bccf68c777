#pragma once

#include <parquet/metadata.h>
#include <parquet/statistics.h>

#include <memory>
#include <optional>

#include "formats/parquet/module/storage.h"
#include "riffle/format/vector.h"

// What a file's footer says of the values in a column chunk, where that can be believed.

namespace riffle::parquet {

// Whether the program that wrote the file is known to have misordered statistics or misdescribed
// pages. libparquet makes up for some of that as it reads, by the program's name.
bool has_faulty_writer(const pq::FileMetaData& file);

// Null if it has none, or they are in an order that is not its type's, or malformed.
std::shared_ptr<pq::Statistics> sound_statistics(const pq::ColumnChunkMetaData& chunk);

// The spellings of a lower and an upper bound of the chunk's values. They may be cut short, and say
// nothing of nulls and NaN. Empty unless their cells compare as the stored values do.
std::optional<Texts> find_bounds(const pq::ColumnChunkMetaData& chunk, const Storage& storage);

}  // namespace riffle::parquet
