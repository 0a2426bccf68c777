#pragma once

#include <arrow/util/compression.h>
#include <parquet/types.h>

#include <memory>
#include <string_view>

#include "formats/parquet/module/storage.h"
#include "formats/parquet/page_header.h"
#include "riffle/buffer.h"

namespace riffle::parquet {

// Pages as a file holds them.
struct PackedPages {
  void clear();

  Bytes bytes;
  int32_t count = 0;
  int64_t uncompressed_size = 0;  // with their headers
  bool has_shrunk = false;        // the last was worth compressing
};

// The level at which riffle uses a codec.
pq::CodecOptions codec_options(pq::Compression::type codec);

// Compresses pages, and gives them their headers. Not thread-safe.
class PagePacker {
 public:
  explicit PagePacker(pq::Compression::type codec);

  // The header lacks only its sizes and its checksum.
  void append(PageHeader header, std::string_view page, PackedPages& out);

 private:
  std::string_view pack(std::string_view page, bool is_promising);
  std::string_view compress(std::string_view bytes);

  std::unique_ptr<arrow::util::Codec> codec_;  // null for none
  Bytes stored_;
};

}  // namespace riffle::parquet
