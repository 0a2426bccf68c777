#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engines/spark/messages.h"
#include "jobs/output.h"

namespace riffle::spark {

// As -o names a folder of parts, or one file.
Job::Writes writes(const JobOptions& options);
// The name that decides the format of such an output.
std::string output_name(const JobOptions& options);

// A staged file that replaces `path` takes its permissions, which only an owner can set. So one
// that an executor wrote as another user is first copied.
void take_over(const std::string& staged, const std::string& path);

// Where a job's one table goes: a file, or a folder of parts.
class Destination {
 public:
  // Tells the recipe how tasks are to write here.
  Destination(Job& job, Table& table, Style style, Recipe& recipe);

  // Throws now what the constructor would for such a table of any columns.
  static void vet(const Job& job, Style style);

  // Puts the files in place, or joins them, and commits the job. `counts` is as in Job::commit().
  Report commit(Written written, Report counts = {});

 private:
  void join(const std::vector<Staged>& files, Output& output);
  std::vector<OutputReport> place(const std::vector<Staged>& files);

  Job& job_;
  const Table& table_;
  const Recipe& recipe_;
  const std::string& path_;
  Target target_;
  std::optional<Output> file_;
  std::unique_ptr<Encoder> encoder_;  // of the parts
};

}  // namespace riffle::spark
