#pragma once

#include <array>
#include <span>
#include <string_view>
#include <variant>

#include "formats/parquet/module/chunk_builder.h"

namespace riffle::parquet {

// Makes pages straight from records, several times faster than libparquet's column writers make
// them from arrays. Not thread-safe.
class ChunkEncoder {
 public:
  // More would crowd each other's pages and dictionaries out of the cache.
  static constexpr size_t kMostColumns = 16;

  explicit ChunkEncoder(pq::Compression::type codec) : packer_(codec) {}

  // Refills a chunk for each of these neighbouring columns that is not nested, in one pass over the
  // records.
  void encode(const Records& records, std::span<const Slot> slots, std::span<Chunk> chunks);

 private:
  using AnyBuilder = std::variant<ChunkBuilder<uint32_t>*, ChunkBuilder<uint64_t>*,
                                  ChunkBuilder<std::string_view>*>;
  // For one column. They keep their memory from group to group.
  struct Builders {
    AnyBuilder choose(pq::Type::type physical);

    ChunkBuilder<uint32_t> narrow;
    ChunkBuilder<uint64_t> wide;
    ChunkBuilder<std::string_view> bytes;
  };

  PagePacker packer_;
  std::array<Builders, kMostColumns> builders_;
};

}  // namespace riffle::parquet
