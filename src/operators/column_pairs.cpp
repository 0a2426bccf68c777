#include "operators/column_pairs.h"

#include <algorithm>

#include "operators/row_place.h"
#include "table/values.h"
#include "util/fail.h"

namespace riffle {
namespace {

// Whether --select or --drop keeps a column out of the result.
bool is_left_out(const std::string& name, const ShapeOptions& shape) {
  const auto names_it = [&](std::span<const std::string> lists) {
    ColumnFinder named;
    for (const std::string_view item : list_items(lists))
      named.add(unquoted_name(split_list(item, '=').front()));
    return named.find_by_name(name).has_value();
  };
  return names_it(shape.drop) || (!shape.select.empty() && !names_it(shape.select));
}

}  // namespace

ColumnPairs::ColumnPairs(Table& old_table, Table& new_table, std::vector<KeySpec> keys,
                         const ShapeOptions& shape, bool is_interpreted)
    : tables_{&old_table, &new_table} {
  for (const KeySpec& key : keys) {
    for (Table* table : tables_) table->write_path(key.column);
  }
  match_columns(shape);
  if (!keys.empty() && size() > 0) find_keys(std::move(keys));

  std::vector<JointReading> readings;
  for (size_t pair = 0; pair < size(); ++pair) {
    readings.push_back(
        {.parts = {{&old_table, columns_[kOld][pair]}, {&new_table, columns_[kNew][pair]}}});
  }
  values_ = ValueKeys::of(readings);
  spell_alike_ = std::ranges::all_of(values_, &ValueKeys::is_spelled_alike);
  for (const JointReading& reading : readings) spellings_.emplace_back(reading, is_interpreted);
}

void ColumnPairs::match_columns(const ShapeOptions& shape) {
  const std::array<Schema, 2> own = {tables_[kOld]->output_schema(),
                                     tables_[kNew]->output_schema()};
  const bool keeps_all =
      shape.columns == ShapeOptions::Columns::all || own[kOld].empty() || own[kNew].empty();
  for (const Side side : {kOld, kNew}) {
    const Side other = side == kOld ? kNew : kOld;
    const auto matches = ColumnFinder(own[other]).match(own[side]);
    for (size_t i = 0; i < matches.size(); ++i) {
      std::array<std::optional<size_t>, 2> columns;
      columns[side] = tables_[side]->output()[i];
      if (matches[i]) columns[other] = tables_[other]->output()[*matches[i]];
      if (matches[i] ? side == kOld : keeps_all) {
        add_pair(own[side][i], columns);
      } else if (!matches[i] && shape.columns == ShapeOptions::Columns::same) {
        if (!is_left_out(own[side][i].name, shape)) {
          fail_at(
              {tables_[kNew]->source(0).input.name(), 0, own[side][i].name},
              "{} has other columns than {}: {}. Add --common to compare those in both, --union to "
              "compare all, or --rename OLD=NEW.",
              tables_[kNew]->source(0).input.name(), tables_[kOld]->source(0).input.name(),
              describe_difference(own[kNew], own[kOld]));
        }
        add_pair(own[side][i], columns);
        is_compared_.back() = false;
      }
    }
  }
}

void ColumnPairs::add_pair(Column column, std::array<std::optional<size_t>, 2> columns) {
  // Where a record was read is no part of it.
  is_compared_.push_back(!columns[kOld] || !tables_[kOld]->plan.names_source(*columns[kOld]));
  for (const Side side : {kOld, kNew}) {
    Table& table = *tables_[side];
    columns_[side].push_back(columns[side] ? *columns[side]
                                           : table.add_column({.name = column.name}));
    if (columns[side]) merge_type(column, table.columns()[*columns[side]]);
  }
  schema_.push_back(carried_column(std::move(column)));
}

void ColumnPairs::find_keys(std::vector<KeySpec> specs) {
  std::array<std::vector<KeySpec>, 2> own = {specs, std::move(specs)};
  agree_on_types(own[kOld], *tables_[kOld], own[kNew], *tables_[kNew]);
  for (const Side side : {kOld, kNew})
    keys_[side].emplace(own[side], *tables_[side], MatchKeys::Blank::never);
  for (const size_t column : keys_[kOld]->columns()) {
    const auto pair =
        static_cast<size_t>(std::ranges::find(columns_[kOld], column) - columns_[kOld].begin());
    if (pair == size())
      fail_usage("the key {} must be a column of both sides.",
                 shown(tables_[kOld]->columns()[column].name));
    key_pairs_.push_back(pair);
    is_compared_[pair] = false;
  }
}

Keyer ColumnPairs::keyer(Side side) const {
  if (keys_[side]) return keys_[side]->keyer();
  std::vector<size_t> columns;
  std::vector<ValueKeys> values;
  for (size_t pair = 0; pair < size(); ++pair) {
    if (!is_compared_[pair]) continue;
    columns.push_back(columns_[side][pair]);
    values.push_back(values_[pair]);
  }
  return [=](Batch& batch, Records& out) { encode_values(batch, columns, values, side, out); };
}

bool ColumnPairs::are_equal(size_t pair, const Cell& old_cell, RowId old_row, const Cell& new_cell,
                            RowId new_row, Bytes& scratch) const {
  const ValueKeys& values = values_[pair];
  if (!is_compared_[pair] || values.are_plainly_equal(old_cell, new_cell)) return true;
  scratch.clear();
  values.append(old_cell, values.parser(kOld, place_of(old_row, table(kOld)).source), scratch);
  const size_t middle = scratch.size();
  values.append(new_cell, values.parser(kNew, place_of(new_row, table(kNew)).source), scratch);
  return scratch.view().substr(0, middle) == scratch.view().substr(middle);
}

std::string ColumnPairs::show_key(std::span<const Cell> cells) const {
  std::vector<std::string> values;
  for (const size_t pair : key_pairs_) values.emplace_back(cells[pair].text);
  return shown_list(values);
}

}  // namespace riffle
