#include "jobs/guessing_job.h"
#include "jobs/needed_columns.h"
#include "jobs/output.h"
#include "jobs/type_guess.h"
#include "riffle/jobs.h"

namespace riffle {
namespace {

Report copy_records(JobOptions options, Style style) {
  options.input.needed = needed_columns(options);
  return run_guessing_columns(options, [style](Job& job) {
    if (const std::optional<Report> done = write_with_guessed_types(job, style)) return *done;
    Output output(job, style);
    job.table.pass_through(output.encoder());
    output.write_all(job, job.table, "writing");
    return output.commit(job);
  });
}

}  // namespace

Report concat(const JobOptions& options) { return copy_records(options, Style::like_input); }

Report convert(const JobOptions& options) { return copy_records(options, Style::standard); }

}  // namespace riffle
