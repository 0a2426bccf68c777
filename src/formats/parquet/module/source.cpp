#include "formats/parquet/module/source.h"

#include <arrow/util/key_value_metadata.h>
#include <algorithm>
#include <array>
#include <unordered_set>

#include "formats/parquet/module/annotations.h"
#include "formats/parquet/module/arrow_io.h"
#include "formats/parquet/module/column_reader.h"
#include "formats/parquet/module/nested_schema.h"
#include "formats/parquet/module/reader.h"
#include "table/utf8.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle::parquet {
namespace {

// Says which of the usual mishaps a file has met, which libparquet does not.
void check_ends(File& file, const std::string& name) {
  constexpr std::string_view kMagic = "PAR1";
  const auto magic_at = [&](uint64_t offset) {
    std::array<char, kMagic.size()> bytes{};
    return std::string(bytes.data(), file.read_at(offset, bytes));
  };
  const uint64_t size = file.status().size;
  const std::string start = magic_at(0);
  if (start == "PARE") fail("{} is encrypted. Decrypt it with the program that wrote it.", name);
  if (!kMagic.starts_with(start)) {
    fail("{} is not a Parquet file. If it is in another format, name that with --from.", name);
  }
  if (size < 3 * kMagic.size() || magic_at(size - kMagic.size()) != kMagic) {
    fail("{} is cut short: it lacks Parquet's footer. Copy or export it again.", name);
  }
}

// A category's values are in order in its dictionaries, which also hold those that no row has.
// Without a rank, the first dictionary will do.
std::vector<std::string> read_categories(const StoredFile& file, const ParquetSource::Field& field,
                                         bool is_ordered) {
  const pq::FileMetaData& metadata = file.metadata();
  std::vector<std::string> categories;
  std::unordered_set<std::string> seen;
  for (int i = 0; i < metadata.num_row_groups() && (is_ordered || i == 0); ++i) {
    const std::unique_ptr<pq::RowGroupMetaData> group = metadata.RowGroup(i);
    if (group->num_rows() == 0) continue;
    PageQueue pages(file, *group->ColumnChunk(field.index));
    const std::unique_ptr<ColumnReader> column =
        ColumnReader::open(pages, *metadata.schema()->Column(field.index), field.storage);
    column->start();
    const Texts& entries = column->dictionary();
    if (!is_ordered && entries.size() > kMostUnorderedCategories) return {};
    for (size_t entry = 0; entry < entries.size(); ++entry) {
      if (seen.emplace(entries[entry]).second) categories.emplace_back(entries[entry]);
    }
  }
  return categories;
}

}  // namespace

std::span<const int> ParquetSource::Field::leaves() const {
  if (nested) return nested->leaves;
  return {&index, index >= 0 ? size_t{1} : 0};
}

ParquetSource::ParquetSource(const Format& format, Input& input, Context& context)
    : Source(format, input), context(context) {
  const StoredFile file = open_file();
  const std::shared_ptr<pq::FileMetaData> metadata = file.reader->metadata();
  const Annotations annotations(*metadata);
  if (const auto& entries = metadata->key_value_metadata()) {
    if (!std::ranges::all_of(entries->keys(), Annotations::has_key))
      input.mark_loss("its metadata");
  }
  const pq::SchemaDescriptor& columns = *metadata->schema();
  const pq::schema::GroupNode& root = *columns.group_node();
  std::optional<NestedSchema> nested;
  for (int i = 0; i < root.field_count(); ++i) {
    const pq::schema::Node& node = *root.field(i);
    if (!is_utf8(node.name())) fail_damaged("a column's name is not UTF-8");
    if (node.is_group() || node.is_repeated()) {
      guard([&] {
        if (!nested) nested.emplace(*file.reader, annotations);
        fields.push_back({-1, Storage::of_nested()});
        schema.push_back(nested->describe(i, fields.back().nested));
      });
      continue;
    }
    const int index = columns.ColumnIndex(node);
    if (std::optional<Storage> storage = Storage::of(*columns.Column(index))) {
      Column column = annotations.describe(i, *columns.Column(index), *storage);
      add_column(std::move(column), {index, *storage}, file);
    } else {
      schema.push_back({.name = node.name(),
                        .type = Type::binary,
                        .obstacle = obstacle_of(*node.logical_type())});
      fields.push_back({-1, {}});
    }
  }
  if (annotations.pandas && annotations.pandas->range()) add_range(*annotations.pandas->range());
}

void ParquetSource::add_column(Column column, const Field& field, const StoredFile& file) {
  using Variant = TypeDetails::Variant;
  if (TypeDetails& details = column.details; is_category(column)) {
    const bool is_ordered = details.variant == Variant::ordered_category;
    details.categories = guard([&] { return read_categories(file, field, is_ordered); });
    if (details.categories.empty()) details.variant = Variant::category;
  }
  schema.push_back(std::move(column));
  fields.push_back(field);
}

void ParquetSource::add_range(const RangeIndex& index) {
  if (index.name.empty()) {
    if (index.start != 0 || index.step != 1) input.mark_loss("the row numbers of its pandas index");
    return;
  }
  range = index;
  schema.push_back({.name = index.name, .type = Type::int64});
  fields.push_back({-1, {Storage::Form::integer, pq::Type::INT64, sizeof(int64_t)}});
}

std::unique_ptr<Reader> ParquetSource::open(const ReadRequest& request) const {
  return make_reader(*this, request);
}

std::string ParquetSource::locate(uint64_t line, std::string_view column) const {
  const std::string place = fmt::format("{}, row {}", input.name(), line);
  return column.empty() ? place : fmt::format("{}, column {}", place, shown(column));
}

StoredFile ParquetSource::open_file(arrow::MemoryPool* pool) const {
  const std::shared_ptr<File> file = input.open_file();
  check_ends(*file, input.name());
  pq::ReaderProperties properties(pool);
  properties.enable_buffered_stream();  // so that a row group of any size is read page by page
  properties.set_page_checksum_verification(true);
  return {file, file->status().size, pool,
          guard([&] { return pq::ParquetFileReader::Open(as_arrow_file(file), properties); })};
}

void ParquetSource::fail_damaged(std::string_view detail) const {
  while (detail.ends_with('.') || detail.ends_with('\n')) detail.remove_suffix(1);
  fail_at({input.name()}, "{} is damaged ({}). Copy or export it again.", input.name(),
          printable(detail));
}

std::unique_ptr<Source> inspect(const Format& format, Input& input, Context& context) {
  return std::make_unique<ParquetSource>(format, input, context);
}

}  // namespace riffle::parquet
