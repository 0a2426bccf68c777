#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/damage.h"
#include "riffle/env.h"
#include "riffle/format/stream.h"

namespace riffle::zip {

// By a file's first bytes.
inline bool starts_zip(std::string_view start) {
  return start.starts_with("PK\3\4") || start.starts_with("PK\5\6");
}

struct Entry {
  std::string name;
  uint64_t header_offset = 0;
  uint64_t compressed_size = 0;
  uint64_t size = 0;
  uint32_t crc = 0;
  uint16_t method = 0;
  uint16_t flags = 0;
};

// The entries of a zip file. These throw Damage.
class Directory {
 public:
  explicit Directory(File& file);

  // Null if there is none. Case, the kind of slash and a leading slash do not matter.
  [[nodiscard]] const Entry* find(std::string_view name) const;
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  // A document is one file, which happens to be a zip.
  [[nodiscard]] bool is_office_package() const;
  [[nodiscard]] bool is_open_document() const;

 private:
  std::vector<Entry> entries_;
  std::unordered_map<std::string, size_t> numbers_;
};

// An entry's bytes. Their size and checksum are verified when the end is reached.
std::unique_ptr<Stream> open_entry(std::shared_ptr<File> file, const Entry& entry);

}  // namespace riffle::zip
