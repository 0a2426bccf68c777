#pragma once

#include <parquet/metadata.h>
#include <parquet/statistics.h>

#include <cstdint>
#include <map>

#include "formats/parquet/module/storage.h"

namespace riffle::parquet {

// What a footer says of a column chunk, wherever that lies.
struct ChunkEntry {
  // Adds it to a group's, for a chunk that starts at `position`.
  void add_to(pq::RowGroupMetaDataBuilder& group, int64_t position) const;

  pq::Compression::type codec{};
  int64_t values = 0;
  int64_t size = 0;
  int64_t uncompressed_size = 0;
  int64_t before_data = 0;  // the bytes of its dictionary
  pq::EncodedStatistics statistics;
  std::map<pq::Encoding::type, int32_t> dictionary_pages;  // how many have each encoding
  std::map<pq::Encoding::type, int32_t> data_pages;
};

}  // namespace riffle::parquet
