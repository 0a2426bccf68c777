#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <deque>

#include "io/path.h"
#include "jobs/split_plan.h"
#include "riffle/jobs.h"
#include "split/grouper.h"
#include "split/series.h"
#include "util/fail.h"

namespace riffle {
namespace {

class SplitJob {
 public:
  SplitJob(const SplitOptions& options, Job& job)
      : options_(options), job_(job), plan_(options, job), pieces_(plan_.pieces()) {}

  Report run() {
    const PieceLimits limits = plan_.limits([&] { return count_records(pieces_.encoder()); });
    if (plan_.by().empty()) {
      split_in_sequence(limits);
    } else if (plan_.makes_sheets()) {
      split_into_sheets(plan_.path());
    } else {
      split_by_group(limits, plan_.target().format->traits.light_writer &&
                                 name_parts(plan_.path()).compression.empty());
    }
    return plan_.commit();
  }

 private:
  uint64_t count_records(const Encoder& encoder) {
    std::atomic<uint64_t> count = 0;
    read_rows(job_.table, Pass::preview, "counting", [&](Work& work, Turn&) {
      encode(work, job_.table, nullptr, &encoder);
      count += work.records.size();
      return true;
    });
    return count;
  }

  void split_in_sequence(const PieceLimits& limits) {
    Series series(limits, [&](uint64_t number) {
      return pieces_.open(plan_.piece({}, number), {0, number});
    });
    job_.run("splitting",
             {.encoder = &pieces_.encoder(),
              .deliver = [&](Work& work, Turn& turn) { series.write(work.records, turn); },
              .vectors = Vectors::kept});
    series.finish();
  }

  void group_records(Grouper& grouper, const Encoder& encoder) {
    job_.run(
        "splitting",
        {.keyer = [&](Batch& batch, Records& keys) { encode_group_keys(batch, plan_.by(), keys); },
         .encoder = &encoder,
         .deliver = [&](Work& work, Turn& turn) { grouper.add(work.keys, work.records, turn); },
         .vectors = Vectors::kept});
    grouper.finish();
  }

  // Light writers, which hold nothing but a descriptor, stay open while the input is read.
  void split_by_group(const PieceLimits& limits, bool is_light) {
    constexpr size_t kMostLiveGroups = 2048;
    const Budget& budget = job_.context.budget();
    // A thread that appends a piece also reads the old file and writes the new.
    const size_t busy_files = (options_.output.append ? 5 : 2) * budget.threads + 1;
    const size_t spare_files = budget.open_files - std::min(budget.open_files, busy_files);
    const size_t live = is_light ? std::min(spare_files, kMostLiveGroups) : 0;
    std::deque<Series> groups;
    std::vector<Series*> live_groups(live);  // never moves, as it is read while groups are added
    const auto start = [&](std::vector<std::string> values) {
      const size_t group = groups.size();
      groups.emplace_back(limits, [&, named = plan_.add_group(std::move(values))](uint64_t number) {
        return pieces_.open(plan_.piece(named, number), {named.number, number});
      });
      if (group < live) live_groups[group] = &groups.back();
    };
    const auto write = [](Series& series, RecordSpan records) {
      Turn alone;
      series.write(records, alone);
    };
    Grouper grouper(
        live,
        {start, [&](size_t group, RecordSpan records) { write(*live_groups[group], records); }},
        job_.context);
    group_records(grouper, pieces_.encoder());

    job_.context.begin_phase("writing", groups.size());
    parallel_for(budget.threads, groups.size(), [&](size_t group, Turn&) {
      grouper.replay(group, [&](RecordSpan records) { write(groups[group], records); });
      groups[group].finish();
      job_.context.advance(1);
    });
  }

  void split_into_sheets(const std::string& path) {
    if (options_.output.append && job_.context.env().status(path)) {
      fail_usage(
          "--append cannot add to a workbook of a sheet for each group. Give each group a "
          "workbook, as in -o 'parts/{{COLUMN}}.xlsx', or split the old records with the new.");
    }
    const std::unique_ptr<Writer> book = pieces_.open({.path = path}, {0, 1});
    std::vector<std::string> sheets;
    const auto start = [&](const std::vector<std::string>& values) {
      pieces_.allow(sheets.size() + 1);
      sheets.push_back(fmt::format("{}", fmt::join(values, " ")));
    };
    Grouper grouper(0, {.start = start}, job_.context);
    group_records(grouper, pieces_.encoder());
    job_.context.begin_phase("writing", sheets.size());
    Turn alone;
    for (size_t group = 0; group < sheets.size(); ++group) {
      book->begin_sheet(sheets[group]);
      grouper.replay(group, [&](RecordSpan records) { book->write(records, alone); });
      job_.context.advance(1);
    }
    book->finish();
  }

  const SplitOptions& options_;
  Job& job_;
  SplitPlan plan_;
  Pieces& pieces_;
};

}  // namespace

Report split(const SplitOptions& options) {
  validate(options);
  Job job(options, Job::Writes::pieces);
  if (job.table.first_source() == nullptr) return job.commit({});
  return SplitJob(options, job).run();
}

}  // namespace riffle
