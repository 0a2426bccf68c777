#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/transaction.h"
#include "jobs/input_guard.h"
#include "jobs/inputs.h"
#include "pipeline/column_guess.h"
#include "pipeline/ledger.h"
#include "pipeline/rows.h"

namespace riffle {

// What every job has: its table or two, the accounts, and the files that it is staging.
class Job {
 public:
  // Where a job's records go.
  enum class Writes { one_output, pieces, nothing };

  // Which of the options that come after the job itself can be applied as the table is read.
  enum class Shapes {
    all,
    columns,  // --select and --drop; the job applies --limit to its result
    nothing,  // the job applies all, and sees to the table's output
  };

  // Finds and inspects the inputs. `options` must outlive the job.
  Job(const JobOptions& options, Writes writes, Shapes shapes = Shapes::all,
      InferenceCache inferred = {})
      : Job(options, nullptr, writes, shapes, {std::move(inferred)}) {}
  // One that has one output, and whose input may guess its columns if its files can be taken back.
  Job(const JobOptions& options, ColumnGuess& guess)
      : Job(options, nullptr, Writes::one_output, Shapes::all, {}, &guess) {}
  // A job on two tables, each read and shaped under its own options.
  Job(const JobOptions& options, const JobOptions& second, Writes writes,
      std::array<InferenceCache, 2> inferred)
      : Job(options, &second, writes, Shapes::columns, std::move(inferred)) {}

  // The last pass over a table. On all threads, each batch is stepped through, encoded, shown to
  // `verify`, booked in the ledger and handed to `deliver`. Any of these may be null.
  struct Stages {
    Keyer keyer;
    const Encoder* encoder = nullptr;
    std::function<void(Work&, Turn&)> verify;
    std::function<void(Work&, Turn&)> deliver;
    Vectors vectors = Vectors::spelled;  // for those two
  };
  void run(std::string_view phase, const Table& read, const Stages& stages);
  void run(std::string_view phase, const Stages& stages) { run(phase, table, stages); }

  // Closes the accounts and puts every file in place. `counts` has what the ledger does not know.
  // `last_step` runs once nothing else can fail the job but the renaming of its files.
  Report commit(Report counts, const std::function<void()>& last_step = {});

  const JobOptions& options;
  Context context;
  Transaction transaction;
  ColumnGuess* column_guess;  // may be null
  Schema declared;            // by --schema
  Table table;
  std::optional<Table> second_table;
  Ledger ledger;

 private:
  Job(const JobOptions& options, const JobOptions* second, Writes writes, Shapes shapes,
      std::array<InferenceCache, 2> inferred, ColumnGuess* guess = nullptr);

  void set_up_both(const JobOptions& second, Writes writes, InferenceCache inferred);
};

}  // namespace riffle
