#include "formats/parquet/module/copy_check.h"

#include <algorithm>
#include <atomic>
#include <optional>
#include <utility>
#include <vector>

#include "formats/parquet/module/annotations.h"
#include "formats/parquet/module/bounds.h"
#include "formats/parquet/module/recycling_pool.h"
#include "formats/parquet/module/text_check.h"
#include "util/parallel.h"
#include "util/stop_early.h"

namespace riffle::parquet {
namespace {

// One of the file's columns, as against the table's, which may have many.
struct Leaf {
  int index;
  Storage storage;
};

// Smaller groups are better merged, which is what concatenating many small files is for.
bool has_large_groups(const StoredFile& file) {
  constexpr int64_t kManyRows = 32'768;
  constexpr uint64_t kManyBytes = uint64_t{4} << 20;
  const int groups = std::max(file.metadata().num_row_groups(), 1);
  return file.metadata().num_rows() / groups >= kManyRows ||
         file.size / static_cast<uint64_t>(groups) >= kManyBytes;
}

// Whether their levels count the same things.
bool are_nested_alike(const pq::ColumnDescriptor& a, const pq::ColumnDescriptor& b) {
  const pq::schema::Node* first = a.schema_node().get();
  const pq::schema::Node* second = b.schema_node().get();
  for (; first->parent() != nullptr && second->parent() != nullptr;
       first = first->parent(), second = second->parent()) {
    if (first->repetition() != second->repetition()) return false;
  }
  return first->parent() == second->parent();
}

// NOLINTNEXTLINE(misc-no-recursion): a type's depth is bounded
bool have_same_fields(const Column& a, const Column& b) {
  return a.nesting == b.nesting &&
         std::ranges::equal(a.fields, b.fields, [&](const Column& own, const Column& other) {
           return (a.nesting != Nesting::structure || own.name == other.name) &&
                  own.type == other.type && own.scale == other.scale &&
                  own.details.size == other.details.size && have_same_fields(own, other);
         });
}

// The leaf that each of the design's is a copy of; empty if one is not stored as it would be.
std::optional<std::vector<Leaf>> match_leaves(const ParquetSource& source, const StoredFile& file,
                                              std::span<const size_t> fields, const Schema& columns,
                                              const FileDesign& design) {
  const Annotations annotations(file.metadata());
  std::vector<Leaf> leaves;
  for (size_t i = 0; i < fields.size(); ++i) {
    const ParquetSource::Field& field = source.fields[fields[i]];
    if (field.leaves().empty() || field.storage != design.layout.slots[i].storage ||
        !have_same_fields(source.schema[fields[i]], columns[i])) {
      return std::nullopt;
    }
    for (const int index : field.leaves()) {
      const auto place = static_cast<int>(leaves.size());
      if (place == design.schema.num_columns()) return std::nullopt;
      const pq::ColumnDescriptor& from = *file.metadata().schema()->Column(index);
      const pq::ColumnDescriptor& to = *design.schema.Column(place);
      const std::optional<Storage> storage = field.nested ? Storage::of(from) : field.storage;
      if (!storage || !are_nested_alike(from, to)) return std::nullopt;
      if (field.nested && (storage != Storage::of(to) || annotations.is_julian(*storage))) {
        return std::nullopt;
      }
      leaves.push_back({index, *storage});
    }
  }
  if (std::cmp_not_equal(leaves.size(), design.schema.num_columns())) return std::nullopt;
  return leaves;
}

// A date or a time that is out of range makes a bad record, so the footer must show there is none.
bool has_no_misfit(const pq::ColumnChunkMetaData& chunk, const Storage& storage) {
  if (storage.kind() != Kind::date && storage.form != Storage::Form::time) return true;
  const std::shared_ptr<pq::Statistics> statistics = sound_statistics(chunk);
  return find_bounds(chunk, storage) || (statistics && statistics->HasNullCount() &&
                                         statistics->null_count() == chunk.num_values());
}

// So does text that is not UTF-8, which other readers refuse.
bool has_only_valid_text(const StoredFile& file, std::span<const Leaf> leaves, Context& context) {
  std::vector<int> texts;
  for (const auto& [index, storage] : leaves) {
    if (storage.form != Storage::Form::text && storage.form != Storage::Form::json) continue;
    if (storage.physical != pq::Type::BYTE_ARRAY) return false;
    texts.push_back(index);
  }
  const pq::FileMetaData& metadata = file.metadata();
  std::vector<PerWorker<PageLoader>> loaders(context.budget().threads);
  std::atomic<bool> is_valid = true;
  parallel_for(loaders.size(), static_cast<size_t>(metadata.num_row_groups()) * texts.size(),
               [&](size_t i, Turn& turn) {
                 context.advance(0);  // a chance to be stopped
                 const auto group = metadata.RowGroup(static_cast<int>(i / texts.size()));
                 const int index = texts[i % texts.size()];
                 if (is_surely_utf8(file, *group->ColumnChunk(index),
                                    *metadata.schema()->Column(index), loaders[turn.worker()])) {
                   return;
                 }
                 is_valid = false;
                 throw StopEarly();
               });
  return is_valid;
}

}  // namespace

bool can_copy_chunks(const ParquetSource& source, std::span<const size_t> fields,
                     const Schema& columns, const FileDesign& design, bool any_codec) {
  // The files are checked one after another, in the same buffers.
  const std::shared_ptr<RecyclingPool> pool = source.context.once(
      "the pages of files to copy", [] { return std::make_shared<RecyclingPool>(); });
  const StoredFile file = source.open_file(pool.get());
  const pq::FileMetaData& metadata = file.metadata();
  const auto can_copy = [&](const pq::RowGroupMetaData& group, const Leaf& leaf) {
    const std::unique_ptr<pq::ColumnChunkMetaData> chunk = group.ColumnChunk(leaf.index);
    return (chunk->compression() == design.codec || (any_codec && chunk->can_decompress())) &&
           chunk->file_path().empty() && has_no_misfit(*chunk, leaf.storage);
  };
  return source.guard([&] {
    if (metadata.num_rows() == 0 && metadata.num_row_groups() == 0) return true;
    if (has_faulty_writer(metadata) || metadata.is_encryption_algorithm_set() ||
        !has_large_groups(file)) {
      return false;
    }
    const auto leaves = match_leaves(source, file, fields, columns, design);
    if (!leaves) return false;
    for (int i = 0; i < metadata.num_row_groups(); ++i) {
      const std::unique_ptr<pq::RowGroupMetaData> group = metadata.RowGroup(i);
      const auto is_fit = [&](const Leaf& leaf) { return can_copy(*group, leaf); };
      if (!std::ranges::all_of(*leaves, is_fit)) return false;
    }
    return has_only_valid_text(file, *leaves, source.context);
  });
}

}  // namespace riffle::parquet
