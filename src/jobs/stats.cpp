#include <atomic>
#include <deque>

#include "expr/conversions.h"
#include "infer/infer.h"
#include "jobs/result.h"
#include "jobs/subtotals.h"
#include "riffle/infer.h"
#include "riffle/totals.h"
#include "table/binary_text.h"
#include "util/parallel.h"
#include "view/stats_text.h"

namespace riffle {
namespace {

// Describes as many columns at a time as fit the memory, which as a rule is all.
class StatsJob {
 public:
  StatsJob(const JobOptions& options, bool wants_histograms)
      : job_(options, Job::Writes::one_output, Job::Shapes::columns),
        table_(job_.table),
        result_(job_) {
    std::optional<TableProfile> profile(table_);
    const size_t count = table_.output().size();
    while (stats_.size() < count) {
      std::vector<ColumnCensus> censuses = take_census(profile ? &*profile : nullptr);
      if (profile) types_ = profile->conclude(table_.output_schema(), job_.context);
      profile.reset();
      measure(std::move(censuses), wants_histograms);
    }
    job_.ledger.exchange(rows_, 0);
  }

  Report write() {
    StoredRows::Writer out(result_.rows);
    out.begin_stretch();
    for (const ColumnStats& stats : stats_) add_row(stats, out);
    out.flush();
    Schema schema;
    for (const char* name : {"name", "type", "count", "empty", "distinct", "min", "max", "sum",
                             "mean", "longest", "commonest"}) {
      schema.push_back({.name = name});
    }
    result_.open(std::move(schema), "the statistics");
    return result_.write({.grouped = rows_});
  }

  StatsView view(size_t width) {
    return {result_.commit_unwritten({.grouped = rows_}), to_text(stats_, rows_, width)};
  }

 private:
  // Of the next columns. A thread that outgrows its memory leaves half of them for later.
  std::vector<ColumnCensus> take_census(TableProfile* profile) {
    struct Part {
      std::vector<ColumnCensus> censuses;
      ColumnChunk chunk;
    };
    const Budget& budget = job_.context.budget();
    const std::span<const size_t> columns = table_.output().subspan(stats_.size());
    std::atomic<size_t> wanted = columns.size();
    std::vector<PerWorker<Part>> parts(budget.threads);
    read_rows(table_, Pass::preview, "counting", [&](Work& work, Turn& turn) {
      refuse_subtotals(work.batch);
      Part& part = parts[turn.worker()];
      part.censuses.resize(wanted);
      uint64_t footprint = 0;
      for (size_t i = 0; i < part.censuses.size(); ++i) {
        part.censuses[i].add(work.batch, columns[i], table_.options.nulls, part.chunk);
        footprint += part.censuses[i].footprint();
        if (footprint > budget.memory / 3 / budget.threads && i > 0)
          part.censuses.resize(i / 2 + 1);
      }
      for (size_t seen = wanted; part.censuses.size() < seen;) {
        wanted.compare_exchange_weak(seen, part.censuses.size());
      }
      if (profile != nullptr) profile->add(work.batch, turn);
      return work.batch.faults.empty() || job_.ledger.policy().goes_on;
    });
    std::vector<ColumnCensus> all(wanted);
    for (Part& part : parts) {
      for (size_t i = 0; i < std::min(all.size(), part.censuses.size()); ++i) {
        all[i].merge(std::exchange(part.censuses[i], {}));
      }
    }
    return all;
  }

  void measure(std::vector<ColumnCensus> censuses, bool wants_histograms) {
    const size_t first = stats_.size();
    std::deque<ColumnMeasure::Plan> plans;
    std::vector<ColumnMeasure> all;
    for (size_t i = 0; i < censuses.size(); ++i) {
      all.emplace_back(plans.emplace_back(types_.schema[first + i], spellings_in(types_, first + i),
                                          std::move(censuses[i]), table_.options.nulls,
                                          wants_histograms));
    }
    std::vector<std::vector<ColumnMeasure>> parts(job_.context.budget().threads);
    const bool is_last = first + all.size() == table_.output().size();
    read_rows(table_, is_last ? Pass::last : Pass::preview, "measuring",
              [&](Work& work, Turn& turn) {
                std::vector<ColumnMeasure>& part = parts[turn.worker()];
                if (part.empty()) part = all;
                ColumnChunk chunk;
                for (size_t i = 0; i < part.size(); ++i)
                  part[i].add(work.batch, table_.output()[first + i], chunk);
                if (!is_last) return work.batch.faults.empty() || job_.ledger.policy().goes_on;
                rows_ += work.batch.size();
                job_.ledger.settle(work, turn);
                return true;
              });
    for (size_t i = 0; i < all.size(); ++i) {
      for (const std::vector<ColumnMeasure>& part : parts) {
        if (!part.empty()) all[i].merge(part[i]);
      }
      stats_.push_back(all[i].finish());
    }
  }

  void add_row(const ColumnStats& stats, StoredRows::Writer& out) const {
    const auto add_number = [&](const std::optional<Decimal>& number) {
      out.add(number ? expr::spelled(*number, out.arena) : Cell());
    };
    const auto add_value = [&](std::string_view value) {
      if (stats.column.type == Type::binary) value = as_plain_text(value, out.arena);
      out.add(value, Kind::string);
    };
    out.add(stats.column.name, Kind::string);
    out.add(type_name(stats.column), Kind::string);
    add_number(Decimal{stats.count});
    add_number(Decimal{rows_ - stats.count});
    out.add(distinct_text(stats), stats.is_distinct_exact ? Kind::number : Kind::string);
    add_value(stats.least);
    add_value(stats.greatest);
    add_number(stats.sum);
    add_number(stats.mean);
    add_number(Decimal{stats.longest});
    add_value(stats.commonest.empty() ? "" : stats.commonest.front().text);
    out.end_row();
  }

  Job job_;
  Table& table_;
  Result result_;
  OutputColumns types_;
  std::vector<ColumnStats> stats_;
  std::atomic<uint64_t> rows_ = 0;
};

}  // namespace

Report stats(const JobOptions& options) { return StatsJob(options, false).write(); }

StatsView view_stats(const JobOptions& options, size_t width) {
  return StatsJob(options, true).view(width);
}

}  // namespace riffle
