#include <atomic>
#include <deque>
#include <ranges>

#include "expr/conversions.h"
#include "infer/infer.h"
#include "jobs/result.h"
#include "jobs/subtotals.h"
#include "riffle/infer.h"
#include "riffle/totals.h"
#include "stats/census.h"
#include "table/binary_text.h"
#include "util/parallel.h"
#include "view/stats_text.h"

namespace riffle {
namespace {

void lower(std::atomic<size_t>& value, size_t most) {
  for (size_t seen = value; most < seen;) value.compare_exchange_weak(seen, most);
}

// One pass counts each column's values, infers its type, and measures it as the type that its head
// suggests. A second reads only the columns for which that was wrong, or whose commonest value is
// still in doubt. As many columns are taken at a time as fit the memory, which as a rule is all.
class StatsJob {
 public:
  StatsJob(const JobOptions& options, bool wants_histograms)
      : job_(options, Job::Writes::one_output, Job::Shapes::columns),
        table_(job_.table),
        result_(job_),
        wants_histograms_(wants_histograms) {
    std::optional<TableProfile> profile;
    if (std::ranges::all_of(table_.output_schema(), is_settled)) {
      types_ = known_columns(table_.output_schema(), table_);
    } else {
      types_ = infer_from_head(table_, options.resources).columns;
      profile.emplace(table_);
    }
    while (stats_.size() < table_.output().size()) {
      std::vector<Survey> surveys = survey(profile ? &*profile : nullptr);
      if (profile) types_ = profile->conclude(table_.output_schema(), job_.context);
      profile.reset();
      conclude(std::move(surveys));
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
  // What the first pass finds of a column.
  struct Survey {
    const ColumnMeasure::Plan* plan;
    ColumnMeasure measure{*plan};
    ColumnCensus census;
  };
  // What is left for the second.
  struct Review {
    size_t column;                         // among the output's
    std::optional<ColumnMeasure> measure;  // unless the survey's stands
    Commonest commonest;
  };

  const ColumnMeasure::Plan& make_plan(size_t column) {
    return plans_.emplace_back(types_.schema[column].type, spellings_in(types_, column),
                               table_.options.nulls, wants_histograms_);
  }

  // Of the next columns. A thread that outgrows its memory leaves half of them for later.
  std::vector<Survey> survey(TableProfile* profile) {
    struct Part {
      std::vector<Survey> surveys;
      ValueChunks chunk;
      std::vector<uint16_t> news;
    };
    const Budget& budget = job_.context.budget();
    const bool is_first = stats_.empty();
    const std::span<const size_t> columns = table_.output().subspan(stats_.size());
    plans_.clear();
    for (size_t i = 0; i < columns.size(); ++i) make_plan(stats_.size() + i);
    std::atomic<size_t> wanted = columns.size();
    std::vector<PerWorker<Part>> parts(budget.threads);
    const auto add = [&](Work& work, Turn& turn) {
      refuse_subtotals(work.batch);
      auto& [surveys, chunk, news] = static_cast<Part&>(parts[turn.worker()]);
      uint64_t footprint = 0;
      for (size_t i = 0; i < wanted; ++i) {
        Survey& own = i < surveys.size() ? surveys[i] : surveys.emplace_back(Survey{&plans_[i]});
        for (chunk.start(work.batch, columns[i]); chunk.next();) {
          own.census.add(chunk, table_.options.nulls, news);
          own.measure.add(chunk, news);
        }
        footprint += own.census.footprint();
        if (footprint > budget.memory / 3 / budget.threads && i > 0) lower(wanted, i / 2 + 1);
      }
      while (surveys.size() > wanted) surveys.pop_back();
      if (profile != nullptr) profile->add(work.batch, turn);
      if (is_first) {
        rows_ += work.batch.size();
        job_.ledger.settle(work, turn);
      }
      return true;
    };
    read_rows(table_, Pass::preview, "measuring", add,
              profile != nullptr ? Vectors::spelled : Vectors::kept);
    std::vector<Survey> all;
    for (size_t i = 0; i < wanted; ++i) {
      Survey& whole = all.emplace_back(Survey{&plans_[i]});
      for (Part& part : parts) {
        if (part.surveys.empty()) continue;
        whole.measure.merge(part.surveys[i].measure);
        whole.census.merge(std::exchange(part.surveys[i].census, {}));
      }
    }
    return all;
  }

  void conclude(std::vector<Survey> surveys) {
    const size_t first = stats_.size();
    std::vector<Tally> tallies;
    std::vector<Review> reviews;
    for (size_t column = first; Survey& survey : surveys) {
      const Tally& tally = tallies.emplace_back(survey.census.finish(types_.schema[column]));
      const ColumnMeasure::Plan& plan = make_plan(column);
      Review& review = reviews.emplace_back(Review{column++, std::nullopt, Commonest(tally)});
      if (!plan.is_like(*survey.plan)) review.measure.emplace(plan);
    }
    carry_out(reviews);
    for (size_t i = 0; i < surveys.size(); ++i) {
      const ColumnMeasure& measure = reviews[i].measure ? *reviews[i].measure : surveys[i].measure;
      stats_.push_back(measure.finish(types_.schema[first + i], tallies[i]));
      stats_.back().commonest = reviews[i].commonest.finish();
    }
  }

  void carry_out(std::vector<Review>& reviews) {
    const auto needs_pass = [](const Review& review) {
      return review.measure || review.commonest.needs_pass();
    };
    if (std::ranges::none_of(reviews, needs_pass)) return;
    std::vector<std::vector<Review>> parts(job_.context.budget().threads);
    const auto add = [&](Work& work, Turn& turn) {
      std::vector<Review>& part = parts[turn.worker()];
      if (part.empty()) part = reviews;
      ValueChunks chunk;
      for (Review& review : part | std::views::filter(needs_pass)) {
        for (chunk.start(work.batch, table_.output()[review.column]); chunk.next();) {
          if (review.measure) review.measure->add(chunk, chunk.places());
          if (review.commonest.needs_pass()) review.commonest.add(chunk, table_.options.nulls);
        }
      }
      return true;
    };
    read_rows(table_, Pass::preview, "measuring again", add, Vectors::kept);
    for (const std::vector<Review>& part : parts) {
      for (size_t i = 0; i < part.size(); ++i) {
        if (part[i].measure) reviews[i].measure->merge(*part[i].measure);
        if (part[i].commonest.needs_pass()) reviews[i].commonest.merge(part[i].commonest);
      }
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
  bool wants_histograms_;
  OutputColumns types_;  // a guess, until the first pass ends
  std::deque<ColumnMeasure::Plan> plans_;
  std::vector<ColumnStats> stats_;
  std::atomic<uint64_t> rows_ = 0;
};

}  // namespace

Report stats(const JobOptions& options) { return StatsJob(options, false).write(); }

StatsView view_stats(const JobOptions& options, size_t width) {
  return StatsJob(options, true).view(width);
}

}  // namespace riffle
