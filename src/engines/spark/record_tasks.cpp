// The tasks of the jobs that only move records: concat, convert, sort and split.

#include <unordered_set>

#include "engines/spark/worker.h"
#include "sort/sorted_output.h"
#include "split/grouper.h"

namespace riffle::spark {
namespace {

// Dealing needs the values of a SortedOutput, and writes none.
struct Nowhere final : Writer {
  void write(RecordSpan /*records*/, Turn& /*turn*/) override {}
  void finish() override {}
};

// Reads the share into a sorted file. `values` may still change the work's keys.
void deal_records(Worker& worker, const Keyer& keyer,
                  const std::function<const Records&(Work&, Turn&)>& values) {
  Table& table = worker.job.table;
  const Encoder& encoder = worker.make_encoder_for(table);
  table.pass_through(encoder);
  worker.confine(table);
  worker.deal([&](Sorter& sorter) {
    worker.job.run("reading",
                   {.keyer = keyer,
                    .encoder = &encoder,
                    .deliver = [&](Work& work,
                                   Turn& turn) { sorter.add(work.keys, values(work, turn), turn); },
                    .vectors = Vectors::kept});
  });
}

void deal_for_sort(Worker& worker, const Keys& keys) {
  Nowhere nowhere;
  SortedOutput sorted(keys, worker.recipe.unique, nowhere, worker.job.context.budget().threads);
  deal_records(worker, keys.keyer(), [&](Work& work, Turn& turn) -> const Records& {
    return sorted.values(work, turn.worker());
  });
  worker.outcome.counts = keys.misfits();
}

void write_sorted(Worker& worker, const Keys& keys) {
  const Recipe& recipe = worker.recipe;
  Context& context = worker.job.context;
  worker.make_encoder_for(worker.job.table);
  worker.on_start();
  const std::unique_ptr<Writer> writer = worker.stager().open(worker.task.number);
  SortedOutput sorted(keys, recipe.unique, *writer, context.budget().threads);
  SortedStream(context).sort(std::bind_front(&Worker::gather, &worker), sorted.consumer());
  worker.outcome.files = worker.stager().files();
  worker.outcome.duplicates = sorted.duplicates();
  // A log's last record may lack its line end, which a writer adds only if another follows.
  if (recipe.form == Recipe::Form::parts && worker.format().traits.extensible &&
      worker.task.number + 1 < recipe.partitions) {
    Records follower;
    follower.end_record();
    Turn alone;
    writer->write(follower, alone);
  }
  writer->finish();
}

void deal_by_group(Worker& worker) {
  const std::vector<size_t>& by = worker.recipe.by;
  std::unordered_set<std::string> seen;
  const Gate gate;
  deal_records(
      worker, [&](Batch& batch, Records& out) { encode_group_keys(batch, by, out); },
      [&](Work& work, Turn& turn) -> const Records& {
        turn.in_order(gate, [&] {
          for (size_t i = 0; i < work.keys.size(); ++i) {
            if (const auto added = seen.emplace(work.keys[i]); added.second)
              worker.outcome.groups.push_back(*added.first);
          }
        });
        return work.records;
      });
}

void write_groups(Worker& worker) {
  Context& context = worker.job.context;
  std::vector<std::vector<std::string>> groups;
  Grouper grouper(
      0, {.start = [&](std::vector<std::string> values) { groups.push_back(std::move(values)); }},
      context);
  worker.gather(std::bind_front(&Grouper::add, &grouper));
  grouper.finish();
  parallel_for(context.budget().threads, groups.size(), [&](size_t group, Turn&) {
    Series series(worker.recipe.limits,
                  [&](uint64_t number) { return worker.stager().open(number, groups[group]); });
    Turn alone;
    grouper.replay(group, [&](RecordSpan records) { series.write(records, alone); });
    series.finish();
  });
}

// A record's key is its share's number and its own in that.
void deal_by_count(Worker& worker) {
  uint64_t count = 0;
  const Gate gate;
  deal_records(worker, nullptr, [&](Work& work, Turn& turn) -> const Records& {
    uint64_t first = 0;
    turn.in_order(gate, [&] { first = std::exchange(count, count + work.records.size()); });
    for (size_t i = 0; i < work.records.size(); ++i) {
      RowId(worker.task.number, first + i).append_to(work.keys.bytes());
      work.keys.end_record();
    }
    return work.records;
  });
}

// The range has the records of consecutive pieces.
void write_pieces(Worker& worker) {
  const uint64_t before = worker.task.pieces_before;
  PieceLimits limits = worker.recipe.limits;
  limits.longer_pieces -= std::min(limits.longer_pieces, before);
  limits.least_pieces = 0;
  Series series(limits, [&](uint64_t number) { return worker.stager().open(before + number); });
  worker.gather(
      [&](const Records&, const Records& records, Turn& turn) { series.write(records, turn); });
  series.finish();
}

void run_split_task(Worker& worker) {
  const bool has_groups = !worker.recipe.by.empty();
  for (const size_t column : worker.recipe.by) worker.job.table.use(column);
  if (worker.task.kind == Task::Kind::deal) {
    return has_groups ? deal_by_group(worker) : deal_by_count(worker);
  }
  worker.make_encoder_for(worker.job.table);
  worker.on_start();
  has_groups ? write_groups(worker) : write_pieces(worker);
  worker.outcome.files = worker.stager().files();
}

}  // namespace

void run_record_task(Worker& worker) {
  const Recipe& recipe = worker.recipe;
  if (recipe.action == Recipe::Action::copy) return worker.write_part(worker.job.table);
  if (recipe.action == Recipe::Action::split) return run_split_task(worker);
  const Keys keys(parse_keys(recipe.keys), worker.job.table);
  worker.task.kind == Task::Kind::deal ? deal_for_sort(worker, keys) : write_sorted(worker, keys);
}

}  // namespace riffle::spark
