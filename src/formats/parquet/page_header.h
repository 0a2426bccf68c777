#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "riffle/buffer.h"

namespace riffle::parquet {

// What stands before each page. libparquet keeps this to itself, and so would tie each page to its
// own codec and checksum, which are several times slower than riffle's.
struct PageHeader {
  enum Type : int32_t { kData, kIndex, kDictionary, kDataV2 };

  [[nodiscard]] size_t level_bytes() const {
    return static_cast<size_t>(definition_bytes) + static_cast<size_t>(repetition_bytes);
  }
  [[nodiscard]] bool has_rows() const { return type == kData || type == kDataV2; }

  bool operator==(const PageHeader&) const = default;

  int32_t type = -1;
  int32_t uncompressed_size = -1;
  int32_t stored_size = -1;
  std::optional<uint32_t> checksum;  // of the stored bytes
  int32_t values = -1;               // nulls included
  int32_t encoding = -1;

  // Only kData has these.
  int32_t definition_encoding = -1;
  int32_t repetition_encoding = -1;

  // Only kDataV2 has these. Its levels come first, and are never compressed.
  int32_t definition_bytes = 0;
  int32_t repetition_bytes = 0;
  bool is_compressed = true;
};

// Removes a header from the start of `bytes`. Empty if it is cut, or is not one that a page can
// have. Otherwise no size is negative, and the levels fit in the page.
std::optional<PageHeader> take_page_header(std::string_view& bytes);

// For a page of kData or kDictionary.
void append_page_header(const PageHeader& header, Bytes& out);

uint32_t page_checksum(std::string_view stored);

}  // namespace riffle::parquet
