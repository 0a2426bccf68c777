#include <algorithm>
#include <numeric>

#include "expr/compiler.h"
#include "expr/shaper.h"
#include "jobs/phases.h"
#include "jobs/subtotals.h"
#include "jobs/target.h"
#include "operators/common_spelling.h"
#include "operators/entry_keys.h"
#include "operators/match_keys.h"
#include "operators/row_place.h"
#include "pipeline/encoding_guard.h"
#include "riffle/text.h"
#include "riffle/totals.h"
#include "sort/key_folder.h"
#include "stats/group_table.h"
#include "table/type_details.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle {
namespace {

// A call of an aggregate, and the result's column that has its value.
struct TotalColumn {
  std::string name;  // of the item of --agg that it is in
  Column column;
  bool is_count = false;
  std::optional<CommonSpelling> spelling;  // where it gives a column's cells as they are
};

// Merges the parts of one group into a row of the result. GroupTable describes the parts.
class GroupFold {
 public:
  struct Shared {
    const Table& table;
    const GroupTable::Design& design;
    const std::vector<CommonSpelling>& key_spellings;
    const std::vector<TotalColumn>& totals;
  };

  explicit GroupFold(const Shared& shared) : shared_(shared) {
    for (const expr::Aggregate& make : shared.design.aggregates) accumulators_.push_back(make());
  }
  GroupFold(const GroupFold& other) : GroupFold(other.shared_) {}

  static std::string_view key_of(const Item& item) {
    const char* size = item.value().data();
    return {item.key().data(), take_varint(size)};
  }

  void add(const Item& item, StoredRows::Writer& /*out*/) {
    const char* from = item.value().data();
    const std::string_view rest = item.key().substr(take_varint(from));
    if (!rest.empty()) {
      accumulators_[GroupTable::number_in(rest)]->take_sorted(
          rest.substr(GroupTable::kNumberSize), {from, item.value().data() + item.value().size()});
      return;
    }
    const RowId row = RowId::unpack(from);
    const char* const keys = from;
    for (size_t i = 0; i < shared_.key_spellings.size(); ++i) take_cell(from);
    if (first_ == RowId() || row < first_) {
      first_ = row;
      keys_.clear();
      keys_.append({keys, from});
    }
    for (const auto& accumulator : accumulators_) accumulator->merge(from);
  }

  void end(StoredRows::Writer& out) {
    const char* from = keys_.data();
    for (const CommonSpelling& spelling : shared_.key_spellings) {
      out.add(spelling.unified(take_cell(from), 0, source_of(first_), out.arena));
    }
    for (size_t i = 0; i < accumulators_.size(); ++i) out.add(finish(i, out.arena));
    out.end_row();
    first_ = {};
  }

 private:
  [[nodiscard]] const Source& source_of(RowId row) const {
    return place_of(row, shared_.table).source;
  }

  Cell finish(size_t index, Arena& arena) {
    const TotalColumn& total = shared_.totals[index];
    try {
      const auto [cell, row] = accumulators_[index]->finish(arena);
      return total.spelling && row != RowId()
                 ? total.spelling->unified(cell, 0, source_of(row), arena)
                 : cell;
    } catch (const expr::BadValue& bad) {
      fail("cannot total {} for the group of {}: {}", shown(total.name),
           place_of(first_, shared_.table).locate(), bad.what());
    }
  }

  const Shared& shared_;
  std::vector<std::unique_ptr<expr::Accumulator>> accumulators_;
  RowId first_;
  Bytes keys_;
};

class GroupJob final : public FoldingJob {
 public:
  GroupJob(const GroupOptions& options, JobSetup setup)
      : options_(options),
        specs_(parse_keys(options.by)),
        job_(options, setup.writes, Job::Shapes::nothing, std::move(setup.inferred[0])),
        keys_(specs_, job_.table, MatchKeys::Blank::never),
        result_(job_) {
    design_.key_columns.assign(keys_.columns().begin(), keys_.columns().end());
    key_spellings_ = spellings_of(design_.key_columns);
    parse_totals();
    job_.table.select_used();
    keep_encodings_apart(job_.table);
  }

  Report run() {
    {
      Sorter sorter(Ordering::by_bytes(), job_.context.budget().memory / 2, job_.context);
      read(0, sorter);
      fold(sorter);
    }
    shape_result();
    return result_.write(conclude());
  }

  Job& job() override { return job_; }
  Result& result() override { return result_; }
  std::vector<Counter*> counters() override { return {&grouped_}; }
  [[nodiscard]] std::string_view key_of(const Item& item) const override {
    return GroupFold::key_of(item);
  }

  Report conclude() override {
    job_.ledger.exchange(grouped_, 0);
    return {.grouped = grouped_};
  }

 private:
  std::vector<CommonSpelling> spellings_of(std::span<const size_t> columns) {
    return common_spellings(job_.table, columns,
                            interprets_values(job_.table, Style::standard, options_.output));
  }

  void parse_totals() {
    static const std::vector<std::string> count = {"count = count()"};
    const expr::IsColumn is_column = std::bind_front(&Table::has_column, &job_.table);
    for (const std::string& text : options_.agg.empty() ? count : options_.agg) {
      for (expr::Assignment& item : expr::parse_assignments("--agg", text, is_column, false)) {
        items_.push_back(std::move(item));
      }
    }
    for (expr::Assignment& item : items_) {
      const bool is_total = expr::is_aggregate(item.value);
      extract_totals(item.value, item.name);
      if (is_total) totals_.back().column.name = item.name;
      whole_totals_.push_back(is_total ? std::optional(totals_.size() - 1) : std::nullopt);
    }
  }

  // Replaces each call of an aggregate with a column of the result, which no user could name.
  // NOLINTNEXTLINE(misc-no-recursion): the parser bounds the depth
  void extract_totals(expr::Syntax& syntax, const std::string& name) {
    using Is = expr::Syntax::Kind;
    if (syntax.kind == Is::column && !is_key_or_earlier(syntax, name)) {
      syntax.position.refuse(
          fmt::format("a group has many values of this column. Total them, such as sum({0}) or "
                      "first({0}), or add it to --by.",
                      printable(syntax.text)));
    }
    if (!expr::is_aggregate(syntax)) {
      if (syntax.is_call("avg")) syntax.position.refuse("the average is called mean.");
      for (expr::Syntax& argument : syntax.arguments) extract_totals(argument, name);
      return;
    }
    TotalColumn& total =
        totals_.emplace_back(TotalColumn{name, {.name = hidden_name(totals_.size())}});
    expr::Compiler compiler(job_.table);
    const bool has_input = !job_.table.columns().empty();
    design_.aggregates.push_back(has_input ? expr::compile_aggregate(syntax, compiler) : nullptr);
    if (const auto column = has_input ? expr::column_passed_on(syntax, compiler) : std::nullopt) {
      total.spelling = spellings_of({&*column, 1}).front();
    }
    if (const auto column = has_input ? expr::column_picked_from(syntax, compiler) : std::nullopt) {
      // Inference could not tell these types from the values.
      const Column& own = job_.table.columns()[*column];
      if (own.type == Type::binary || own.type == Type::nested) copy_type(total.column, own);
    }
    total.is_count = syntax.text.starts_with("count");
    syntax = {Is::column, total.column.name, {}, syntax.position};
  }

  static std::string hidden_name(size_t number) { return fmt::format("{}total {}", '\0', number); }

  bool is_key_or_earlier(const expr::Syntax& column, const std::string& item_name) {
    for (const expr::Assignment& item : items_) {
      if (&item.name == &item_name) break;
      if (folded(item.name) == folded(column.text)) return true;
    }
    return job_.table.columns().empty() ||
           std::ranges::count(design_.key_columns, expr::Compiler(job_.table).column(column)) > 0;
  }

  void read(size_t /*table*/, Sorter& sorter) override {
    constexpr uint64_t kMostForTable = uint64_t{24} << 20;
    const Budget& budget = job_.context.budget();
    design_.memory = std::min(budget.memory / 6 / budget.threads, kMostForTable);
    std::vector<PerWorker<std::optional<GroupTable>>> tables(budget.threads);
    std::vector<PerWorker<EntryKeys>> entry_keys(budget.threads);
    const auto add = [&](Work& work, Turn& turn) {
      refuse_subtotals(work.batch);
      const std::span<const uint32_t> key_numbers =
          entry_keys[turn.worker()].encode(keys_, work.batch, work.keys);
      if (key_numbers.empty()) encode(work, job_.table, keys_.keyer(), nullptr);
      std::optional<GroupTable>& table = tables[turn.worker()];
      if (!table) table.emplace(design_, sorter, turn.worker());
      table->add(work, key_numbers);
      grouped_ += work.batch.size();
    };
    job_.run("grouping", {.verify = add, .vectors = Vectors::kept});
    parallel_for(budget.threads, tables.size(), [&](size_t worker, Turn&) {
      if (tables[worker]) tables[worker]->flush();
      tables[worker].reset();
    });
  }

  void fold(Sorter& sorter) override {
    if (grouped_ == 0 && specs_.empty()) add_empty_group();
    if (grouped_ == 0) return;
    const GroupFold::Shared shared{job_.table, design_, key_spellings_, totals_};
    fold_keys(sorter, GroupFold(shared), [&](size_t /*worker*/, auto fold_into) {
      StoredRows::Writer out(result_.rows);
      fold_into(out);
      out.flush();
    });
  }

  // With no key, even no records are a group.
  void add_empty_group() {
    StoredRows::Writer out(result_.rows);
    out.begin_stretch();
    for (const TotalColumn& total : totals_) out.add(total.is_count ? "0" : "", Kind::number);
    out.end_row();
    out.flush();
  }

  Table& shape_result() override {
    Schema schema;
    for (const size_t column : design_.key_columns)
      schema.push_back(carried_column(job_.table.columns()[column]));
    for (size_t i = schema.size(); i < specs_.size(); ++i)
      schema.push_back({.name = specs_[i].column});
    ColumnFinder taken(schema);
    for (const expr::Assignment& item : items_) {
      if (taken.find_by_name(item.name)) {
        fail_usage("two columns would be named {}. Give --agg another name, as in NAME = EXPR.",
                   shown(item.name));
      }
      taken.add(item.name);
    }
    for (const TotalColumn& total : totals_) schema.push_back(total.column);
    Table& table = result_.open(std::move(schema), "the groups");
    for (size_t i = 0; i < key_spellings_.size(); ++i) key_spellings_[i].lend(table, i);
    for (size_t i = 0; i < totals_.size(); ++i) {
      if (totals_[i].spelling) totals_[i].spelling->lend(table, specs_.size() + i);
    }

    std::vector<size_t> order(specs_.size());
    std::iota(order.begin(), order.end(), 0);
    expr::Shaper shaper(table);
    for (size_t i = 0; i < items_.size(); ++i) {
      if (!whole_totals_[i]) shaper.set(items_[i]);
      order.push_back(whole_totals_[i] ? specs_.size() + *whole_totals_[i]
                                       : table.output().size() - 1);
    }
    table.reorder_output(order);
    table.select(options_.shape);
    return table;
  }

  const GroupOptions& options_;
  std::vector<KeySpec> specs_;
  Job job_;
  MatchKeys keys_;
  std::vector<CommonSpelling> key_spellings_;
  std::vector<expr::Assignment> items_;
  std::vector<TotalColumn> totals_;
  // For each item, the total that is all of it, and so needs no computing.
  std::vector<std::optional<size_t>> whole_totals_;
  GroupTable::Design design_;
  Result result_;
  Counter grouped_ = 0;  // the records that went into the groups
};

}  // namespace

Report group(const GroupOptions& options) { return GroupJob(options, {}).run(); }

std::unique_ptr<FoldingJob> in_phases(const GroupOptions& options, JobSetup setup) {
  return std::make_unique<GroupJob>(options, std::move(setup));
}

}  // namespace riffle
