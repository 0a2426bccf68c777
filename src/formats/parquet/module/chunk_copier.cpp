#include "formats/parquet/module/chunk_copier.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "formats/parquet/module/bounds.h"
#include "formats/parquet/module/chunk_entry.h"
#include "formats/parquet/module/group_reader.h"
#include "util/parallel.h"

namespace riffle::parquet {
namespace {

// A chunk that is to be copied. Its entry still lacks the counts of its pages.
struct StoredChunk {
  StoredChunk(const pq::ColumnChunkMetaData& chunk, uint64_t file_size)
      : place(chunk, file_size),
        entry{.codec = chunk.compression(),
              .values = chunk.num_values(),
              .size = chunk.total_compressed_size(),
              .uncompressed_size = chunk.total_uncompressed_size()} {
    const uint64_t before_data = static_cast<uint64_t>(chunk.data_page_offset()) - place.start;
    require(before_data <= place.size, "a column lies outside it");
    entry.before_data = static_cast<int64_t>(before_data);
    if (const auto statistics = sound_statistics(chunk)) entry.statistics = statistics->Encode();
  }

  ChunkPlace place;
  ChunkEntry entry;
};

// Counts them, and verifies those that have a checksum.
void walk_pages(const StoredFile& file, const pq::ColumnChunkMetaData& chunk, ChunkEntry& entry,
                Bytes& buffer) {
  PageFinder pages(file, chunk);
  while (!pages.is_done()) {
    const Page page = pages.next();
    const PageHeader& header = page.header;
    ++(header.has_rows() ? entry.data_pages : entry.dictionary_pages)[encoding_of(header.encoding)];
    if (!header.checksum) continue;
    buffer.resize(static_cast<size_t>(header.stored_size));
    file.read(page.offset, buffer);
    page.verify(buffer.view());
  }
  require(pages.values_found() == chunk.num_values(), "a column has too many values");
}

std::vector<StoredChunk> find_chunks(const ParquetSource& source, const StoredFile& file,
                                     const pq::RowGroupMetaData& group,
                                     std::span<const size_t> fields, Bytes& buffer) {
  std::vector<StoredChunk> chunks;
  for (const size_t field : fields) {
    for (const int index : source.fields[field].leaves()) {
      const auto chunk = group.ColumnChunk(index);
      const bool may_repeat = file.metadata().schema()->Column(index)->max_repetition_level() > 0;
      require(may_repeat ? chunk->num_values() >= group.num_rows()
                         : chunk->num_values() == group.num_rows(),
              "its columns differ in length");
      walk_pages(file, *chunk, chunks.emplace_back(*chunk, file.size).entry, buffer);
    }
  }
  return chunks;
}

// Threads read the next pieces while one writes.
void copy_bytes(const StoredFile& file, std::span<ChunkPlace> places, Context& context,
                SinkStream& out) {
  constexpr uint64_t kPiece = uint64_t{256} << 10;
  struct Piece {
    uint64_t start = 0;
    Bytes bytes;
  };
  std::vector<PerWorker<Piece>> pieces(context.budget().threads);
  const Gate gate;
  run_ordered(
      pieces.size(),
      [&](Turn& turn) {
        while (!places.empty() && places.front().size == 0) places = places.subspan(1);
        if (places.empty()) return false;
        ChunkPlace& place = places.front();
        Piece& piece = pieces[turn.worker()];
        piece.bytes.resize(std::min(kPiece, place.size));
        piece.start = std::exchange(place.start, place.start + piece.bytes.size());
        place.size -= piece.bytes.size();
        return true;
      },
      [&](Turn& turn) {
        Piece& piece = pieces[turn.worker()];
        file.read(piece.start, piece.bytes);
        turn.in_order(gate, [&] { out.put(piece.bytes.view()); });
        context.advance(piece.bytes.size());
      });
}

}  // namespace

uint64_t copy_chunks(const ParquetSource& source, std::span<const size_t> fields, SinkStream& out,
                     pq::FileMetaDataBuilder& footer) {
  const StoredFile file = source.open_file();
  const pq::FileMetaData& metadata = file.metadata();
  uint64_t total = 0;
  int64_t position = *out.Tell();
  std::vector<ChunkPlace> places;
  std::vector<PerWorker<Bytes>> buffers(source.context.budget().threads);
  const Gate gate;
  const auto enter_group = [&](size_t number, Turn& turn) {
    source.context.advance(0);  // a chance to be stopped
    const auto group = metadata.RowGroup(static_cast<int>(number));
    const uint64_t rows = count_rows(*group);
    if (rows == 0) return;
    const std::vector<StoredChunk> chunks =
        find_chunks(source, file, *group, fields, buffers[turn.worker()]);
    turn.in_order(gate, [&] {
      pq::RowGroupMetaDataBuilder& entry = *footer.AppendRowGroup();
      entry.set_num_rows(group->num_rows());
      int64_t uncompressed = 0;
      for (const StoredChunk& chunk : chunks) {
        chunk.entry.add_to(entry, position);
        position += static_cast<int64_t>(places.emplace_back(chunk.place).size);
        uncompressed += chunk.entry.uncompressed_size;
      }
      entry.Finish(uncompressed);
      total += rows;
    });
  };
  source.guard([&] {
    parallel_for(buffers.size(), static_cast<size_t>(metadata.num_row_groups()), enter_group);
    require(metadata.num_rows() == 0 || std::cmp_equal(total, metadata.num_rows()),
            "its row groups do not add up to its row count");
    copy_bytes(file, places, source.context, out);
  });
  return total;
}

int64_t copy_chunks(const NestedChunks& chunks, SinkStream& out,
                    pq::RowGroupMetaDataBuilder& group) {
  const std::unique_ptr<pq::RowGroupMetaData> stored = chunks.metadata->RowGroup(0);
  const std::string_view file(*chunks.file);
  for (int i = 0; i < stored->num_columns(); ++i) {
    const std::unique_ptr<pq::ColumnChunkMetaData> metadata = stored->ColumnChunk(i);
    auto [place, entry] = StoredChunk(*metadata, file.size());
    for (const auto& [type, encoding, count] : metadata->encoding_stats()) {
      const bool is_dictionary = type == pq::PageType::DICTIONARY_PAGE;
      (is_dictionary ? entry.dictionary_pages : entry.data_pages)[encoding] = count;
    }
    entry.add_to(group, *out.Tell());
    out.put(file.substr(place.start, place.size));
  }
  return stored->total_byte_size();
}

}  // namespace riffle::parquet
