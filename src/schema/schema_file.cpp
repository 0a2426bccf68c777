#include "schema/schema_file.h"

#include <algorithm>

#include "infer/column_reader.h"
#include "schema/column_type.h"
#include "schema/value_check.h"
#include "util/fail.h"

namespace riffle {
namespace {

class SchemaStep final : public Step {
 public:
  void add(Table& table, size_t column) {
    checks_.push_back(
        {ColumnReader(table, column),
         {table.columns()[column], table.options.nulls, table.options.first_year.value_or(0)}});
  }
  [[nodiscard]] bool empty() const { return checks_.empty(); }

  void apply(Batch& batch) const override {
    for (const auto& [reader, check] : checks_) {
      const ValueParser& parser = reader.parser(batch);
      for (size_t row = 0; row < batch.size(); ++row) {
        const Cell cell = batch.cell(row, reader.column());
        if (check.holds(cell, parser) || reader.is_empty(cell) || parser.is_missing(cell)) continue;
        if (parser.doubt(cell, reader.name()).empty()) {
          batch.reject(row, reader.name(), check.complaint(cell));
        } else {
          reader.reject(batch, row, "");
        }
      }
    }
  }

 private:
  struct Check {
    ColumnReader reader;
    ValueCheck values;
  };

  std::vector<Check> checks_;
};

// What the input says of a column, apart from its type, stays.
void declare(Column& column, Column declared) {
  declared.is_declared = true;
  declared.name = column.name;
  declared.quoted = column.quoted;
  declared.shown_date_format = column.shown_date_format;
  column = std::move(declared);
}

void declare_types(Table& table) {
  for (const std::string_view item : list_items(table.options.types)) {
    const std::vector<std::string_view> parts = split_list(item, ':');
    if (parts.size() != 2) {
      fail_usage("--type needs a column and its type, as in Day:date, and not {}.", shown(item));
    }
    Column declared;
    try {
      declared = parse_loose_type(parts.back());
    } catch (const Error& error) {
      fail_usage("--type {}: {}", printable(item), error.what());
    }
    declare(table.column(table.use(unquoted_name(parts.front()))), declared);
  }
}

void note_undeclared(const Table& table) {
  std::vector<std::string> undeclared;
  for (const size_t index : table.output()) {
    const Column& column = table.columns()[index];
    if (column.type == Type::unknown && !table.is_added(index)) undeclared.push_back(column.name);
  }
  if (!undeclared.empty()) {
    table.context.note(fmt::format("left {} unchecked, as {} has no type for: {}.",
                                   counted(undeclared.size(), "column"), table.options.schema,
                                   shown_list(undeclared)));
  }
}

}  // namespace

void name_columns(const Schema& schema, std::span<const std::unique_ptr<Source>> sources) {
  for (const std::unique_ptr<Source>& source : sources) {
    const Schema numbered = numbered_columns(source->schema.size());
    const auto is_numbered = [finder = ColumnFinder(numbered)](const Column& column) {
      return finder.find_by_name(column.name).has_value();
    };
    if (names_of(source->schema) != names_of(numbered) ||
        std::ranges::all_of(schema, is_numbered)) {
      continue;
    }
    for (size_t i = 0; i < std::min(schema.size(), numbered.size()); ++i) {
      source->schema[i].name = schema[i].name;
    }
  }
}

void declare_columns(const Schema& schema, Table& table) {
  const InputOptions& options = table.options;
  if (table.columns().empty() || (schema.empty() && options.types.empty())) return;
  const auto matches = ColumnFinder(table.columns()).match(schema);
  for (size_t i = 0; i < schema.size(); ++i) {
    // A schema that was inferred with --select has the new names.
    const bool is_repeat =
        !matches[i] && ColumnFinder(table.columns()).find_by_name(schema[i].name);
    const std::optional<size_t> index =
        matches[i] || is_repeat ? matches[i] : table.reach(schema[i].name);
    if (!index) {
      fail_at({options.schema, 0, schema[i].name},
              "{} declares the column {}, which {} lacks.{} Correct the schema, or the header.",
              options.schema, shown(schema[i].name), table.source(0).input.name(),
              suggestion(schema[i].name, names_of(table.columns())));
    }
    declare(table.column(*index), schema[i]);
  }
  declare_types(table);
  table.strict = !schema.empty();
}

void enforce_declared_types(Table& table) {
  if (table.strict) note_undeclared(table);
  auto step = std::make_unique<SchemaStep>();
  for (size_t i = 0; i < table.columns().size(); ++i) {
    const Column& column = table.columns()[i];
    if (column.is_declared && column.type != Type::string && !table.needs_steps(i))
      step->add(table, i);
  }
  if (!step->empty()) table.steps.add(std::move(step));
}

}  // namespace riffle
