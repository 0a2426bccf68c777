#include "formats/parquet/module/text_check.h"

#include <optional>
#include <string_view>

#include "formats/parquet/module/record.h"
#include "table/utf8.h"

namespace riffle::parquet {
namespace {

// Removes some bytes that follow their 32-bit length.
std::optional<std::string_view> take_counted(std::string_view& page) {
  const size_t size = sizeof(uint32_t) + load<uint32_t>(page.data());
  if (size > page.size()) return std::nullopt;
  const std::string_view bytes = page.substr(sizeof(uint32_t), size - sizeof(uint32_t));
  page.remove_prefix(size);
  return bytes;
}

bool has_only_utf8(const Page& page, const pq::ColumnDescriptor& column) {
  const PageHeader& header = page.header;
  std::string_view rest = page.bytes().substr(header.level_bytes());
  const auto skip_levels = [&](int highest, int32_t encoding) {
    return header.type != PageHeader::kData || highest == 0 ||
           (encoding == pq::Encoding::RLE && take_counted(rest));
  };
  if (!skip_levels(column.max_repetition_level(), header.repetition_encoding) ||
      !skip_levels(column.max_definition_level(), header.definition_encoding)) {
    return false;
  }
  // The length of a short text is ASCII too.
  if (is_all_ascii(rest)) return true;
  while (!rest.empty()) {
    const std::optional<std::string_view> text = take_counted(rest);
    if (!text || !is_utf8(*text)) return false;
  }
  return true;
}

}  // namespace

bool is_surely_utf8(const StoredFile& file, const pq::ColumnChunkMetaData& chunk,
                    const pq::ColumnDescriptor& column, PageLoader& loader) {
  for (PageFinder pages(file, chunk); !pages.is_done();) {
    Page page = pages.next();
    if (page.header.has_rows() && page.header.encoding != pq::Encoding::PLAIN) {
      if (is_dictionary_encoding(page.header.encoding)) continue;
      return false;
    }
    loader.load(page);
    if (!has_only_utf8(page, column)) return false;
  }
  return true;
}

}  // namespace riffle::parquet
