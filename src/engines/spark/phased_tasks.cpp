// The tasks of the jobs that match or total. Each runs one phase of the local job.

#include <atomic>
#include <span>

#include "engines/spark/frames.h"
#include "engines/spark/staged_matches.h"
#include "engines/spark/staged_rows.h"
#include "engines/spark/worker.h"

namespace riffle::spark {
namespace {

using TaskKind = Task::Kind;

// Runs a phase that starts from the coordinator's counts, and reports what it adds.
void count(Worker& worker, PhasedJob& job, const std::function<void()>& phase) {
  const std::vector<PhasedJob::Counter*> counters = job.counters();
  const std::vector<uint64_t>& before = worker.recipe.counts;
  for (size_t i = 0; i < counters.size(); ++i) *counters[i] = before[i];
  phase();
  for (size_t i = 0; i < counters.size(); ++i) {
    worker.outcome.counts.push_back(*counters[i] - before[i]);
  }
}

void deal_rows(Worker& worker, PhasedJob& job) {
  const size_t table = worker.task.table;
  worker.confine(table_of(worker.job, table));
  worker.deal(std::bind_front(&PhasedJob::read, &job, table),
              std::bind_front(&PhasedJob::key_of, &job));
}

// Sorts what `produce` gives, for a phase that needs memory of its own too.
void with_sort(Worker& worker, const KeyedProducer& produce,
               const std::function<void(Sorter&)>& use) {
  Context& context = worker.job.context;
  worker.on_start();
  Sorter sorter(Ordering::by_bytes(), context.budget().memory / 2, context);
  produce(std::bind_front(&Sorter::add, &sorter));
  use(sorter);
}

void with_range(Worker& worker, const std::function<void(Sorter&)>& use) {
  with_sort(worker, std::bind_front(&Worker::gather, &worker), use);
}

void stage(Worker& worker, const StoredRows& rows) {
  if (auto staged = stage_rows(rows, worker.recipe, worker.job.context.env()))
    worker.outcome.files.push_back(std::move(*staged));
}

void find_matches(Worker& worker, MatchingJob& job, const KeyedProducer& produce) {
  Context& context = worker.job.context;
  Matches matches(context, context.budget().memory / 2);
  with_sort(worker, produce, [&](Sorter& sorter) { job.match(sorter, matches); });
  worker.ship(matches.sorter());
}

void collect_matches(Worker& worker) {
  with_range(worker, [&](Sorter& sorter) { worker.ship(sorter); });
}

std::unique_ptr<StagedMatches> own_matches(const Worker& worker) {
  std::vector<StagedMatches::Part> parts;
  if (const std::optional<SortedFile>& file = worker.task.matches) {
    parts.push_back({*file, worker.task.number, worker.source_in(worker.job.table)});
  }
  return std::make_unique<StagedMatches>(std::move(parts));
}

void deal_side(Worker& worker, PhasedJoin& job) {
  deal_rows(worker, job);
  if (worker.task.table == 0) return;
  const std::unique_ptr<File> file = worker.create(worker.outcome.findings_file);
  job.near_misses().candidates()([&](std::string_view hashes) { write_frame(*file, 0, hashes); });
  file->close();
}

// Where a range starts among the left's rows of one key, it borrows the right's rows of that key
// from the range before. They are sure to be matched in both, and count there.
void pair_range(Worker& worker, PhasedJoin& job) {
  const KeyRange& range = worker.task.keys;
  const std::span<const SortedFile> right(worker.recipe.shuffled.data(), worker.recipe.right_files);
  std::atomic<uint64_t> borrowed = 0;
  find_matches(worker, job, [&](const KeyedConsumer& add) {
    if (range.from.file > 0) {
      gather(right, {{range.from.key}, range.from}, worker.job.context,
             [&](const Records& keys, const Records& rows, Turn& turn) {
               borrowed += keys.size();
               add(keys, rows, turn);
             });
    }
    worker.gather(add);
  });
  job.matched_right_rows() -= borrowed;
}

void store_unmatched(Worker& worker, PhasedJoin& job) {
  with_range(worker, [&](Sorter& sorter) {
    job.store_unmatched([&](const PhasedJoin::RowUser& store) {
      const Gate gate;
      sorter.finish([&](const Items& sorted, Turn& turn) {
        turn.in_order(gate,
                      [&] { sorted.for_each([&](const Item& item) { store(item.value()); }); });
      });
    });
  });
  stage(worker, job.unmatched());
}

void write_joined(Worker& worker, PhasedJoin& job) {
  const Task& task = worker.task;
  const std::optional<Staged>& unmatched = task.share.value().rows;
  if (unmatched) adopt_rows({*unmatched}, job.unmatched());
  const std::unique_ptr<Lookup> lookup =
      task.matches || unmatched ? own_matches(worker) : look_in_whole(worker.recipe.shuffled, job);
  job.join(*lookup);
  job.begin_last_pass();
  worker.write_part(worker.job.table);

  JoinFindings findings{.unmatched = job.near_misses().unmatched()};
  const std::vector<bool> marks = lookup->matched_marks();
  findings.matched.resize((marks.size() + 7) / 8);
  for (size_t i = 0; i < marks.size(); ++i) {
    if (marks[i]) findings.matched[i / 8] |= static_cast<uint8_t>(1U << i % 8);
  }
  const std::unique_ptr<File> file = worker.create(worker.outcome.findings_file);
  write_frame(*file, 0, packed(findings));
  file->close();
}

}  // namespace

void run_task(Worker& worker, FoldingJob& job) {
  count(worker, job, [&] {
    const Task& task = worker.task;
    if (task.kind == TaskKind::deal) return deal_rows(worker, job);
    Result& result = job.result();
    if (task.kind == TaskKind::gather) {
      worker.know_origins();
      with_range(worker, std::bind_front(&FoldingJob::fold, &job));
      return stage(worker, result.rows);
    }
    adopt_rows({task.share.value().rows.value()}, result.rows);
    result.inferred = worker.recipe.inferred_of_result;
    worker.write_part(job.shape_result());
  });
}

void run_task(Worker& worker, PhasedDedupe& job) {
  count(worker, job, [&] {
    const TaskKind kind = worker.task.kind;
    if (kind == TaskKind::deal) return deal_rows(worker, job);
    if (kind == TaskKind::gather)
      return find_matches(worker, job, std::bind_front(&Worker::gather, &worker));
    if (kind == TaskKind::collect) return collect_matches(worker);
    const std::unique_ptr<StagedMatches> kept = own_matches(worker);
    job.keep(std::bind_front(&StagedMatches::keep_matched, kept.get()));
    worker.write_part(worker.job.table);
  });
}

void run_task(Worker& worker, PhasedJoin& job) {
  count(worker, job, [&] {
    switch (worker.task.kind) {
      case TaskKind::deal:
        return deal_side(worker, job);
      case TaskKind::gather:
        return pair_range(worker, job);
      case TaskKind::collect:
        return collect_matches(worker);
      case TaskKind::store:
        return store_unmatched(worker, job);
      case TaskKind::write:
        return write_joined(worker, job);
    }
  });
}

}  // namespace riffle::spark
