// The jobs that match or total. Each is planned and concluded here, and tasks run its phases.

#include <algorithm>
#include <bit>
#include <span>

#include "engines/spark/coordinator.h"
#include "engines/spark/destination.h"
#include "engines/spark/frames.h"
#include "engines/spark/refusals.h"
#include "engines/spark/staged_matches.h"
#include "engines/spark/staged_rows.h"

namespace riffle::spark {
namespace {

Coordinator coordinate(PhasedJob& job, const Cluster& cluster, Recipe::Action action, Style style) {
  Destination::vet(job.job(), style);
  return {job.job(), cluster, action, output_name(job.job().options), job.counters()};
}

// Keys are dealt and folded, and the rows that this gives are written as any table is.
Report fold_on(const Cluster& cluster, FoldingJob& job, Recipe::Action action) {
  Coordinator coordinator = coordinate(job, cluster, action, Style::standard);
  coordinator.deal(0, Pass::last, nullptr);
  if (job.job().second_table) coordinator.deal(1, Pass::last, nullptr);
  const std::vector<Staged> rows = coordinator.gather("folding", coordinator.gatherers()).files;

  adopt_rows(rows, job.result().rows);
  Table& result = job.shape_result();
  Destination destination(job.job(), result, Style::standard, coordinator.recipe());
  coordinator.recipe().inferred_of_result = result.inferred;
  Shares shares(result, 0);
  shares.add_rows(rows);
  Written written = coordinator.write(shares);
  coordinator.stop();
  return destination.commit(std::move(written), job.conclude());
}

// Adds a task for each share, whose range has the keys that start with `prefix` and one of its ids.
void add_task_for_each(const Shares& shares, Task::Kind kind, const std::string& prefix,
                       std::vector<Task>& tasks) {
  for (size_t share = 0; share < shares.entries.size(); ++share) {
    tasks.push_back(
        {.kind = kind,
         .number = tasks.size(),
         .keys = {{prefix + key_of_row({share, 0})}, Fence{prefix + key_of_row({share + 1, 0})}}});
  }
}

// Matches the keys that were dealt, and leaves a sorted file for each share of the first table.
// Returns the files of the right's unmatched rows, if those are wanted.
std::vector<Staged> match_keys(Coordinator& coordinator, bool keeps_right) {
  coordinator.gather("matching", coordinator.gatherers());
  std::vector<Task> tasks;
  add_task_for_each(coordinator.shares(0), Task::Kind::collect, "", tasks);
  if (keeps_right) {
    add_task_for_each(coordinator.shares(1), Task::Kind::store, key_of_row(Lookup::kNoRow), tasks);
  }
  return coordinator.gather("collecting", tasks).files;
}

std::unique_ptr<StagedMatches> all_matches(Coordinator& coordinator) {
  std::vector<StagedMatches::Part> parts;
  for (const Shares::Entry& entry : coordinator.shares(0).entries) {
    parts.push_back(
        {coordinator.shuffled()[parts.size()], parts.size(), entry.source, entry.lines_above});
  }
  return std::make_unique<StagedMatches>(std::move(parts));
}

class SharedJoin {
 public:
  SharedJoin(PhasedJoin& job, const Cluster& cluster)
      : job_(job),
        coordinator_(coordinate(job, cluster, Recipe::Action::join, Style::like_input)) {}

  Report run() {
    read_right();
    const bool ships_right = !job_.keeps_right() && fits_a_task();
    const std::unique_ptr<Lookup> lookup = ships_right ? ship_right() : pair_keys();
    job_.join(*lookup);
    Shares& left = coordinator_.shares(0);
    left.add_rows(unmatched_);
    Destination destination(job_.job(), job_.job().table, Style::like_input, coordinator_.recipe());
    Written written = coordinator_.write(
        left, ships_right ? std::span<const SortedFile>() : coordinator_.shuffled(),
        [&](size_t, const Outcome& outcome) { add_findings(outcome); });
    coordinator_.stop();
    for (const uint8_t bits : matched_)
      job_.matched_right_rows() += static_cast<uint64_t>(std::popcount(bits));
    return destination.commit(std::move(written), job_.conclude());
  }

 private:
  void read_right() {
    std::vector<std::string> files;
    coordinator_.deal(1, Pass::last, nullptr, [&](size_t, const Outcome& outcome) {
      files.push_back(outcome.findings_file);
    });
    coordinator_.recipe().right_files = files.size();
    job_.near_misses().take_candidates_from([files](const auto& use) {
      for (const std::string& path : files) {
        const std::unique_ptr<File> file = open_staged(path);
        for (Bytes hashes; read_frame(*file, hashes);) use(hashes.view());
      }
    });
  }

  // Each task would read all of it, so it should be no more than its own share.
  [[nodiscard]] bool fits_a_task() const {
    const uint64_t memory = std::min(job_.job().context.budget().memory, kTaskMemory);
    return job_.right_size() <= std::min(coordinator_.task_size(), memory / 4);
  }

  std::unique_ptr<Lookup> ship_right() {
    coordinator_.recipe().shuffled = coordinator_.shuffled();
    return look_in_whole(coordinator_.shuffled(), job_);
  }

  std::unique_ptr<Lookup> pair_keys() {
    coordinator_.deal(0, Pass::preview, [](std::string_view) { return true; });
    unmatched_ = match_keys(coordinator_, job_.keeps_right());
    adopt_rows(unmatched_, job_.unmatched());
    return all_matches(coordinator_);
  }

  void add_findings(const Outcome& outcome) {
    Bytes bytes;
    read_frame(*open_staged(outcome.findings_file), bytes);
    const auto findings = unpacked<JoinFindings>(bytes.view());
    job_.near_misses().append_unmatched(findings.unmatched);
    matched_.resize(std::max(matched_.size(), findings.matched.size()));
    for (size_t i = 0; i < findings.matched.size(); ++i) matched_[i] |= findings.matched[i];
  }

  PhasedJoin& job_;
  Coordinator coordinator_;
  std::vector<Staged> unmatched_;
  std::vector<uint8_t> matched_;  // as in JoinFindings
};

}  // namespace

Report group(const GroupOptions& options, const Cluster& cluster) {
  refuse_unworkable(options, cluster);
  return fold_on(cluster, *in_phases(options, {writes(options)}), Recipe::Action::group);
}

Report diff(const DiffOptions& options, const Cluster& cluster) {
  refuse_unworkable(options, cluster, &options.right);
  return fold_on(cluster, *in_phases(options, {writes(options)}), Recipe::Action::diff);
}

Report dedupe(const DedupeOptions& options, const Cluster& cluster) {
  refuse_unworkable(options, cluster);
  const std::unique_ptr<PhasedDedupe> job = in_phases(options, {writes(options)});
  Coordinator coordinator = coordinate(*job, cluster, Recipe::Action::dedupe, Style::like_input);
  // Rows without a key need not meet.
  coordinator.deal(0, Pass::preview, [](std::string_view key) { return key.empty(); });
  match_keys(coordinator, false);

  const std::unique_ptr<StagedMatches> kept = all_matches(coordinator);
  job->keep(std::bind_front(&StagedMatches::keep_matched, kept.get()));
  Destination destination(job->job(), job->job().table, Style::like_input, coordinator.recipe());
  Written written = coordinator.write(coordinator.shares(0), coordinator.shuffled());
  coordinator.stop();
  return destination.commit(std::move(written), job->conclude());
}

Report join(const JoinOptions& options, const Cluster& cluster) {
  refuse_unworkable(options, cluster, &options.right);
  return SharedJoin(*in_phases(options, {writes(options)}), cluster).run();
}

}  // namespace riffle::spark
