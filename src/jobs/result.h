#pragma once

#include <optional>
#include <string>

#include "jobs/job.h"
#include "operators/stored_rows.h"
#include "view/grid.h"

namespace riffle {

// The rows that a job has computed, as a table that is then shaped and written as by `convert`.
class Result {
 public:
  explicit Result(Job& job);

  // Once all rows are stored. Messages call them `name`. The caller selects the table's columns.
  Table& open(Schema columns, const std::string& name);

  // Each of these ends the job. `counts` has what only the job knows.
  Report write(const Report& counts);
  Report commit_unwritten(const Report& counts);

  Grid first_rows(uint64_t count);

  StoredRows rows;
  InferenceCache inferred;  // what the table starts with

 private:
  Job& job_;
  std::optional<Table> table_;
};

}  // namespace riffle
