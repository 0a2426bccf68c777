#include <fmt/format.h>

#include <numeric>

#include "jobs/result.h"
#include "jobs/target.h"
#include "jobs/two_tables.h"
#include "operators/comparison.h"
#include "operators/row_place.h"
#include "riffle/text.h"
#include "table/binary_text.h"
#include "util/strings.h"
#include "view/grid.h"

namespace riffle {
namespace {

Highlight highlight_of(const Difference& difference) {
  if (difference.old_row.cells.empty()) return Highlight::added;
  return difference.new_row.cells.empty() ? Highlight::removed : Highlight::changed;
}

Cell highlighted(Cell cell, Highlight highlight) {
  cell.highlight = highlight;
  return cell;
}

Cell change_cell(const Difference& difference, StoredRows::Writer& out) {
  const Highlight change = highlight_of(difference);
  const std::string_view word = change == Highlight::added     ? "added"
                                : change == Highlight::removed ? "removed"
                                                               : "changed";
  return highlighted({out.arena.add(word), Kind::string}, change);
}

class DiffJob final : public FoldingJob {
 public:
  // With `shows_old`, a changed cell has its old text before its new one.
  DiffJob(const DiffOptions& options, JobSetup setup, bool shows_old)
      : options_(options),
        shows_old_(shows_old),
        tables_(options, std::move(setup),
                [](bool has_old, bool has_new, auto&) { return has_old && has_new; }),
        job_(tables_.job),
        columns_(tables_.left, tables_.right, parse_keys(options.keys), options.shape,
                 interprets_values(tables_.left, Style::standard, options.output)),
        result_(job_) {
    shown_.resize(columns_.size());
    std::iota(shown_.begin(), shown_.end(), 0);
    if (options.cells && !options.keys.empty())
      shown_.assign(columns_.key_pairs().begin(), columns_.key_pairs().end());
  }

  Report write() {
    compare();
    shape_result();
    return result_.write(conclude());
  }

  DiffView view(size_t width, bool has_colour) {
    constexpr uint64_t kMostRows = 1000;
    compare();
    shape_result();
    Grid grid = result_.first_rows(kMostRows);
    DiffView view{result_.commit_unwritten(conclude()), to_text(grid, width, has_colour)};
    const DiffCounts& found = *view.counts.diff;
    if (grid.rows.empty()) view.table.clear();
    if (grid.is_cut) view.table += "...and more; -o FILE, or a pipe, gets them all\n";
    view.table += fmt::format("{} added, {} removed, {} changed, {} the same\n",
                              fmt::group_digits(found.added), fmt::group_digits(found.removed),
                              fmt::group_digits(found.changed), fmt::group_digits(found.same));
    return view;
  }

  Job& job() override { return job_; }
  Result& result() override { return result_; }
  std::vector<Counter*> counters() override {
    return {&counts_.rows[kOld], &counts_.rows[kNew], &counts_.added, &counts_.removed,
            &counts_.changed};
  }

  void read(size_t table, Sorter& sorter) override {
    const auto side = static_cast<Side>(table);
    const Comparison comparison = make_comparison();
    read_side(side, std::bind_front(&Comparison::add, &comparison, side, std::ref(sorter)));
  }

  void fold(Sorter& sorter) override { make_comparison().judge(sorter, describer(), result_.rows); }

  Report conclude() override {
    job_.ledger.exchange(counts_.rows[kOld] + counts_.rows[kNew], 0);
    return {.diff = {{counts_.added, counts_.removed, counts_.changed,
                      counts_.rows[kOld] - counts_.removed - counts_.changed}}};
  }

  Table& shape_result() override {
    Schema schema;
    const auto add = [&](const char* name) {
      schema.push_back({.name = name, .type = Type::string});
    };
    if (!options_.cells) add("change");
    const size_t first = schema.size();
    for (const size_t column : shown_) schema.push_back(columns_.describe(column));
    if (options_.cells) {
      for (const char* name : {"change", "column", "old", "new"}) add(name);
    } else {
      add("changed_columns");
    }
    Table& table = result_.open(std::move(schema), "the differences");
    for (size_t i = 0; i < shown_.size(); ++i) columns_.spelling(shown_[i]).lend(table, first + i);
    table.has_highlights = true;
    tables_.shape_result(table);
    return table;
  }

 private:
  Comparison make_comparison() { return {columns_, !options_.keys.empty(), counts_, job_.context}; }

  void read_side(Side side, std::function<void(Work&, Turn&)> add) {
    job_.run(side == kOld ? "reading" : "comparing", columns_.table(side),
             {.keyer = columns_.keyer(side), .deliver = std::move(add)});
  }

  void compare() {
    Comparison comparison = make_comparison();
    read_side(kOld, std::bind_front(&Comparison::add_old, &comparison));
    comparison.end_old();
    read_side(kNew, std::bind_front(&Comparison::add_new, &comparison));
    comparison.finish(describer(), result_.rows);
  }

  [[nodiscard]] Comparison::Describe describer() const {
    return std::bind_front(options_.cells ? &DiffJob::describe_cells : &DiffJob::describe_row,
                           this);
  }

  // The new row's cell, or a removed row's.
  Cell current_cell(const Difference& difference, size_t column, Arena& arena) const {
    const Side side = difference.new_row.cells.empty() ? kOld : kNew;
    const Difference::Row& row = side == kOld ? difference.old_row : difference.new_row;
    return columns_.spelling(column).unified(row.cells[column], side,
                                             place_of(row.id, columns_.table(side)).source, arena);
  }

  void describe_row(const Difference& difference, StoredRows::Writer& out) const {
    out.add(change_cell(difference, out));
    const Highlight whole = difference.changed.empty() ? highlight_of(difference) : Highlight::none;
    std::string names;
    auto changed = difference.changed.begin();
    for (size_t column = 0; column < columns_.size(); ++column) {
      Cell cell = current_cell(difference, column, out.arena);
      const bool is_changed = changed != difference.changed.end() && *changed == column;
      if (is_changed) {
        names +=
            (changed++ == difference.changed.begin() ? "" : ",") + columns_.describe(column).name;
      }
      if (is_changed && shows_old_) {
        const std::string_view old = difference.old_row.cells[column].text;
        const std::string_view now = difference.new_row.cells[column].text;
        // Without quotes, a change in spaces at the ends could not be seen.
        const std::string_view quote = trim(old) != old || trim(now) != now ? "\"" : "";
        cell = {out.arena.add(fmt::format("{2}{0}{2} → {2}{1}{2}", old, now, quote)), Kind::string};
      }
      out.add(highlighted(cell, is_changed ? Highlight::changed : whole));
    }
    out.add(names, Kind::string);
    out.end_row();
  }

  void describe_cells(const Difference& difference, StoredRows::Writer& out) const {
    const auto begin_row = [&] {
      for (const size_t column : shown_) out.add(current_cell(difference, column, out.arena));
      out.add(change_cell(difference, out));
    };
    for (const size_t column : difference.changed) {
      begin_row();
      out.add(columns_.describe(column).name, Kind::string);
      for (const Difference::Row& row : {difference.old_row, difference.new_row}) {
        const std::string_view text = row.cells[column].text;
        const bool is_binary = columns_.describe(column).type == Type::binary;
        out.add(is_binary ? as_plain_text(text, out.arena) : text, Kind::string);
      }
      out.end_row();
    }
    if (!difference.changed.empty()) return;
    begin_row();
    for (int i = 0; i < 3; ++i) out.add({});
    out.end_row();
  }

  const DiffOptions& options_;
  bool shows_old_;
  TwoTables tables_;
  Job& job_;
  ColumnPairs columns_;
  Result result_;
  std::vector<size_t> shown_;  // the pairs of columns whose values are in the result
  Comparison::Counts counts_;
};

}  // namespace

Report diff(const DiffOptions& options) { return DiffJob(options, {}, false).write(); }

std::unique_ptr<FoldingJob> in_phases(const DiffOptions& options, JobSetup setup) {
  return std::make_unique<DiffJob>(options, std::move(setup), false);
}

DiffView view_diff(const DiffOptions& options, size_t width, bool has_colour) {
  return DiffJob(options, {}, true).view(width, has_colour);
}

}  // namespace riffle
