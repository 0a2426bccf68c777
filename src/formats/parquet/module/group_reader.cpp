#include "formats/parquet/module/group_reader.h"

#include <algorithm>

#include "formats/parquet/module/nested_reader.h"

namespace riffle::parquet {

GroupReader::GroupReader(const ParquetSource& source, const StoredFile& file, int group,
                         uint64_t rows_before, const std::vector<bool>& used) {
  constexpr uint64_t kCellBytes = 4;   // what a cell is taken to hold at the least
  constexpr uint64_t kLeafBytes = 12;  // and a value in JSON, with its name
  constexpr uint64_t kReaderBytes = 2048;
  const std::unique_ptr<pq::RowGroupMetaData> metadata = file.metadata().RowGroup(group);
  rows_ = count_rows(*metadata);
  // Returns about how many bytes the chunk is decoded to.
  const auto count_bytes = [&](const pq::ColumnChunkMetaData& chunk, uint64_t least_in_row) {
    stored_bytes_ += static_cast<uint64_t>(chunk.total_compressed_size());
    const uint64_t in_row = std::max<uint64_t>(
        static_cast<uint32_t>(static_cast<uint64_t>(chunk.total_uncompressed_size()) / rows_),
        least_in_row);
    usual_row_ += in_row;
    return in_row * rows_;
  };
  NestedGroup nested_group(*file.reader, group);
  for (const auto& [index, storage, nested] : source.fields) {
    usual_row_ += kCellBytes;
    const bool is_used = used[fields_.size()];
    Field& field = fields_.emplace_back(Field{.start_bytes = kReaderBytes});
    if (is_used && nested) {
      field.reader = nested_group.open(*nested);
      for (const int leaf : nested->leaves) {
        const auto chunk = metadata->ColumnChunk(leaf);
        field.start_bytes +=
            count_bytes(*chunk, static_cast<uint32_t>(chunk->num_values()) * kLeafBytes / rows_);
      }
    }
    if (!is_used || index < 0) continue;
    const auto chunk = metadata->ColumnChunk(index);
    require(chunk->num_values() == metadata->num_rows(), "its columns differ in length");
    field.pages = std::make_unique<PageQueue>(file, *chunk);
    field.reader = ColumnReader::open(*field.pages, *metadata->schema()->Column(index), storage);
    count_bytes(*chunk, storage.width);
  }
  if (const std::optional<RangeIndex>& range = source.range) {
    const Int128 first = range->start + Int128{rows_before} * range->step;
    fields_.back().reader = ColumnReader::counting(static_cast<int64_t>(first), range->step);
  }
}

// The column whose pages reach least far gets the next.
uint64_t GroupReader::prepare(uint64_t bytes, std::vector<Preparation>& work) {
  uint64_t total = rows_prepared_ == 0 ? prepare_starts(work) : 0;
  while (!unfinished_.empty() && (total < bytes || unfinished_.top().first == rows_prepared_)) {
    const Reach reach = unfinished_.top();
    unfinished_.pop();
    total += prepare_page(reach, fields_[reach.second].pages->extend(), work);
  }
  const uint64_t reached = unfinished_.empty() ? rows_ : unfinished_.top().first;
  return reached - std::exchange(rows_prepared_, reached);
}

uint64_t GroupReader::prepare_starts(std::vector<Preparation>& work) {
  uint64_t total = 0;
  for (size_t i = 0; i < fields_.size(); ++i) {
    const Field& field = fields_[i];
    if (!field.reader) continue;
    uint64_t bytes = field.start_bytes;
    if (field.pages) {
      // A dictionary is left for its reader to load, as that also decodes it.
      if (Page& first = field.pages->extend(); first.header.has_rows()) {
        total += prepare_page({0, i}, first, work);
      } else {
        bytes += static_cast<uint64_t>(first.header.uncompressed_size);
        unfinished_.emplace(0, i);
      }
    }
    work.push_back({bytes, [&reader = *field.reader](PageLoader&) { reader.start(); }});
    total += bytes;
  }
  return total;
}

uint64_t GroupReader::prepare_page(Reach reach, Page& page, std::vector<Preparation>& work) {
  if (page.header.has_rows()) reach.first += static_cast<uint64_t>(page.header.values);
  if (reach.first < rows_) unfinished_.push(reach);
  const uint64_t bytes = static_cast<uint64_t>(page.header.uncompressed_size) + sizeof page;
  work.push_back({bytes, [&page](PageLoader& loader) { loader.load(page); }});
  return bytes;
}

void GroupReader::start() {
  for (const Field& field : fields_) {
    if (field.reader) field.reader->start();
  }
}

uint64_t GroupReader::rows_in(uint64_t block_size) {
  constexpr uint64_t kMostBatchText = uint64_t{64} << 20;
  if (longest_row_ == 0) measure_dictionaries();
  return std::max<uint64_t>(std::min(block_size / usual_row_, kMostBatchText / longest_row_), 1);
}

// A dictionary can hide any amount of text in a small column.
void GroupReader::measure_dictionaries() {
  longest_row_ = 1;
  for (const Field& field : fields_) {
    if (!field.reader) continue;
    const Texts& dictionary = field.reader->dictionary();
    usual_row_ += dictionary.bytes.size() / std::max<size_t>(dictionary.size(), 1);
    longest_row_ += dictionary.longest();
  }
}

bool GroupReader::read(size_t field, size_t rows, Vector& out) {
  if (const auto& reader = fields_[field].reader) return reader->read(rows, out);
  out.reset({.kind = Kind::null});
  return false;
}

uint64_t count_rows(const pq::RowGroupMetaData& group) {
  require(group.num_rows() >= 0, "a row count is negative");
  return static_cast<uint64_t>(group.num_rows());
}

}  // namespace riffle::parquet
