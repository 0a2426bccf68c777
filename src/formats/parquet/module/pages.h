#pragma once

#include <arrow/buffer.h>
#include <arrow/util/compression.h>
#include <parquet/exception.h>
#include <parquet/file_reader.h>

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>

#include "formats/parquet/module/storage.h"
#include "formats/parquet/page_header.h"
#include "riffle/env.h"

// Finds a column's pages one after another, and loads them in any order and on any thread. Damage
// throws a ParquetException.

namespace riffle::parquet {

inline void require(bool condition, const char* damage) {
  if (!condition) throw pq::ParquetException(damage);
}

inline pq::Encoding::type encoding_of(int32_t number) {
  require(number >= 0 && number < pq::Encoding::UNDEFINED, "a page has an unknown encoding");
  return static_cast<pq::Encoding::type>(number);
}

inline bool is_dictionary_encoding(int32_t number) {
  return number == pq::Encoding::RLE_DICTIONARY || number == pq::Encoding::PLAIN_DICTIONARY;
}

// An open file. It must outlive all that is read from it.
struct StoredFile {
  [[nodiscard]] const pq::FileMetaData& metadata() const { return *reader->metadata(); }
  // Fills `out`.
  void read(uint64_t offset, std::span<char> out) const;

  std::shared_ptr<File> file;
  uint64_t size;
  arrow::MemoryPool* pool;
  std::unique_ptr<pq::ParquetFileReader> reader;
};

// Where a column chunk lies in its file.
struct ChunkPlace {
  ChunkPlace(const pq::ColumnChunkMetaData& chunk, uint64_t file_size);

  uint64_t start;
  uint64_t size;
};

struct Page {
  [[nodiscard]] bool is_loaded() const { return buffer != nullptr; }
  // Once it is loaded: its levels and values, padded.
  [[nodiscard]] std::string_view bytes() const {
    return std::string_view(*buffer).substr(0, static_cast<size_t>(header.uncompressed_size));
  }
  // Throws unless these bytes have the page's checksum, if it has one.
  void verify(std::string_view stored) const;

  PageHeader header;
  const StoredFile* file = nullptr;
  uint64_t offset = 0;  // of what follows the header
  pq::Compression::type codec{};
  std::shared_ptr<arrow::Buffer> buffer;
};

// Reads the headers of one column chunk. Not thread-safe.
class PageFinder {
 public:
  PageFinder(const StoredFile& file, const pq::ColumnChunkMetaData& chunk);

  // Whether the pages so far hold all the chunk's values.
  [[nodiscard]] bool is_done() const { return values_found_ >= values_; }
  [[nodiscard]] int64_t values_found() const { return values_found_; }

  // The next dictionary or data page, not yet loaded.
  Page next();

 private:
  PageHeader read_header();

  const StoredFile& file_;
  pq::Compression::type codec_;
  bool is_always_compressed_;
  int64_t values_;
  int64_t values_found_ = 0;
  uint64_t position_ = 0;
  uint64_t end_ = 0;
};

// Reads, verifies and decompresses pages. Not thread-safe.
class PageLoader {
 public:
  void load(Page& page);

 private:
  void decompress(pq::Compression::type codec, std::string_view from, std::span<char> to);

  Bytes stored_;
  std::map<pq::Compression::type, std::unique_ptr<arrow::util::Codec>> codecs_;
};

// The pages of one column chunk, of which some may be loaded before they are wanted. Thread-safe.
class PageQueue {
 public:
  PageQueue(const StoredFile& file, const pq::ColumnChunkMetaData& chunk) : finder_(file, chunk) {}

  // Adds the next page. The caller may load it, before any thread can want it.
  Page& extend();

  [[nodiscard]] bool is_at_dictionary();
  // Removes the first page, and loads it if that is still to do.
  Page take();

 private:
  Page& front();

  std::mutex mutex_;
  PageFinder finder_;
  std::deque<Page> pages_;
};

}  // namespace riffle::parquet
