#include "jobs/lake.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "infer/infer.h"
#include "io/expand.h"
#include "io/partition.h"
#include "io/path.h"
#include "jobs/inputs.h"
#include "jobs/type_checks.h"
#include "table/type_details.h"
#include "table/values.h"
#include "util/fail.h"

namespace riffle {
namespace {

// The folder above all the partitions that lead to the first placeholder's, with its slash.
std::string_view root_of(std::string_view path) {
  std::string_view root = folder_of(path.substr(0, path.find("={")));
  while (!root.empty() && is_partition(file_name(root.substr(0, root.size() - 1)))) {
    root = folder_of(root.substr(0, root.size() - 1));
  }
  return root;
}

// All the lake's files, whoever wrote them and whatever they are called.
std::vector<std::string> find_pieces(const NameTemplate& names, const Format& format, Env& env) {
  const std::string own = names.as_glob();
  std::string pattern(folder_of(std::string_view(own).substr(0, own.find("=?*/"))));
  pattern = root_of(pattern + "={");
  for (std::string_view rest = folder_of(own).substr(pattern.size()); !rest.empty();) {
    const std::string_view folder = rest.substr(0, rest.find('/'));
    pattern += is_partition(folder) ? fmt::format("{}=*/", folder.substr(0, folder.find('=')))
                                    : fmt::format("{}/", folder);
    rest.remove_prefix(folder.size() + 1);
  }
  const std::string& usual = format.traits.extensions.front();
  const bool is_usual = own.ends_with(usual);
  return glob(pattern + (is_usual ? "[!_]*" + usual : std::string(file_name(own))), env);
}

Schema schema_of(const std::string& piece, const Format& format, Context& context) {
  const InputOptions options{.format = format.traits.name};
  return inspect_inputs({&piece, 1}, options, context).sources.front()->schema;
}

// The output columns that the pieces hold. A partition's column is left to its folder, unless the
// `old` pieces have it too.
std::vector<size_t> stored_columns(const Table& table, const NameTemplate& names,
                                   std::span<const size_t> by, const Schema& old) {
  const ColumnFinder finder(table.output_schema());
  std::vector<size_t> order(table.output().size());
  std::iota(order.begin(), order.end(), size_t{0});
  for (const auto& [key, column, depth] : names.partitions()) {
    const std::optional<size_t> place = finder.find_by_name(key);
    if (!place) continue;
    if (table.output()[*place] != by[column]) {
      fail_usage("the folders {}=... would hide the column {}. Give them another name.",
                 printable(key), shown(key));
    }
    if (!ColumnFinder(old).find_by_name(key)) std::erase(order, *place);
  }
  if (order.empty()) {
    fail_usage("every column is in a folder's name, and a piece needs one more to hold.");
  }
  return order;
}

// Puts `order` in that of the `old` columns.
void align(std::vector<size_t>& order, const Table& table, const Schema& old,
           const std::string& piece) {
  const Schema output = table.output_schema();
  Schema added;
  for (const size_t place : order) added.push_back(output[place]);
  std::vector<size_t> aligned;
  for (const std::optional<size_t> match : ColumnFinder(added).match(old)) {
    if (match) aligned.push_back(order[*match]);
  }
  if (aligned.size() != old.size() || aligned.size() != added.size()) {
    fail_at(
        {piece},
        "a lake has one schema, and the columns of {} are not those of the new records: {}. Use "
        "--select to make them agree, or split into a new folder.",
        piece, describe_difference(old, added));
  }
  order = std::move(aligned);
}

OutputColumns first_columns(Table& table, const Format& format) {
  OutputColumns inferred = infer_columns(table, nullptr, table.context, format.traits);
  Schema& schema = inferred.schema;
  for (size_t i = 0; i < schema.size(); ++i) {
    Column& column = schema[i];
    if (!is_settled(table.columns()[table.output()[i]])) leave_room(column);
    if (column.type == Type::decimal && column.details.variant == TypeDetails::Variant::plain) {
      column.details.variant = TypeDetails::Variant::byte_decimal;
    }
  }
  return inferred;
}

// Whether every value of the one type is surely a value of the other.
bool holds(const Column& old, const Column& added) {
  if (!has_same_kind(old, added)) return false;
  if (old.type == Type::floating)
    return added.type == old.type && added.details.size == old.details.size;
  if (old.type == Type::decimal && added.type != Type::floating) {
    const int whole = added.type == Type::decimal ? added.precision - added.scale
                      : added.type == Type::int32 ? 10
                                                  : 19;
    return added.scale <= old.scale && whole <= old.precision - old.scale;
  }
  return added.type <= old.type && added.scale <= old.scale;
}

// Returns the doubtful columns.
std::vector<size_t> take_types(Table& table, const Schema& old) {
  OutputColumns inferred = infer_quietly(table);
  std::vector<size_t> doubtful;
  for (size_t i = 0; i < inferred.schema.size(); ++i) {
    const Column& column = inferred.schema[i];
    if (has_kind_to_keep(old[i]) && !holds(old[i], column)) doubtful.push_back(i);
    take_type(table, inferred, i, old[i]);
  }
  table.inferred.output = std::move(inferred);
  return doubtful;
}

void add_checks(Table& table, const LakeFit& fit) {
  TypeChecks checks{.place = "the lake", .advice = fit.advice, .is_exact = true};
  for (const size_t i : fit.doubtful) {
    const OutputColumns& output = table.inferred.output.value();
    checks.columns.push_back({table.output()[i], output.schema[i], spellings_in(output, i)});
  }
  add_type_checks(table, checks);
}

}  // namespace

LakeFit fit_to_lake(Table& table, const std::string& path, const NameTemplate& names,
                    std::span<const size_t> by, const Format& format) {
  Context& context = table.context;
  const std::vector<std::string> pieces = find_pieces(names, format, context.env());
  const Schema old = pieces.empty() ? Schema() : schema_of(pieces.back(), format, context);
  LakeFit fit{.order = stored_columns(table, names, by, old)};
  if (pieces.empty()) {
    table.reorder_output(fit.order);
    table.inferred.output = first_columns(table, format);
    return fit;
  }
  std::vector<std::string> keys;
  for (const auto& partition : names.partitions()) keys.push_back(partition.key);
  const std::string_view root = root_of(path);
  const std::string command =
      fmt::format("riffle split {} --by {} --type 'COLUMN:TYPE' -o 'NEW/{}'",
                  root.empty() ? "." : root, fmt::join(keys, ","), path.substr(root.size()));
  fit.advice = fmt::format("Correct it, or rewrite the lake with a wider type ({}).", command);
  if (!std::ranges::equal(schema_of(pieces.front(), format, context), old, has_same_type)) {
    context.note(fmt::format(
        "{} and {} differ in their types, so other programs may misread this lake. To give it one "
        "schema, rewrite it ({}).",
        pieces.front(), pieces.back(), command));
  }
  align(fit.order, table, old, pieces.back());
  table.reorder_output(fit.order);
  fit.doubtful = take_types(table, old);
  add_checks(table, fit);
  return fit;
}

void repeat_fit(Table& table, const LakeFit& fit) {
  table.reorder_output(fit.order);
  add_checks(table, fit);
}

void leave_room(Column& column) {
  constexpr int kUsualDigits = 18;
  constexpr int kMostDigits = 38;
  constexpr int kLeastRoom = 3;
  for (Column& field : column.fields) leave_room(field);
  if (column.type == Type::int32) column.type = Type::int64;
  if (column.type != Type::decimal) return;
  column.precision = column.precision + kLeastRoom <= kUsualDigits ? kUsualDigits : kMostDigits;
}

}  // namespace riffle
