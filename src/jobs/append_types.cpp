#include "jobs/append_types.h"

#include <algorithm>

#include "infer/infer.h"
#include "jobs/inputs.h"
#include "jobs/type_checks.h"
#include "table/type_details.h"
#include "util/fail.h"

namespace riffle {

using Variant = TypeDetails::Variant;

// One pass clears nearly all columns, and only the others are checked value by value.
void hold_to_old_types(Table& table, const Table& existing, const OutputOptions& options) {
  if (options.overwrite || std::ranges::none_of(existing.columns(), has_kind_to_keep)) return;
  TypeChecks checks{.place = existing.source(0).input.name(),
                    .advice = "Correct it, or add --overwrite to make the whole column text."};
  OutputColumns added = infer_quietly(table);
  for (size_t i = 0; i < added.schema.size(); ++i) {
    const Column& old = existing.columns()[i];
    if (!has_kind_to_keep(old) || has_same_kind(old, added.schema[i])) continue;
    take_type(table, added, i, old);
    checks.columns.push_back({table.output()[i], added.schema[i], spellings_in(added, i)});
  }
  add_type_checks(table, checks);
}

void keep_old_types(Schema& schema, const Table& existing, const OutputOptions& options) {
  const std::string& path = existing.source(0).input.name();
  for (size_t i = 0; i < schema.size(); ++i) {
    Column& column = schema[i];
    const Column& old = existing.columns()[i];
    const bool was_void = old.details.variant == Variant::null;
    // Text is tried as a time, as bytes or as a nested value when it is written.
    if (column.type == Type::string && is_string(old.type) && !was_void && !options.overwrite) {
      copy_type(column, old);
    }
    const bool is_same = old.type == Type::unknown || has_same_type(column, old);
    // A narrow float would round the new values, and a column of nulls has no room for any.
    if (is_same && old.type != Type::floating && !was_void) column.details = old.details;
    if (column.zoned) column.details.time_zone = old.details.time_zone;
    if (is_same && column.details == old.details) continue;
    const std::string change = fmt::format("column {} of {} from {} to {}", shown(old.name), path,
                                           full_type_name(old), full_type_name(column));
    if (column.type == Type::string && !was_void && !options.overwrite) {
      fail_at({path, 0, old.name},
              "the new values would change {}. Write to another file, or add --overwrite.", change);
    }
    existing.context.note(fmt::format("widened {}, to hold the new values.", change));
  }
}

void keep_text_columns(Table& table, const std::string& example, const Format& format) {
  const InputOptions options{.format = format.traits.name, .head_only = true};
  const Inputs inputs = inspect_inputs({&example, 1}, options, table.context);
  const Schema& old = inputs.sources.front()->schema;
  const auto matches = ColumnFinder(old).match(table.output_schema());
  for (size_t i = 0; i < matches.size(); ++i) {
    Column& column = table.column(table.output()[i]);
    if (column.type == Type::unknown && matches[i] && old[*matches[i]].type == Type::string)
      column.type = Type::string;
  }
}

}  // namespace riffle
