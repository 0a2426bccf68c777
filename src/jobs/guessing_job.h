#pragma once

#include <functional>

#include "jobs/job.h"

namespace riffle {

// Makes a job that has one output and hands it to `run`, which reads all records and commits. Where
// it can, the job starts on a ColumnGuess, and is made and run again if anything then goes wrong.
// So neither its files, nor its notes, nor its error depend on the guess.
Report run_guessing_columns(const JobOptions& options, const std::function<Report(Job&)>& run);

}  // namespace riffle
