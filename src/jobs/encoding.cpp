#include "jobs/encoding.h"

#include <algorithm>

#include "infer/column_reader.h"
#include "infer/infer.h"
#include "infer/text_spellings.h"
#include "jobs/append_types.h"
#include "pipeline/reencoder.h"
#include "pipeline/respeller.h"
#include "util/fail.h"

namespace riffle {
namespace {

bool needs_types(const Format& format, const Table& table) {
  return format.traits.typed && !(format.traits.kinds && table.has_kinds);
}

// The output's columns, with the types that the format needs and how their values are spelled.
OutputColumns type_columns(const Format& format, std::span<const Type> imposed, Table& table,
                           const Table* existing, const OutputOptions& options) {
  OutputColumns output{table.output_schema()};
  if (needs_types(format, table)) {
    std::optional<OutputColumns>& found = table.inferred.output;
    if (!found || existing != nullptr) {
      found = infer_columns(table, existing, table.context, format.traits);
    }
    if (existing != nullptr && format.traits.stores_types)
      keep_old_types(found->schema, *existing, options);
    output = *found;
  } else if (format.traits.typed) {
    output = known_columns(table.output_schema(), table);
  }
  for (size_t i = 0; i < imposed.size(); ++i) {
    if (!is_number(imposed[i]) && !is_date(imposed[i])) continue;
    const ColumnReader reader(table, table.output()[i], key_type_of(imposed[i]));
    set_spellings(output, i, reader.type(), reader.spellings());
  }
  const bool has_types = format.traits.typed || !imposed.empty();
  if (has_types && !format.traits.sheets) note_lost_units(output.schema, table.context);
  return output;
}

// The output columns whose values are written as the text that they are.
std::vector<size_t> text_columns(const Format& format, std::span<const Type> imposed,
                                 const Schema& schema, const OutputOptions& options) {
  const Format::Traits& traits = format.traits;
  std::vector<size_t> columns;
  for (size_t i = 0; i < schema.size(); ++i) {
    bool is_text = traits.named && !traits.verbatim;
    if (!imposed.empty()) {
      is_text = imposed[i] == Type::string;
    } else if (traits.typed) {
      // Where cells keep their kinds, the dates are among the strings.
      is_text = schema[i].type == Type::string ||
                (schema[i].type == Type::unknown && !options.date_format.empty());
    }
    if (is_text) columns.push_back(i);
  }
  return columns;
}

void note_idle_options(const OutputColumns& output, const WriteRequest& request, Context& context) {
  const auto respells = [&](KeyType type) {
    return std::ranges::any_of(output.respellings, [&](const Respelling& respelling) {
      return respelling.type == type && respelling.purpose == Respelling::Purpose::asked;
    });
  };
  const bool has_typed_dates =
      (request.first != nullptr && request.first->format.traits.stores_types) ||
      std::ranges::any_of(output.schema, is_date, &Column::type);
  if (!request.options.date_format.empty() && !has_typed_dates && !respells(KeyType::date)) {
    context.note("--date-format changes nothing, as no column holds dates; --type declares one.");
  }
  if (request.options.decimal_mark && !respells(KeyType::number)) {
    context.note("--out-decimal-mark changes nothing, as no numbers are written as text.");
  }
}

OutputColumns settle_columns(const WriteRequest& request, const Format& format, Table& table,
                             const Table* existing) {
  const OutputOptions& options = request.options;
  const std::vector<Type> imposed = format.imposed_types(request, table.context);
  OutputColumns output = type_columns(format, imposed, table, existing, options);
  std::optional<std::vector<Respelling>>& text = table.inferred.text;
  if (!text || existing != nullptr) {
    const bool has_same_columns =
        existing != nullptr && format.traits.named && !format.traits.sparse;
    const std::vector<size_t> columns = text_columns(format, imposed, output.schema, options);
    text = reconcile_text(table, columns, has_same_columns ? existing : nullptr, options);
    if (request.like != nullptr && existing == nullptr && !format.traits.typed) {
      spell_as_inputs_do(table, columns, *text);
    }
  }
  for (const Respelling& respelling : *text) {
    output.schema[respelling.column].shown_date_format.clear();
    output.respellings.push_back(respelling);
  }
  if (!format.traits.bytes) spell_bytes(output);
  note_idle_options(output, request, table.context);
  return output;
}

std::vector<std::optional<size_t>> find_origins(const Table& table) {
  std::vector<std::optional<size_t>> of_working(table.columns().size());
  if (table.plan.source_count() > 0) {
    const std::span<const size_t> own = table.plan.columns_of(0);
    for (size_t field = 0; field < own.size(); ++field) {
      of_working[own[field]] = field;
      const std::optional<size_t> successor = table.find(table.columns()[own[field]].name);
      if (successor && table.is_added(*successor)) of_working[*successor] = field;
    }
  }
  std::vector<std::optional<size_t>> origins;
  for (const size_t column : table.output()) origins.push_back(of_working[column]);
  return origins;
}

}  // namespace

std::unique_ptr<Encoder> make_encoder(const Target& target, Table& table, const Table* existing,
                                      const OutputOptions& options) {
  Context& context = table.context;
  const Format& format = *target.format;
  if (!options.compression.empty() && !format.traits.codecs) {
    fail_usage(
        "--compression is for Parquet. To compress another file, end its name in .gz or .zst.");
  }
  const std::string& encoding = options.encoding;
  if (!encoding.empty() && !format.traits.text) {
    fail_usage("{} is not a text format, so it has no --out-encoding.", format.traits.name);
  }
  WriteRequest request{.options = options,
                       .input = table.options,
                       .schema = table.output_schema(),
                       .extension = target.extension,
                       .first = table.first_source(),
                       .like = target.like,
                       .appending = existing != nullptr,
                       .last = target.is_piece ? &table.source(table.source_count() - 1) : nullptr,
                       .has_highlights = table.has_highlights,
                       .origins = find_origins(table)};
  const OutputColumns columns = settle_columns(request, format, table, existing);
  request.schema = columns.schema;
  std::unique_ptr<Encoder> encoder = format.encoder(request, context);
  const bool is_encoded = encoding.empty() || encoder->applies_encoding();
  encoder = respelling(std::move(encoder), columns, table.options);
  return is_encoded ? std::move(encoder) : reencode(std::move(encoder), request.schema, encoding);
}

Schema prepare_values(const Format& format, Table& table) {
  const OutputOptions options;
  const WriteRequest request{.options = options, .input = table.options};
  const OutputColumns columns = settle_columns(request, format, table, nullptr);
  add_respelling_step(table, columns);
  return columns.schema;
}

}  // namespace riffle
