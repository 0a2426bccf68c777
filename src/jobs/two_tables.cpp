#include "jobs/two_tables.h"

#include <algorithm>

#include "expr/shaper.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle {
namespace {

// A side's own shape, with what the two have in common.
ShapeOptions side_shape(ShapeOptions own, const ShapeOptions& both) {
  if (own.columns == ShapeOptions::Columns::same) own.columns = both.columns;
  own.rename.insert(own.rename.end(), both.rename.begin(), both.rename.end());
  own.source_columns.insert(own.source_columns.end(), both.source_columns.begin(),
                            both.source_columns.end());
  return own;
}

JobOptions left_options(const TwoTableOptions& options) {
  const auto is_named = [](const InputOptions& side) {
    return !side.paths.empty() || !side.files_from.empty() || !side.streams.empty();
  };
  if (!is_named(options.input) || !is_named(options.right)) {
    fail_usage("name two inputs. Each is a file, a folder, a quoted glob, or - for stdin.");
  }
  if (std::ranges::count(options.input.paths, "-") > 0 &&
      std::ranges::count(options.right.paths, "-") > 0) {
    fail_usage("stdin (-) can be read only once.");
  }
  JobOptions left = static_cast<const JobOptions&>(options);
  left.shape = side_shape(options.left_shape, options.shape);
  left.shape.limit = options.shape.limit;
  return left;
}

JobOptions right_options(const TwoTableOptions& options) {
  JobOptions right = static_cast<const JobOptions&>(options);
  right.input = options.right;
  right.shape = side_shape(options.right_shape, options.shape);
  return right;
}

// A filter can go before a side's checks, unless it may need a column that the side computes.
expr::Shaper shaper_of(Table& side) {
  return {side, side.shape.set.empty() ? 0 : side.steps.size()};
}

bool has_columns_of(const expr::Syntax& syntax, const Table& table) {
  bool names_any = false;
  bool has_all = true;
  syntax.for_each_column([&](const expr::Syntax& column) {
    names_any = true;
    has_all &= table.has_column(column.text);
  });
  return names_any && has_all;
}

}  // namespace

TwoTables::TwoTables(const TwoTableOptions& options, JobSetup setup, const IsForSides& is_for_sides)
    : options_(options),
      left_options_(left_options(options)),
      right_options_(right_options(options)),
      job(left_options_, right_options_, setup.writes, std::move(setup.inferred)),
      left(job.table),
      right(*job.second_table) {
  for (const SelectedName& selected : selected_names(options.shape, ColumnFinder())) {
    left.look_for_path(selected.name);
    right.look_for_path(selected.name);
  }
  share_expressions(is_for_sides);
}

void TwoTables::share_expressions(const IsForSides& is_for_sides) {
  expr::Shaper left_shaper = shaper_of(left);
  expr::Shaper right_shaper = shaper_of(right);
  // Returns false if the expression is the result's.
  const auto share = [&](const expr::Syntax& syntax, const std::string& name, auto apply) {
    bool needs_result = false;
    syntax.for_each_column([&](const expr::Syntax& column) {
      left.look_for_path(column.text);
      right.look_for_path(column.text);
      needs_result |= std::ranges::count(result_sets_, folded(column.text),
                                         [](const auto& set) { return folded(set.name); }) > 0;
    });
    const bool has_left = has_columns_of(syntax, left);
    const bool has_right = has_columns_of(syntax, right);
    if (needs_result || !(has_left || has_right) || !is_for_sides(has_left, has_right, name)) {
      return false;
    }
    if (has_left) apply(left_shaper);
    if (has_right) apply(right_shaper);
    return true;
  };
  const expr::IsColumn is_column = [&](const std::string& name) {
    return left.has_column(name) || right.has_column(name);
  };

  for (const std::string& text : options_.shape.set) {
    for (expr::Assignment& set : expr::parse_assignments("--set", text, is_column, true)) {
      if (share(set.value, set.name, [&](expr::Shaper& side) { side.set(set); })) continue;
      result_sets_.push_back(std::move(set));
    }
  }
  if (options_.shape.where.empty()) return;
  expr::Syntax filter = expr::parse("--where", options_.shape.where, is_column);
  if (share(filter, "", [&](expr::Shaper& side) { side.filter(filter); })) return;
  result_filter_ = std::move(filter);
}

void TwoTables::shape_result(Table& result) const {
  if (result.columns().empty()) return;
  result.borrow_paths(left);
  result.borrow_paths(right);
  expr::Shaper shaper(result);
  for (const expr::Assignment& set : result_sets_) shaper.set(set);
  result.select(options_.shape);
  if (result_filter_) shaper.filter(*result_filter_);
}

}  // namespace riffle
