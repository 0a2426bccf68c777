#include "engines/spark/coordinator.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <numeric>
#include <utility>

#include "engines/spark/frames.h"
#include "engines/spark/refusals.h"
#include "io/path.h"

namespace riffle::spark {
namespace {

// Tasks grow with the input, as a shuffle's cost grows with the square of their number.
uint64_t usual_task_size(const Job& job) {
  constexpr uint64_t kLeastSize = uint64_t{128} << 20;
  constexpr uint64_t kMostTasks = 4096;
  const uint64_t second = job.second_table ? input_size(*job.second_table) : 0;
  return std::max(kLeastSize, (input_size(job.table) + second) / kMostTasks);
}

// The blocks at both ends of a range are partly wasted, so it should have several of each file.
size_t shuffle_block_size(uint64_t task_size, size_t tasks) {
  constexpr uint64_t kFewestBlocks = 32;
  constexpr uint64_t kLeastSize = 256;
  constexpr uint64_t kMostSize = uint64_t{64} << 10;
  return std::clamp(task_size / std::max(4 * tasks, kFewestBlocks), kLeastSize, kMostSize);
}

// A hidden folder on the output's file system, from which files can be renamed into place.
std::string staging_path(const std::string& name, Transaction& transaction) {
  const std::string beside(folder_of(std::string_view(name).substr(0, name.find('{'))));
  std::string path;
  transaction.create_scratch(beside + "staging", "", path)->finish();
  return path + ".d";
}

// Executors may run as any user. They write in a subfolder whose name only they are told.
std::string open_to_executors(const std::string& folder) {
  using std::filesystem::perms;
  const std::string inner =
      fmt::format("{}/{:016x}{:016x}", folder, random_number(), random_number());
  const auto set_access = [](const std::string& path, perms access) {
    // The group's bit stays, so that the files get the group of the output's folder.
    std::error_code refused;  // as by a file system that has no permissions
    const perms kept = std::filesystem::status(path).permissions() & perms::set_gid;
    std::filesystem::permissions(path, access | kept, refused);
  };
  set_access(folder, perms::owner_all | perms::group_exec | perms::others_exec);
  Env::system().make_directory(inner);
  set_access(inner, perms::all);
  return inner;
}

std::vector<Task> tasks_for(const Shares& shares, Task::Kind kind) {
  std::vector<Task> tasks;
  for (size_t i = 0; i < shares.entries.size(); ++i) tasks.push_back({kind, i, shares.number});
  return tasks;
}

void add_files(Outcome& outcome, Written& written) {
  std::ranges::move(outcome.files, std::back_inserter(written.files));
  written.duplicates += outcome.duplicates;
}

}  // namespace

Coordinator::Coordinator(Job& job, const Cluster& cluster, Recipe::Action action,
                         const std::string& output, std::vector<PhasedJob::Counter*> counters)
    : job_(job),
      cluster_(cluster),
      counters_(std::move(counters)),
      task_size_(given_task_size(cluster).value_or(usual_task_size(job))),
      staging_(staging_path(output, job.transaction)),
      recipe_{.action = action,
              .staging_folder = open_to_executors(staging_.path()),
              .goes_on = job.ledger.policy().goes_on,
              .most_rejects = job.ledger.policy().limit,
              .name = output} {
  tables_.emplace_back(job.table, 0);
  if (job.second_table) tables_.emplace_back(*job.second_table, 1);
  size_t tasks = 0;
  for (Shares& table : tables_) {
    refuse_unworkable(table.table);
    table.cut_inputs(task_size_);
    tasks += table.entries.size();
  }
  recipe_.block_size = shuffle_block_size(task_size_, tasks);
}

void Coordinator::deal(size_t table, Pass pass, const Partitioner::MaySplit& may_split,
                       const Use& use) {
  read("reading", tables_[table], pass, tasks_for(tables_[table], Task::Kind::deal),
       [&](size_t share, Outcome& outcome) {
         const SortedFile& file = outcome.sorted.value();
         partitioner_.add(shuffled_.size(), file.root.offset + file.root.size,
                          std::move(outcome.sample), may_split);
         shuffled_.push_back(file);
         if (use) use(share, outcome);
       });
}

std::vector<Task> Coordinator::gatherers() {
  std::vector<Task> tasks;
  for (KeyRange& range : std::exchange(partitioner_, {}).ranges(task_size_)) {
    tasks.push_back({.kind = Task::Kind::gather, .number = tasks.size(), .keys = std::move(range)});
  }
  return tasks;
}

Written Coordinator::gather(std::string_view phase, const std::vector<Task>& tasks) {
  recipe_.shuffled = std::exchange(shuffled_, {});
  recipe_.partitions = tasks.size();
  Written written;
  for (Outcome& outcome : run(phase, tasks)) {
    take_in(outcome);
    if (outcome.sorted) shuffled_.push_back(std::move(*outcome.sorted));
    add_files(outcome, written);
  }
  for (const SortedFile& file : std::exchange(recipe_.shuffled, {}))
    Env::system().remove(file.path);
  return written;
}

Written Coordinator::write(Shares& shares, std::span<const SortedFile> matches, const Use& use) {
  std::vector<Task> tasks = tasks_for(shares, Task::Kind::write);
  for (size_t i = 0; i < matches.size(); ++i) tasks[i].matches = matches[i];
  Written written;
  read("writing", shares, Pass::last, std::move(tasks), [&](size_t share, Outcome& outcome) {
    add_files(outcome, written);
    if (use) use(share, outcome);
  });
  return written;
}

void Coordinator::renew_recipe(Task::Kind kind) {
  recipe_.tables.clear();
  for (const Shares& table : tables_) {
    recipe_.tables.push_back(table.recipe());
    if (kind == Task::Kind::gather) recipe_.tables.back().origins = table.origins();
  }
  recipe_.omits_inputs = std::ranges::any_of(tables_, &Shares::omits_inputs);
  recipe_.counts.clear();
  for (const PhasedJob::Counter* counter : counters_) recipe_.counts.push_back(*counter);
}

// Spark takes a task that reports an error for one that is done. As the cause may lie with its
// executor, it is given a second chance here.
std::vector<Outcome> Coordinator::run(std::string_view phase, std::span<const Task> tasks) {
  std::vector<Outcome> outcomes(tasks.size());
  std::vector<size_t> wanted(tasks.size());
  std::iota(wanted.begin(), wanted.end(), 0);
  for (bool is_first = true; !wanted.empty(); is_first = false) {
    std::vector<std::string> messages;
    for (const size_t task : wanted) messages.push_back(packed(tasks[task]));
    renew_recipe(tasks.front().kind);
    if (!session_) session_.emplace(cluster_, job_.context);
    const std::vector<std::string> results = session_->run(phase, packed(recipe_), messages);
    for (size_t i = 0; i < wanted.size(); ++i) outcomes[wanted[i]] = unpacked<Outcome>(results[i]);

    std::erase_if(wanted, [&](size_t task) {
      return !outcomes[task].needs_all_inputs && !(is_first && outcomes[task].failure);
    });
    if (std::ranges::any_of(outcomes, &Outcome::needs_all_inputs)) {
      for (Shares& table : tables_) table.omit_no_inputs();
    }
  }
  return outcomes;
}

// A task counts only if its share starts where the one before it truly stopped, so this runs those
// from `first` that have no outcome, and forgets the outcomes that rest on a wrong start. A
// `careful` round leaves out the tasks whose starts are still guesses.
void Coordinator::read_round(std::string_view phase, Shares& shares, std::span<Task> tasks,
                             std::span<std::optional<Outcome>> outcomes, size_t first,
                             bool careful) {
  std::vector<Task> wanted;
  for (size_t i = first; i < tasks.size(); ++i) {
    const bool waits = careful && i > first && shares.continues(i);
    tasks[i].share = shares.entries[i].share;
    if (!outcomes[i] && !waits) wanted.push_back(tasks[i]);
  }
  std::vector<Outcome> results = run(phase, wanted);
  for (size_t i = 0; i < wanted.size(); ++i) outcomes[wanted[i].number] = std::move(results[i]);
  for (size_t i = first + 1; i < tasks.size(); ++i) {
    const std::optional<Outcome>& before = outcomes[i - 1];
    if (before && before->rest && shares.follow(i, *before->rest)) outcomes[i].reset();
  }
}

void Coordinator::read(std::string_view phase, Shares& shares, Pass pass, std::vector<Task> tasks,
                       const Use& use) {
  constexpr int kParallelRounds = 4;
  if (pass == Pass::last) job_.ledger.turn_to(shares.table);
  std::vector<std::optional<Outcome>> outcomes(tasks.size());
  uint64_t lines_above = 0;
  size_t done = 0;
  for (int round = 0; done < shares.entries.size(); ++round) {
    read_round(phase, shares, tasks, outcomes, done, round >= kParallelRounds);
    for (; done < shares.entries.size() && outcomes[done]; ++done) {
      Outcome outcome = *std::exchange(outcomes[done], std::nullopt);
      Shares::Entry& entry = shares.entries[done];
      entry.lines_above = lines_above = shares.continues(done) ? lines_above : 0;
      take_in(outcome, [&] {
        if (pass == Pass::last) book(shares, done, outcome);
      });
      use(done, outcome);
      if (outcome.rest) {
        lines_above += entry.share.rows ? entry.share.rows->records : outcome.rest->line - 1;
      } else {
        // The last pass reports the fault that stopped it, or an earlier one.
        shares.entries.resize(done + 1);
        shares.is_cut_short = true;
      }
    }
  }
  if (pass == Pass::last && shares.is_cut_short) {
    fail(
        "a task stopped at a bad record that is no longer there. Leave the inputs unchanged during "
        "the job.");
  }
}

void Coordinator::take_in(const Outcome& outcome, const std::function<void()>& book) {
  for (const std::string& note : outcome.notes) job_.context.note(note);
  if (book) book();
  if (const std::optional<Failure>& failure = outcome.failure) {
    if (failure->kind != Error::Kind::failed) throw Error(failure->message, failure->kind);
    throw Error(failure->message, failure->place);
  }
  for (size_t i = 0; i < counters_.size(); ++i) *counters_[i] += outcome.counts[i];
}

void Coordinator::book(const Shares& shares, size_t share, const Outcome& outcome) {
  const Shares::Entry& entry = shares.entries[share];
  const Source& source = shares.table.source(entry.source);
  const Tally& tally = outcome.tally;
  for (const std::string& loss : outcome.losses) source.input.mark_loss(loss);

  Work work;
  Batch& batch = work.batch;
  work.read = tally.read;
  batch.source_number = entry.source;
  batch.reset(source, 0);
  batch.omitted = tally.omitted;
  batch.padded = tally.padded;
  batch.first_padded_line = tally.first_padded_line + entry.lines_above;
  batch.storage.offset = tally.source_end;
  batch.storage.is_last = tally.source_end > 0;
  job_.ledger.settle(work);
  if (outcome.faults_file.empty()) return;

  work.read = 0;
  const std::unique_ptr<File> file = open_staged(outcome.faults_file);
  for (Bytes bytes; read_frame(*file, bytes);) {
    auto found = unpacked<BatchFaults>(bytes.view());
    batch.reset(source, 0);
    batch.faults = std::move(found.faults);
    for (Fault& fault : batch.faults) fault.line += entry.lines_above;
    batch.storage.first_line = found.first_line + entry.lines_above;
    for (const uint64_t line : found.file_lines) batch.storage.file_lines.push_back(line);
    job_.ledger.settle(work);
  }
}

}  // namespace riffle::spark
