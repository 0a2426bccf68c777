#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "engines/spark/messages.h"
#include "engines/spark/partitioner.h"
#include "engines/spark/session.h"
#include "engines/spark/shares.h"
#include "jobs/phases.h"

namespace riffle::spark {

// Runs a planned job's stages on Spark, and takes in each task's notes, counts, bad records and
// error in the tasks' order, as one process would have met them.
class Coordinator {
 public:
  // Is shown each task's number and outcome, in order.
  using Use = std::function<void(size_t, Outcome&)>;

  // `output` is the name that the output has, or its parts. Tasks add to the `counters`.
  Coordinator(Job& job, const Cluster& cluster, Recipe::Action action, const std::string& output,
              std::vector<PhasedJob::Counter*> counters = {});

  Recipe& recipe() { return recipe_; }
  Shares& shares(size_t table) { return tables_[table]; }
  [[nodiscard]] uint64_t task_size() const { return task_size_; }

  // The sorted files that the stages since the last gather() have left, and those that it left.
  [[nodiscard]] const std::vector<SortedFile>& shuffled() const { return shuffled_; }

  // Has each share of a table read into a sorted file. Only a last pass is booked in the ledger.
  void deal(size_t table, Pass pass, const Partitioner::MaySplit& may_split, const Use& use = {});

  // A task for each range of the keys that were dealt.
  std::vector<Task> gatherers();
  // Runs tasks that read the sorted files, and then removes those. Returns the files they staged.
  Written gather(std::string_view phase, const std::vector<Task>& tasks);

  // Has each share written as a part. `matches` are for the first ones.
  Written write(Shares& shares, std::span<const SortedFile> matches = {}, const Use& use = {});

  // Ends the application.
  void stop() { session_.reset(); }

 private:
  void renew_recipe(Task::Kind kind);
  std::vector<Outcome> run(std::string_view phase, std::span<const Task> tasks);
  void read_round(std::string_view phase, Shares& shares, std::span<Task> tasks,
                  std::span<std::optional<Outcome>> outcomes, size_t first, bool careful);
  void read(std::string_view phase, Shares& shares, Pass pass, std::vector<Task> tasks,
            const Use& use);
  void take_in(const Outcome& outcome, const std::function<void()>& book = {});
  void book(const Shares& shares, size_t share, const Outcome& outcome);

  Job& job_;
  const Cluster& cluster_;
  std::vector<PhasedJob::Counter*> counters_;
  uint64_t task_size_;
  ScratchFolder staging_;
  Recipe recipe_;
  std::deque<Shares> tables_;
  std::vector<SortedFile> shuffled_;
  Partitioner partitioner_;
  std::optional<Session> session_;
};

}  // namespace riffle::spark
