#include "formats/parquet/module/annotate.h"

#include <arrow/buffer.h>
#include <arrow/ipc/writer.h>
#include <arrow/type.h>
#include <arrow/util/base64.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/schema.h>

#include <algorithm>

#include "formats/parquet/module/annotations.h"
#include "formats/parquet/module/nested_writer.h"
#include "table/names.h"
#include "table/type_details.h"

namespace riffle::parquet {
namespace {

// Null if Parquet's own type surely says it all.
std::shared_ptr<arrow::DataType> arrow_type(const Column& column) {
  const TypeDetails& details = column.details;
  const auto unit = [](int scale) { return static_cast<arrow::TimeUnit::type>(scale / 3); };
  if (has_fields(column)) return nested_arrow_type(column);
  if (column.type == Type::duration) return arrow::duration(unit(stored_scale(column)));
  if (column.type == Type::timestamp && column.zoned && !details.time_zone.empty()) {
    return arrow::timestamp(unit(stored_scale(column)), details.time_zone);
  }
  if (!is_category(column)) return nullptr;
  return arrow::dictionary(arrow::int32(), arrow::utf8(),
                           details.variant == TypeDetails::Variant::ordered_category);
}

// For each column, the model's field that it still is.
std::vector<std::optional<size_t>> unchanged_fields(const Schema& columns,
                                                    const pq::SchemaDescriptor& stored,
                                                    const Schema& model) {
  std::vector<std::optional<size_t>> fields = ColumnFinder(model).match(columns);
  for (size_t i = 0; i < fields.size(); ++i) {
    if (!fields[i]) continue;
    const Column& old = model[*fields[i]];
    const bool is_same = old.name == stored.group_node()->field(static_cast<int>(i))->name() &&
                         has_same_type(old, columns[i]) && old.details == columns[i].details;
    if (!is_same) fields[i].reset();
  }
  return fields;
}

// Arrow takes the other notes from its own copy of them.
std::string arrow_schema(const Schema& columns, const pq::SchemaDescriptor& stored,
                         const arrow::FieldVector& kept, const pq::KeyValueMetadata& notes) {
  std::shared_ptr<arrow::Schema> plain;
  PARQUET_THROW_NOT_OK(pq::arrow::FromParquetSchema(&stored, &plain));
  arrow::FieldVector fields = plain->fields();
  for (size_t i = 0; i < fields.size(); ++i) {
    if (kept[i]) fields[i] = kept[i]->WithNullable(true);
    if (kept[i] && has_fields(columns[i])) continue;
    if (const auto type = arrow_type(columns[i])) fields[i] = fields[i]->WithType(type);
  }
  PARQUET_ASSIGN_OR_THROW(const auto bytes,
                          arrow::ipc::SerializeSchema(arrow::Schema(fields, notes.Copy())));
  return arrow::util::base64_encode(std::string_view(*bytes));
}

}  // namespace

std::shared_ptr<const pq::KeyValueMetadata> annotate(const Schema& columns,
                                                     const pq::SchemaDescriptor& stored,
                                                     const ParquetSource* model) {
  const auto notes = std::make_shared<pq::KeyValueMetadata>();
  arrow::FieldVector kept(columns.size());
  if (model != nullptr) {
    const Annotations old(model->open_file().metadata());
    const auto fields = unchanged_fields(columns, stored, model->schema);
    std::vector<std::string> names;
    bool is_whole = columns.size() == model->schema.size();
    for (size_t i = 0; i < columns.size(); ++i) {
      is_whole &= fields[i] == i;
      if (!fields[i]) continue;
      kept[i] = old.arrow_field(static_cast<int>(*fields[i]));
      names.push_back(columns[i].name);
    }
    if (old.pandas) {
      notes->Append(kPandasKey, old.pandas->for_columns(names, names.size() < columns.size()));
    }
    // Spark reads by its own schema, where there is one, and not by the file's.
    if (is_whole && !old.spark_schema.empty()) notes->Append(kSparkSchemaKey, old.spark_schema);
    if (!old.spark_version.empty()) notes->Append(kSparkVersionKey, old.spark_version);
  }
  const auto is_set = [](const auto& pointer) { return pointer != nullptr; };
  if (std::ranges::any_of(kept, is_set) || std::ranges::any_of(columns, is_set, arrow_type)) {
    notes->Append(kArrowKey, arrow_schema(columns, stored, kept, *notes));
  }
  return notes->size() > 0 ? notes : nullptr;
}

}  // namespace riffle::parquet
