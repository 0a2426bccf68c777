#include "formats/parquet/module/pages.h"

#include <parquet/exception.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "formats/parquet/snappy.h"

namespace riffle::parquet {

void StoredFile::read(uint64_t offset, std::span<char> out) const {
  require(file->read_at(offset, out) == out.size(), "a column ends early");
}

ChunkPlace::ChunkPlace(const pq::ColumnChunkMetaData& chunk, uint64_t file_size)
    : start(static_cast<uint64_t>(chunk.data_page_offset())),
      size(static_cast<uint64_t>(chunk.total_compressed_size())) {
  if (chunk.has_dictionary_page() && chunk.dictionary_page_offset() > 0) {
    start = std::min(start, static_cast<uint64_t>(chunk.dictionary_page_offset()));
  }
  require(size <= file_size && start <= file_size - size, "a column lies outside it");
}

void Page::verify(std::string_view stored) const {
  require(!header.checksum || *header.checksum == page_checksum(stored),
          "a page fails its checksum");
}

PageFinder::PageFinder(const StoredFile& file, const pq::ColumnChunkMetaData& chunk)
    : file_(file),
      codec_(chunk.compression()),
      // Arrow before its version 2 said of every page that it was not.
      is_always_compressed_(file.metadata().writer_version().VersionLt(
          pq::ApplicationVersion::PARQUET_CPP_10353_FIXED_VERSION())),
      values_(chunk.num_values()) {
  require(chunk.crypto_metadata() == nullptr, "a column is encrypted");
  const ChunkPlace place(chunk, file.size);
  position_ = place.start;
  end_ = place.start + place.size;
  // The first parquet-mr left a dictionary's header out of the size.
  constexpr uint64_t kDictionaryHeader = 100;
  if (file.metadata().writer_version().VersionLt(
          pq::ApplicationVersion::PARQUET_816_FIXED_VERSION())) {
    end_ = std::min(end_ + kDictionaryHeader, file.size);
  }
}

Page PageFinder::next() {
  while (true) {
    PageHeader header = read_header();
    header.is_compressed |= is_always_compressed_;
    const auto size = static_cast<uint64_t>(header.stored_size);
    require(size <= end_ - position_, "a page is cut");
    const uint64_t offset = std::exchange(position_, position_ + size);
    if (header.has_rows()) values_found_ += header.values;
    if (header.has_rows() || header.type == PageHeader::kDictionary) {
      return {header, &file_, offset,
              header.is_compressed ? codec_ : pq::Compression::UNCOMPRESSED};
    }
  }
}

// Only its statistics can make a header long.
PageHeader PageFinder::read_header() {
  constexpr uint64_t kUsualHeader = 256;
  constexpr uint64_t kLongestHeader = uint64_t{16} << 20;
  require(position_ < end_, "a column ends early");
  std::string bytes;
  for (uint64_t size = kUsualHeader;; size *= 16) {
    bytes.resize(std::min(size, end_ - position_));
    file_.read(position_, bytes);
    std::string_view rest = bytes;
    if (const std::optional<PageHeader> header = take_page_header(rest)) {
      position_ += bytes.size() - rest.size();
      return *header;
    }
    require(bytes.size() == size && size < kLongestHeader, "a page's header cannot be read");
  }
}

void PageLoader::load(Page& page) {
  PageHeader& header = page.header;
  const bool is_compressed = page.codec != pq::Compression::UNCOMPRESSED;
  if (!is_compressed) header.uncompressed_size = header.stored_size;
  PARQUET_ASSIGN_OR_THROW(
      page.buffer, arrow::AllocateBuffer(int64_t{header.uncompressed_size} + int64_t{kPadding},
                                         page.file->pool));
  const std::span to(page.buffer->mutable_data_as<char>(), page.bytes().size());
  if (!is_compressed) {
    page.file->read(page.offset, to);
    return page.verify(page.bytes());
  }
  stored_.resize(static_cast<size_t>(header.stored_size));
  page.file->read(page.offset, stored_);
  page.verify(stored_.view());
  const size_t levels = stored_.view().copy(to.data(), header.level_bytes());
  // Some writers store nothing at all where there are no values.
  if (levels < to.size()) decompress(page.codec, stored_.view().substr(levels), to.subspan(levels));
}

void PageLoader::decompress(pq::Compression::type codec, std::string_view from,
                            std::span<char> to) {
  constexpr const char* kDamage = "a page cannot be decompressed";
  if (codec == pq::Compression::SNAPPY) return require(inflate_snappy(from, to), kDamage);
  std::unique_ptr<arrow::util::Codec>& decoder = codecs_[codec];
  if (!decoder) decoder = pq::GetCodec(codec);
  PARQUET_ASSIGN_OR_THROW(
      const int64_t size,
      decoder->Decompress(std::ssize(from), reinterpret_cast<const uint8_t*>(from.data()),
                          std::ssize(to), reinterpret_cast<uint8_t*>(to.data())));
  require(size == std::ssize(to), kDamage);
}

Page& PageQueue::extend() {
  const std::scoped_lock lock(mutex_);
  return pages_.emplace_back(finder_.next());
}

bool PageQueue::is_at_dictionary() {
  const std::scoped_lock lock(mutex_);
  return !front().header.has_rows();
}

Page PageQueue::take() {
  std::unique_lock lock(mutex_);
  Page page = std::move(front());
  pages_.pop_front();
  lock.unlock();
  if (!page.is_loaded()) PageLoader().load(page);
  return page;
}

Page& PageQueue::front() {
  if (pages_.empty()) pages_.push_back(finder_.next());
  return pages_.front();
}

}  // namespace riffle::parquet
