#include "formats/parquet/module/page_packer.h"

#include <parquet/exception.h>

#include "formats/parquet/snappy.h"

namespace riffle::parquet {
namespace {

bool is_much_smaller(std::string_view stored, std::string_view bytes) {
  return stored.size() <= bytes.size() - bytes.size() / 10;
}

}  // namespace

void PackedPages::clear() {
  bytes.clear();
  count = 0;
  uncompressed_size = 0;
  has_shrunk = false;
}

// Arrow's own levels for these two are many times slower for a few percent.
pq::CodecOptions codec_options(pq::Compression::type codec) {
  if (codec == pq::Compression::GZIP) return pq::CodecOptions(6);
  if (codec == pq::Compression::BROTLI) return pq::CodecOptions(4);
  return pq::CodecOptions();
}

PagePacker::PagePacker(pq::Compression::type codec)
    : codec_(pq::GetCodec(codec, codec_options(codec))) {}

void PagePacker::append(PageHeader header, std::string_view page, PackedPages& out) {
  const std::string_view stored = codec_ ? pack(page, out.has_shrunk) : page;
  header.uncompressed_size = static_cast<int32_t>(page.size());
  header.stored_size = static_cast<int32_t>(stored.size());
  header.checksum = page_checksum(stored);
  const size_t start = out.bytes.size();
  append_page_header(header, out.bytes);
  out.uncompressed_size += static_cast<int64_t>(out.bytes.size() - start + page.size());
  out.bytes.append(stored);
  out.has_shrunk = is_much_smaller(stored, page);
  ++out.count;
}

// Snappy is chosen for its speed, and is slowest to write and to read where it saves least, as in
// random 64-bit numbers. So a page of which a sample hardly shrinks is left as it is.
std::string_view PagePacker::pack(std::string_view page, bool is_promising) {
  constexpr size_t kSample = size_t{16} << 10;
  if (codec_->compression_type() != pq::Compression::SNAPPY || is_promising ||
      page.size() < 4 * kSample) {
    return compress(page);
  }
  const std::string_view sample = page.substr(page.size() / 2, kSample);
  if (is_much_smaller(compress(sample), sample)) return compress(page);
  stored_.clear();
  store_as_snappy(page, stored_);
  return stored_.view();
}

std::string_view PagePacker::compress(std::string_view bytes) {
  const auto* from = reinterpret_cast<const uint8_t*>(bytes.data());
  const int64_t room = codec_->MaxCompressedLen(std::ssize(bytes), from);
  stored_.clear();
  auto* const to = reinterpret_cast<uint8_t*>(stored_.room(static_cast<size_t>(room)));
  PARQUET_ASSIGN_OR_THROW(const int64_t size, codec_->Compress(std::ssize(bytes), from, room, to));
  return {stored_.data(), static_cast<size_t>(size)};
}

}  // namespace riffle::parquet
