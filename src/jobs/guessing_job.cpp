#include "jobs/guessing_job.h"

#include <string>
#include <utility>
#include <vector>

#include "pipeline/column_guess.h"

namespace riffle {
namespace {

// The job must read every record, and nothing that might be a pipe and so be gone the second time.
bool can_start_again(const JobOptions& options) {
  const InputOptions& input = options.input;
  return input.paths.size() == 1 && input.files_from.empty() && input.schema.empty() &&
         input.header_file.empty() && !input.sample && !options.shape.limit &&
         options.output.layout.empty() && !options.output.append;
}

}  // namespace

Report run_guessing_columns(const JobOptions& options, const std::function<Report(Job&)>& run) {
  ColumnGuess guess{.is_allowed = can_start_again(options)};
  std::vector<std::string> held_notes;
  JobOptions trial = options;
  if (options.observer.on_note) {
    trial.observer.on_note = [&](std::string_view note) {
      if (!guess.is_pending) return options.observer.on_note(note);
      held_notes.emplace_back(note);
    };
  }
  guess.confirm = [&] {
    guess.is_pending = false;
    for (const std::string& note : std::exchange(held_notes, {})) options.observer.on_note(note);
  };
  ColumnGuess none{.confirm = [] {}};
  try {
    Job job(trial, guess);
    return run(job);
  } catch (const ColumnGuess::Wrong& wrong) {
    none.checked = wrong.offset;
  } catch (const Error& error) {
    if (!guess.is_pending || error.kind() == Error::Kind::cancelled) throw;
  }
  Job job(options, none);
  return run(job);
}

}  // namespace riffle
