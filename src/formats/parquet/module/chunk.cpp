#include "formats/parquet/module/chunk.h"

#include <algorithm>
#include <vector>

namespace riffle::parquet {

ChunkEncoder::AnyBuilder ChunkEncoder::Builders::choose(pq::Type::type physical) {
  if (physical == pq::Type::INT64 || physical == pq::Type::DOUBLE) return &wide;
  const bool is_narrow =
      physical == pq::Type::BOOLEAN || physical == pq::Type::INT32 || physical == pq::Type::FLOAT;
  return is_narrow ? AnyBuilder(&narrow) : AnyBuilder(&bytes);
}

void ChunkEncoder::encode(const Records& records, std::span<const Slot> slots,
                          std::span<Chunk> chunks) {
  std::vector<AnyBuilder> columns;
  for (size_t i = 0; i < slots.size(); ++i) {
    if (slots[i].storage.form == Storage::Form::nested) continue;
    std::visit([&](auto* builder) { builder->begin(records, slots[i], packer_, chunks[i]); },
               columns.emplace_back(builders_.at(i).choose(slots[i].storage.physical)));
  }
  for (size_t end = 0; end < records.size();) {
    end = std::min(end + kTileRows, records.size());
    for (const AnyBuilder& column : columns) {
      std::visit([end](auto* builder) { builder->add_up_to(end); }, column);
    }
  }
  for (const AnyBuilder& column : columns) {
    std::visit([](auto* builder) { builder->end(); }, column);
  }
}

}  // namespace riffle::parquet
