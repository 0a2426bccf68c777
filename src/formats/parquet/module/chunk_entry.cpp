#include "formats/parquet/module/chunk_entry.h"

#include <parquet/properties.h>

namespace riffle::parquet {

void ChunkEntry::add_to(pq::RowGroupMetaDataBuilder& group, int64_t position) const {
  // An entry takes its codec from its builder's properties, so it gets a builder of its own.
  const pq::ColumnChunkMetaDataBuilder& entry = *group.NextColumnChunk();
  const auto own = pq::ColumnChunkMetaDataBuilder::Make(
      pq::WriterProperties::Builder().compression(codec)->build(), entry.descr(),
      const_cast<void*>(entry.contents()));
  if (statistics.is_set()) {
    pq::EncodedStatistics with_order = statistics;
    with_order.set_is_signed(entry.descr()->sort_order() == pq::SortOrder::SIGNED);
    own->SetStatistics(with_order);
  }
  own->Finish(values, before_data > 0 ? position : 0, -1, position + before_data, size,
              uncompressed_size, !dictionary_pages.empty(), /*dictionary_fallback=*/false,
              dictionary_pages, data_pages);
}

}  // namespace riffle::parquet
