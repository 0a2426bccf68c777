#include "formats/parquet/module/writer.h"

#include <arrow/memory_pool.h>
#include <parquet/file_writer.h>

#include <algorithm>
#include <deque>
#include <ranges>

#include "formats/parquet/module/annotate.h"
#include "formats/parquet/module/arrow_io.h"
#include "formats/parquet/module/chunk.h"
#include "formats/parquet/module/chunk_copier.h"
#include "formats/parquet/module/chunk_entry.h"
#include "util/parallel.h"

namespace riffle::parquet {
namespace {

// A row group ends with the record that reaches either limit, however the records arrive.
constexpr size_t kGroupRows = size_t{1} << 17;
size_t group_bytes(size_t columns) {
  // The footer describes every column of every group, so a wide table needs larger groups.
  return std::clamp(columns << 14, size_t{16} << 20, size_t{128} << 20);
}

constexpr size_t kTinyFile = size_t{1} << 20;
constexpr size_t kMostThreadsForGroup = 4;
constexpr uint64_t kMostMemory = uint64_t{384} << 20;  // for the groups that are being encoded

// The thread whose records complete a row group encodes it, while the others fill the next.
class ParquetWriter final : public Writer {
 public:
  ParquetWriter(const FileDesign& design, Pool<Workspace>& workspaces, Sink& sink,
                const Budget& budget)
      : design_(design),
        threads_(std::min(budget.threads, kMostThreadsForGroup)),
        group_bytes_(group_bytes(design.layout.slots.size())),
        stream_(std::make_shared<SinkStream>(sink)),
        metadata_(pq::FileMetaDataBuilder::Make(&design.schema, design.properties)),
        workspace_(workspaces.lease()),
        filling_(workspace_->filling) {
    if (!workspace_->groups) {
      workspace_->groups.emplace(std::min(budget.memory, kMostMemory) / (2 * group_bytes_));
    }
    filling_.clear();
    stream_->put("PAR1");
  }

  void write(RecordSpan records, Turn& turn) override {
    Pool<RowGroup>::Lease group;
    turn.in_order(filling_gate_, [&] {
      while (fill(records)) {
        // Few writes complete two groups, so the first is simply seen through here.
        if (group) write_alone(std::move(group));
        group = take_group();
      }
    });
    if (!group) return;
    encode(*group, 1);
    turn.in_order(writing_gate_, [&] { put(*group); });
  }

  uint64_t copy_columns(const Source& source, std::span<const size_t> fields) override {
    if (!filling_.empty()) write_alone(take_group());
    return copy_chunks(static_cast<const ParquetSource&>(source), fields, *stream_, *metadata_);
  }

  void finish() override {
    if (!filling_.empty()) write_alone(take_group());
    pq::WriteFileMetaData(*metadata_->Finish(design_.annotations), stream_.get());
    stream_->finish();
  }

 private:
  // Moves records to the group that is being filled, and returns whether that is full.
  bool fill(RecordSpan& records) {
    const auto is_full_with = [&](size_t count) {
      return filling_.size() + count >= kGroupRows ||
             filling_.view().size() + records.subspan(0, count).view().size() >= group_bytes_;
    };
    const auto counts = std::views::iota(size_t{0}, records.size());
    const auto count = static_cast<size_t>(
        std::ranges::partition_point(counts, std::not_fn(is_full_with)) - counts.begin());
    const bool is_full = is_full_with(count);
    // Once the file is not a tiny one, it is cheaper to grow once than step by step.
    if (filling_.view().size() > kTinyFile) filling_.bytes().reserve(group_bytes_ + kTinyFile);
    records.subspan(0, count).append_to(filling_);
    records = records.subspan(count, records.size() - count);
    return is_full;
  }

  Pool<RowGroup>::Lease take_group() {
    Pool<RowGroup>::Lease group = workspace_->groups->lease();
    std::swap(group->records, filling_);
    filling_.clear();
    return group;
  }

  // Only where no later turn can have taken a group. Other threads are idle, so they help.
  void write_alone(Pool<RowGroup>::Lease group) {
    encode(*group, group->records.view().size() > kTinyFile ? threads_ : 1);
    workspace_->groups->wait_for_others();
    put(*group);
  }

  void encode(RowGroup& group, size_t threads) const {
    while (group.encoders.size() < threads) group.encoders.emplace_back(design_.codec);
    const std::span<const Slot> slots = design_.layout.slots;
    group.chunks.resize(slots.size());
    group.nested.resize(slots.size());
    // Threads share the work more evenly in narrow bands.
    const size_t band = threads == 1 ? ChunkEncoder::kMostColumns
                                     : std::clamp<size_t>(slots.size() / (4 * threads), 1,
                                                          ChunkEncoder::kMostColumns);
    parallel_for(threads, (slots.size() + band - 1) / band, [&](size_t number, Turn& turn) {
      const size_t first = number * band;
      const std::span<const Slot> own = slots.subspan(first, std::min(band, slots.size() - first));
      group.encoders[turn.worker()].encode(group.records, own,
                                           std::span(group.chunks).subspan(first));
      for (const Slot& slot : own) {
        const auto nested = design_.nested.find(slot.column);
        if (nested == design_.nested.end()) continue;
        group.nested[slot.column] = nested->second.encode(group.records, slot, design_.properties);
      }
    });
  }

  void put(const RowGroup& group) {
    pq::RowGroupMetaDataBuilder* entry = metadata_->AppendRowGroup();
    entry->set_num_rows(static_cast<int64_t>(group.records.size()));
    int64_t written = 0;
    for (size_t i = 0; i < group.chunks.size(); ++i) {
      written += group.nested[i].file ? copy_chunks(group.nested[i], *stream_, *entry)
                                      : put(group.chunks[i], group.records.size(), *entry);
    }
    entry->Finish(written);
  }

  // Returns its size uncompressed.
  int64_t put(const Chunk& chunk, size_t rows, pq::RowGroupMetaDataBuilder& group) {
    const auto& [dictionary, data, statistics] = chunk;
    ChunkEntry entry{.codec = design_.codec,
                     .values = static_cast<int64_t>(rows),
                     .size = std::ssize(dictionary.bytes) + std::ssize(data.bytes),
                     .uncompressed_size = dictionary.uncompressed_size + data.uncompressed_size,
                     .before_data = std::ssize(dictionary.bytes),
                     .statistics = statistics};
    const bool has_dictionary = dictionary.count > 0;
    if (has_dictionary) entry.dictionary_pages[pq::Encoding::PLAIN] = dictionary.count;
    entry.data_pages[has_dictionary ? pq::Encoding::RLE_DICTIONARY : pq::Encoding::PLAIN] =
        data.count;
    entry.add_to(group, *stream_->Tell());
    stream_->put(dictionary.bytes.view());
    stream_->put(data.bytes.view());
    return entry.uncompressed_size;
  }

  const FileDesign& design_;
  size_t threads_;
  size_t group_bytes_;
  std::shared_ptr<SinkStream> stream_;
  std::unique_ptr<pq::FileMetaDataBuilder> metadata_;
  Pool<Workspace>::Lease workspace_;
  Records& filling_;
  Gate filling_gate_;
  Gate writing_gate_;
};

}  // namespace

FileDesign::FileDesign(const Schema& columns, const pq::SchemaDescriptor& stored,
                       pq::Compression::type codec, const ParquetSource* model)
    : schema(stored),
      layout(columns, schema),
      codec(codec),
      properties(pq::WriterProperties::Builder()
                     .compression(codec)
                     ->compression_level(codec_options(codec).compression_level)
                     ->enable_page_checksum()
                     ->disable_write_page_index()
                     ->memory_pool(arrow::system_memory_pool())
                     ->build()),
      annotations(annotate(columns, schema, model)) {
  for (size_t i = 0; i < columns.size(); ++i) {
    if (!has_fields(columns[i])) continue;
    nested.try_emplace(i, schema.group_node()->field(static_cast<int>(i))->name(), columns[i]);
  }
}

std::unique_ptr<Writer> make_writer(const FileDesign& design, Pool<Workspace>& workspaces,
                                    Sink& sink, const Budget& budget) {
  return std::make_unique<ParquetWriter>(design, workspaces, sink, budget);
}

}  // namespace riffle::parquet
