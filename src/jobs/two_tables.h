#pragma once

#include <optional>
#include <vector>

#include "expr/syntax.h"
#include "jobs/phases.h"
#include "riffle/compare.h"

namespace riffle {

// The two sides of a join or a diff, each under its own options, and the expressions that are
// left for their result.
class TwoTables {
 public:
  // Whether an expression is for the sides that have all its columns, and not for the result. It is
  // told which sides have them, and the name that it sets; that is empty for --where.
  using IsForSides = std::function<bool(bool has_left, bool has_right, const std::string& name)>;

  // `options` must outlive them.
  TwoTables(const TwoTableOptions& options, JobSetup setup, const IsForSides& is_for_sides);

  // Applies the other expressions, --select and --drop.
  void shape_result(Table& result) const;

 private:
  void share_expressions(const IsForSides& is_for_sides);

  const TwoTableOptions& options_;
  JobOptions left_options_;
  JobOptions right_options_;
  std::vector<expr::Assignment> result_sets_;
  std::optional<expr::Syntax> result_filter_;

 public:
  Job job;
  Table& left;
  Table& right;
};

}  // namespace riffle
