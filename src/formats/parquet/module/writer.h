#pragma once

#include <parquet/metadata.h>
#include <parquet/properties.h>

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "formats/parquet/module/chunk.h"
#include "formats/parquet/module/nested_writer.h"
#include "formats/parquet/module/record.h"
#include "formats/parquet/module/source.h"
#include "riffle/format.h"
#include "util/pool.h"

namespace riffle::parquet {

// What all the files of one encoder share.
struct FileDesign {
  // `model` is as for annotate().
  FileDesign(const Schema& columns, const pq::SchemaDescriptor& stored, pq::Compression::type codec,
             const ParquetSource* model);

  pq::SchemaDescriptor schema;
  RecordLayout layout;
  std::map<size_t, NestedEncoder> nested;  // by column
  pq::Compression::type codec;
  std::shared_ptr<pq::WriterProperties> properties;
  std::shared_ptr<const pq::KeyValueMetadata> annotations;  // may be null
};

// One row group on its way to the file.
struct RowGroup {
  Records records;
  std::deque<ChunkEncoder> encoders;
  std::vector<Chunk> chunks;
  std::vector<NestedChunks> nested;  // for the columns that have those instead
};

// A writer's memory. The next file of a split takes it over, as fresh memory is slow to touch.
struct Workspace {
  Records filling;
  std::optional<Pool<RowGroup>> groups;
};

// All but `budget` must outlive the writer.
std::unique_ptr<Writer> make_writer(const FileDesign& design, Pool<Workspace>& workspaces,
                                    Sink& sink, const Budget& budget);

}  // namespace riffle::parquet
