// The jobs that only move records. Each is planned here as it is on one machine, read and written
// by tasks, and committed here.

#include <algorithm>
#include <map>

#include "engines/spark/coordinator.h"
#include "engines/spark/destination.h"
#include "engines/spark/refusals.h"
#include "engines/spark/staged_matches.h"
#include "jobs/split_plan.h"
#include "sort/keys.h"
#include "util/varint.h"

namespace riffle::spark {
namespace {

Report copy_records(const JobOptions& options, const Cluster& cluster, Style style) {
  refuse_unworkable(options, cluster);
  Job job(options, writes(options));
  Destination::vet(job, style);
  Coordinator coordinator(job, cluster, Recipe::Action::copy, output_name(options));
  Destination destination(job, job.table, style, coordinator.recipe());
  Written written = coordinator.write(coordinator.shares(0));
  coordinator.stop();
  return destination.commit(std::move(written));
}

// For a split by count: tasks that each write the pieces that start in one share. `ends` has the
// number of records up to the end of each share.
std::vector<Task> piece_writers(std::span<const uint64_t> ends, const PieceLimits& limits) {
  std::vector<Task> tasks;
  size_t share = 0;
  for (uint64_t piece = 0, record = 0; !ends.empty() && record < ends.back(); ++piece) {
    if (tasks.empty() || record >= ends[share]) {
      share = static_cast<size_t>(std::ranges::upper_bound(ends, record) - ends.begin());
      const Fence start{key_of_row({share, record - (share == 0 ? 0 : ends[share - 1])})};
      if (!tasks.empty()) tasks.back().keys.to = start;
      tasks.push_back({.kind = Task::Kind::gather,
                       .number = tasks.size(),
                       .keys = {start},
                       .pieces_before = piece});
    }
    record += std::min(limits.rows, ends.back()) + (piece < limits.longer_pieces ? 1 : 0);
  }
  return tasks;
}

std::vector<std::string> group_values(std::string_view key) {
  std::vector<std::string> values;
  while (!key.empty()) values.emplace_back(take_sized(key));
  return values;
}

}  // namespace

Report sort(const SortOptions& options, const Cluster& cluster) {
  const std::vector<KeySpec> specs = required_keys(options.keys);
  refuse_unworkable(options, cluster);
  Job job(options, writes(options));
  Keys keys(specs, job.table);
  Destination::vet(job, Style::like_input);
  Coordinator coordinator(job, cluster, Recipe::Action::sort, output_name(options));
  Recipe& recipe = coordinator.recipe();
  Destination destination(job, job.table, Style::like_input, recipe);
  recipe.keys = options.keys;
  recipe.unique = options.unique;

  // Duplicates can be dropped only if equal keys meet in one task.
  coordinator.deal(
      0, Pass::last, [&](std::string_view) { return !options.unique; },
      [&](size_t, const Outcome& outcome) { keys.add_misfits(outcome.counts); });
  Written written;
  if (!coordinator.shuffled().empty())
    written = coordinator.gather("writing", coordinator.gatherers());
  coordinator.stop();
  keys.note_misfits(job.context);
  return destination.commit(std::move(written));
}

Report concat(const JobOptions& options, const Cluster& cluster) {
  return copy_records(options, cluster, Style::like_input);
}

Report convert(const JobOptions& options, const Cluster& cluster) {
  return copy_records(options, cluster, Style::standard);
}

Report split(const SplitOptions& options, const Cluster& cluster) {
  validate(options);
  if (options.size && options.by.empty()) {
    fail_usage(
        "with --spark, --size needs --by, as each cut depends on all before it. Use --rows or "
        "--parts.");
  }
  refuse_unworkable(options, cluster);
  Job job(options, Job::Writes::pieces);
  refuse_unworkable(job.table);
  if (job.table.first_source() == nullptr) return job.commit({});
  SplitPlan plan(options, job);
  refuse_unworkable(*plan.target().format);
  Pieces& pieces = plan.pieces();
  std::map<std::vector<std::string>, SplitPlan::Group> groups;
  if (plan.by().empty()) pieces.vet(plan.piece(groups[{}], 1).path);
  Coordinator coordinator(job, cluster, Recipe::Action::split, plan.path());
  Recipe& recipe = coordinator.recipe();
  recipe.form = Recipe::Form::pieces;
  recipe.by = {plan.by().begin(), plan.by().end()};
  recipe.lake = plan.lake();
  uint64_t records = 0;
  std::vector<uint64_t> ends;
  coordinator.deal(0, Pass::last, nullptr, [&](size_t, const Outcome& outcome) {
    ends.push_back(records += outcome.tally.good);
    for (const std::string& key : outcome.groups) {
      const auto [group, is_new] = groups.try_emplace(group_values(key));
      if (!is_new) continue;
      group->second = plan.add_group(group->first);
      pieces.vet(plan.piece(group->second, 1).path);
    }
  });

  recipe.limits = plan.limits([&] { return records; });
  if (options.rows) pieces.allow(records / *options.rows);
  const Written written = coordinator.gather(
      "writing", plan.by().empty() ? piece_writers(ends, recipe.limits) : coordinator.gatherers());
  coordinator.stop();
  for (const Staged& staged : written.files) {
    const SplitPlan::Group& group = groups.at(staged.values);
    OutputReport piece = plan.piece(group, staged.number);
    piece.records = staged.records;
    take_over(staged.file, piece.path);
    pieces.adopt(staged.file, std::move(piece), {group.number, staged.number});
  }
  // No task writes the pieces that have no records.
  for (uint64_t number = written.files.size() + 1;
       plan.by().empty() && number <= recipe.limits.least_pieces; ++number) {
    pieces.open(plan.piece({}, number), {0, number})->finish();
  }
  return plan.commit();
}

}  // namespace riffle::spark
