#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engines/spark/messages.h"
#include "engines/spark/stager.h"
#include "jobs/phases.h"

namespace riffle::spark {

inline Table& table_of(Job& job, size_t number) {
  return number == 0 ? job.table : job.second_table.value();
}

// What the tasks of all jobs do alike, in the process that an executor starts for one. A task
// leaves nothing but files in the staging folder, so Spark may run it again, or twice at once.
class Worker {
 public:
  using KeyOf = std::function<std::string_view(const Item&)>;

  // The job has been made as the recipe says. `source` is that of the task's share, if it has one
  // of an input.
  Worker(const Recipe& recipe, const Task& task, Outcome& outcome, Job& job, size_t source)
      : recipe(recipe), task(task), outcome(outcome), job(job), source_(source) {}

  // The table's source for the task's share.
  [[nodiscard]] size_t source_in(const Table& table) const;
  // Has the passes over the table read only that share, and be reported in the outcome.
  void confine(Table& table);
  // Lets the job's tables tell where the rows of other tasks came from.
  void know_origins();

  // Lets `fill` add records to a sort, and makes them the outcome's sorted file.
  void deal(const std::function<void(Sorter&)>& fill, const KeyOf& key_of = &Item::key);
  void ship(Sorter& sorter, const KeyOf& key_of = &Item::key);
  // The records in the task's range of keys.
  void gather(const KeyedConsumer& consume) const;

  // Settles how the table is written. It must come before confine().
  const Encoder& make_encoder_for(Table& table);
  Stager& stager() { return stager_.value(); }
  [[nodiscard]] const Format& format() const { return *target_.format; }
  // Makes the last pass over its share, into a part.
  void write_part(Table& table);

  std::unique_ptr<File> create(std::string& path) const {
    return create_staged(recipe, job.context.env(), path);
  }

  const Recipe& recipe;
  const Task& task;
  Outcome& outcome;
  Job& job;
  // Called once the task is set up. The coordinator has made the notes up to there itself.
  std::function<void()> on_start;

 private:
  void book(const Work& work);

  size_t source_;
  Target target_{};
  std::unique_ptr<Encoder> encoder_;
  std::optional<Stager> stager_;
  std::unique_ptr<File> faults_;
  uint64_t fault_count_ = 0;
  bool is_stopped_ = false;
  std::vector<std::unique_ptr<Source>> stand_ins_;
};

// Each does one task of such a job.
void run_record_task(Worker& worker);
void run_task(Worker& worker, FoldingJob& job);
void run_task(Worker& worker, PhasedDedupe& job);
void run_task(Worker& worker, PhasedJoin& job);

}  // namespace riffle::spark
