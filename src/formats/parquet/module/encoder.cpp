#include "formats/parquet/module/encoder.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "formats/parquet/module/column_encoder.h"
#include "formats/parquet/module/copy_check.h"
#include "formats/parquet/module/source.h"
#include "formats/parquet/module/writer.h"
#include "table/names.h"
#include "table/utf8.h"
#include "util/fail.h"

namespace riffle::parquet {
namespace {

pq::Compression::type codec_named(const std::string& name) {
  using Codec = std::pair<std::string_view, pq::Compression::type>;
  static constexpr std::array<Codec, 7> kCodecs = {
      {{"snappy", pq::Compression::SNAPPY},
       {"zstd", pq::Compression::ZSTD},
       {"gzip", pq::Compression::GZIP},
       {"lz4", pq::Compression::LZ4},
       {"brotli", pq::Compression::BROTLI},
       {"none", pq::Compression::UNCOMPRESSED},
       {"uncompressed", pq::Compression::UNCOMPRESSED}}};
  std::vector<std::string> names;
  for (const auto& [known, codec] : kCodecs) {
    if (name.empty() || is_word(name, known)) return codec;
    names.emplace_back(known);
  }
  fail_usage("--compression takes {}, not {}.{}", shown_list(names), shown(name),
             suggestion(name, names));
}

pq::SchemaDescriptor file_schema(const WriteRequest& request, Context& context) {
  require_utf8_names(request.schema);
  pq::schema::NodeVector nodes;
  for (const std::string& name : distinct_names(request.schema, context)) {
    nodes.push_back(node_for(name, request.schema[nodes.size()]));
  }
  pq::SchemaDescriptor descriptor;
  descriptor.Init(pq::schema::GroupNode::Make("schema", pq::Repetition::REQUIRED, nodes));
  return descriptor;
}

// The only values that a column of ordered categories may hold.
struct Ranks {
  size_t column;
  std::unordered_set<std::string_view> categories;
};

class ParquetEncoder final : public Encoder {
 public:
  ParquetEncoder(const WriteRequest& request, Context& context)
      : schema_(request.schema),
        design_(
            schema_, file_schema(request, context), codec_named(request.options.compression),
            dynamic_cast<const ParquetSource*>(request.appending ? request.like : request.first)),
        nulls_(request.input.nulls),
        context_(context),
        takes_any_codec_(request.options.compression.empty()) {
    for (const Slot& slot : design_.layout.slots) {
      has_binary_ |= slot.storage.form == Storage::Form::binary;
      const TypeDetails& details = schema_[slot.column].details;
      if (slot.categories && details.variant == TypeDetails::Variant::ordered_category) {
        ranks_.push_back({slot.column, {details.categories.begin(), details.categories.end()}});
      }
      if (slot.storage.width == 0) continue;
      fixed_.emplace_back(schema_[slot.column], slot, nulls_);
    }
  }

  void encode(Batch& batch, Records& out) const override {
    check_unicode(batch);
    check_ranks(batch);
    for (const auto& entry : design_.nested) {
      check_nested(batch, entry.first, schema_[entry.first], nulls_);
    }
    const std::vector<char*> records = lay_out(design_.layout, batch, nulls_, out);
    for (const ColumnEncoder& column : fixed_) column.encode(batch, records);
  }

  [[nodiscard]] bool takes_vectors() const override { return true; }

  [[nodiscard]] bool copies_columns_of(const Source& source,
                                       std::span<const size_t> fields) const override {
    const auto* file = dynamic_cast<const ParquetSource*>(&source);
    return file != nullptr && nulls_.empty() && ranks_.empty() &&
           can_copy_chunks(*file, fields, schema_, design_, takes_any_codec_);
  }

  [[nodiscard]] std::unique_ptr<Writer> open(Sink& sink) const override {
    return make_writer(design_, workspaces_, sink, context_.budget());
  }

 private:
  void check_unicode(Batch& batch) const {
    if (!has_binary_) return reject_invalid_utf8(batch, schema_);
    for (const Slot& slot : design_.layout.varying) {
      if (slot.storage.form == Storage::Form::binary) continue;
      for (size_t row = 0; row < batch.size(); ++row) {
        const std::string_view text = batch.cell(row, slot.column).text;
        if (is_utf8(text)) continue;
        batch.reject(row, schema_[slot.column].name, describe_invalid_utf8(text));
      }
    }
  }

  void check_ranks(Batch& batch) const {
    for (const auto& [column, categories] : ranks_) {
      for (size_t row = 0; row < batch.size(); ++row) {
        const Cell cell = batch.cell(row, column);
        if (categories.contains(cell.text) || is_null(cell, nulls_)) continue;
        batch.reject(
            row, schema_[column].name,
            fmt::format("{} is none of the column's ordered categories, so it has no "
                        "rank. Correct it, or write the old and new records to a new file.",
                        shown(cell.text)));
      }
    }
  }

  Schema schema_;
  FileDesign design_;
  std::span<const std::string> nulls_;
  const Context& context_;
  bool takes_any_codec_;
  std::vector<ColumnEncoder> fixed_;
  std::vector<Ranks> ranks_;
  bool has_binary_ = false;
  mutable Pool<Workspace> workspaces_{SIZE_MAX};  // one for each file that is open
};

}  // namespace

std::unique_ptr<Encoder> make_encoder(const WriteRequest& request, Context& context) {
  return std::make_unique<ParquetEncoder>(request, context);
}

}  // namespace riffle::parquet
