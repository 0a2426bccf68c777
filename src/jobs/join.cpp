#include <fmt/ranges.h>

#include <algorithm>

#include "jobs/output.h"
#include "jobs/two_tables.h"
#include "operators/common_spelling.h"
#include "operators/join_step.h"
#include "operators/stored_rows.h"
#include "riffle/text.h"
#include "sort/sorted_stream.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle {
namespace {

using How = JoinOptions::How;

struct KeySpecPair {
  std::vector<KeySpec> left;
  std::vector<KeySpec> right;
};

struct KeyPair {
  MatchKeys left;
  MatchKeys right;
};

// Each item of --on is a key, whose name may be LEFT=RIGHT.
KeySpecPair parse_join_keys(std::span<const std::string> lists) {
  if (lists.empty())
    fail_usage("name the columns to match with --on, as in --on Sku or --on Sku=Code.");
  KeySpecPair specs;
  for (const std::string_view item : list_items(lists)) {
    std::vector<std::string> names;
    std::string modifiers;
    for (const std::string_view side : split_list(item, '=')) {
      const std::string_view name = split_list(side, ':').front();
      names.emplace_back(name);
      modifiers += side.substr(name.size());
    }
    if (names.size() > 2) fail_usage("--on takes NAME or LEFT=RIGHT, not {}.", shown(item));
    specs.left.push_back(parse_keys(std::vector{names.front() + modifiers}).front());
    specs.right.push_back(parse_keys(std::vector{names.back() + modifiers}).front());
  }
  return specs;
}

// The join adds the right's columns to the left table, as one more step of reading it.
class JoinJob final : public PhasedJoin {
 public:
  JoinJob(const JoinOptions& options, JobSetup setup)
      : how_(options.how),
        specs_(parse_join_keys(options.on)),
        tables_(options, std::move(setup), std::bind_front(&JoinJob::is_for_sides, this)),
        job_(tables_.job),
        left_(tables_.left),
        right_(tables_.right),
        keys_(agreed_keys()),
        near_misses_(job_.context),
        unmatched_(job_.context) {
    choose_right_columns();
    add_columns();
  }

  Report run() {
    auto rows = std::make_unique<KeyedRows>(job_.context);
    read_right(std::bind_front(&KeyedRows::add, rows.get()));
    const std::unique_ptr<Lookup> lookup = look_in(std::move(rows));
    join(*lookup);
    Output output(job_, left_, Style::like_input);
    begin_last_pass();
    output.write_all(job_, left_, "joining");
    right_matched_ = lookup->matched_right_rows();
    return output.commit(job_, conclude());
  }

  Job& job() override { return job_; }
  Counter& matched_right_rows() override { return right_matched_; }
  StoredRows& unmatched() override { return unmatched_; }
  NearMisses& near_misses() override { return near_misses_; }
  std::vector<Counter*> counters() override {
    return {&right_rows_,     &right_bytes_,      &right_key_bytes_,      &right_matched_,
            &counts_.matched, &counts_.unmatched, &counts_.matched_often, &counts_.made};
  }
  [[nodiscard]] bool keeps_right() const override {
    return how_ == How::right || how_ == How::full;
  }
  [[nodiscard]] uint64_t right_size() const override {
    constexpr uint64_t kMostForEntry = 64;
    return right_bytes_ + right_key_bytes_ + right_rows_ * kMostForEntry;
  }

  void read(size_t table, Sorter& sorter) override {
    if (table == 0) return add_left_keys(request(nullptr), sorter);
    read_right(std::bind_front(&Sorter::add, &sorter));
  }

  void match(Sorter& sorter, Matches& matches) override {
    right_matched_ += pair_off(request([](std::string_view) {}), sorter, matches);
  }

  std::unique_ptr<Lookup> look_in(std::unique_ptr<KeyedRows> right) override {
    std::unique_ptr<Lookup> lookup;
    store_unmatched(
        [&](const RowUser& store) { lookup = Lookup::make(std::move(right), request(store)); });
    return lookup;
  }

  void store_unmatched(const std::function<void(const RowUser&)>& produce) override {
    StoredRows::Writer writer(unmatched_);
    writer.begin_stretch();
    std::vector<Cell> cells(left_.columns().size());
    produce([&](std::string_view row) {
      const char* from = row.data();
      RowId::unpack(from);
      for (size_t i = 0; i < value_count_; ++i) take_cell(from, cells[first_column_ + i]);
      for (const size_t column : key_columns_) take_cell(from, cells[column]);
      for (const Cell& cell : cells) writer.add(cell);
      writer.end_row();
    });
    writer.flush();
  }

  void join(const Lookup& lookup) override {
    right_read_ = job_.ledger.read();
    // Blocks of the left are made small enough to take their matches, as a rule, in one batch.
    constexpr size_t kShortRow = 24;
    const size_t match_size =
        right_bytes_ / std::max<uint64_t>(right_rows_, 1) + value_count_ * sizeof(Cell);
    left_.allow_growth(match_size / (kShortRow * kGrowth) + 1);

    auto step = std::make_unique<JoinStep>(
        JoinStep::Design{how_, keys_.left, lookup, first_column_, value_count_,
                         kGrowth * job_.context.budget().block_size});
    step_ = step.get();
    left_.steps.add(std::move(step));
    if (keeps_right()) add_unmatched_source();
    tables_.shape_result(left_);
  }

  void begin_last_pass() override { step_->begin_last_pass(counts_, near_misses_); }

  Report conclude() override {
    note_outcome();
    job_.ledger.exchange(counts_.matched + counts_.unmatched + right_rows_, counts_.made);
    return {.left = {{job_.ledger.read() - right_read_, counts_.matched, counts_.unmatched}},
            .right = {{right_read_, right_matched_, right_rows_ - right_matched_}}};
  }

 private:
  static constexpr size_t kGrowth = 6;

  [[nodiscard]] bool keeps_left() const { return how_ == How::left || how_ == How::full; }
  [[nodiscard]] bool only_filters() const { return how_ == How::semi || how_ == How::anti; }

  // What is about a side that may be missing must see the result, where it is empty.
  [[nodiscard]] bool is_for_sides(bool has_left, bool has_right, const std::string& name) const {
    const std::vector<KeySpec>& keys = has_left ? specs_.left : specs_.right;
    const bool is_key = std::ranges::any_of(
        keys, [&](const KeySpec& key) { return folded(key.column) == folded(name); });
    return (has_left && has_right) || is_key || !(has_left ? keeps_right() : keeps_left());
  }

  KeyPair agreed_keys() {
    for (size_t i = 0; i < specs_.left.size(); ++i) {
      const std::string& name = specs_.right[i].column;
      if (right_.columns().empty() || right_.has_column(name) || !left_.has_column(name)) continue;
      fail_usage(
          "{} has no column {}. Its columns are {}. Name the one to match, as in --on {}=NAME.",
          right_.source(0).input.name(), shown(name), shown_list(names_of(right_.columns())),
          printable(specs_.left[i].column));
    }
    agree_on_types(specs_.left, left_, specs_.right, right_);
    constexpr auto kBlank = MatchKeys::Blank::if_any_is_empty;
    return {{specs_.left, left_, kBlank}, {specs_.right, right_, kBlank}};
  }

  // A right row carries its values, and then its keys if it may be written without a left row.
  void choose_right_columns() {
    const Schema schema = right_.output_schema();
    const std::span<const size_t> keys = keys_.right.columns();
    for (size_t i = 0; i < schema.size() && !only_filters(); ++i) {
      if (std::ranges::count(keys, right_.output()[i]) > 0) continue;
      carried_.push_back(right_.output()[i]);
      names_.push_back(schema[i].name);
    }
    value_count_ = carried_.size();
    const bool is_interpreted = interprets_values(left_, Style::like_input, job_.options.output);
    spellings_ = common_spellings(right_, carried_, is_interpreted);
    if (keeps_right()) carry_keys(is_interpreted);
  }

  // They go in the left's key columns, and must not be misread among the values there.
  void carry_keys(bool is_interpreted) {
    std::vector<JointReading> readings;
    for (const size_t column : keys_.right.columns()) {
      const size_t key = readings.size();
      readings.push_back({.parts = {{&right_, column}}});
      if (left_.columns().empty()) continue;
      readings.back().parts.push_back({&left_, keys_.left.columns()[key]});
    }
    read_jointly(readings);
    for (const JointReading& reading : readings) {
      carried_.push_back(reading.parts.front().column);
      spellings_.emplace_back(reading, is_interpreted);
    }
  }

  void read_right(const KeyedConsumer& add) {
    job_.run("reading", right_,
             {.keyer = keys_.right.keyer(), .deliver = [&](Work& work, Turn& turn) {
                Batch& batch = work.batch;
                near_misses_.add_candidates(batch, keys_.right.columns());
                for (size_t i = 0; i < carried_.size(); ++i) {
                  if (!spellings_[i].changes_cells()) continue;
                  for (Cell& cell : batch.derive(carried_[i]))
                    cell = spellings_[i].unified(cell, 0, batch.source(), batch.arena);
                }
                for (size_t row = 0; row < batch.size(); ++row) {
                  RowId(work.batch.source_number, batch.line(row)).pack(work.records.bytes());
                  pack_row(batch, row, carried_, work.records.bytes());
                  work.records.end_record();
                }
                right_rows_ += batch.size();
                right_bytes_ += work.records.view().size();
                right_key_bytes_ += work.keys.view().size();
                add(work.keys, work.records, turn);
              }});
  }

  void add_columns() {
    // An unmatched right row needs a place for its keys.
    for (const KeySpec& key : specs_.left) {
      if (keeps_right()) left_.write_path(key.column);
    }
    key_columns_.assign(keys_.left.columns().begin(), keys_.left.columns().end());
    if (left_.columns().empty() && !right_.columns().empty()) {
      for (const KeySpec& key : specs_.left)
        key_columns_.push_back(left_.add_column({.name = key.column}));
    }
    left_.has_kinds &= only_filters() || right_.has_kinds;
    ColumnFinder taken(left_.output_schema());
    const ColumnFinder own(right_.output_schema());
    first_column_ = left_.columns().size();
    for (size_t i = 0; i < value_count_; ++i) {
      Column column = carried_column(right_.columns()[carried_[i]]);
      column.name = names_[i];
      for (int number = 2;
           taken.find_by_name(column.name) || (number > 2 && own.find_by_name(column.name));) {
        column.name = fmt::format("{}_{}", names_[i], number++);
      }
      taken.add(column.name);
      spellings_[i].lend(left_, left_.add_column(std::move(column)));
    }
  }

  [[nodiscard]] Lookup::Request request(const RowUser& on_unmatched) const {
    return {left_, keys_.left, !only_filters(), keeps_right() ? on_unmatched : nullptr};
  }

  void add_unmatched_source() {
    if (right_.first_source() == nullptr) return;
    left_.add_source(unmatched_.as_source(
        left_.columns(), "the unmatched records of " + right_.source(0).input.name()));
  }

  void note_outcome() {
    if (left_.first_source() == nullptr) return;
    std::vector<std::string> parts;
    if (counts_.unmatched > 0) {
      parts.push_back(fmt::format(
          "{} of {} matched nothing", counted(counts_.unmatched, "record"),
          job_.options.input.paths.size() == 1 ? job_.options.input.paths[0] : "the left"));
    }
    if (counts_.matched_often > 0) {
      parts.push_back(fmt::format("{} matched several, and {} written once for each",
                                  counted(counts_.matched_often, "record"),
                                  counts_.matched_often == 1 ? "is" : "are"));
    }
    if (const std::optional<std::string> near = near_misses_.first()) {
      parts.push_back(fmt::format(
          "keys such as {0} differ from one on the right only in case, spaces or leading zeros, "
          "which --on {1}:nocase:trim or --on {1}:number ignores",
          *near, printable(specs_.left.front().column)));
    }
    if (!parts.empty()) job_.context.note(fmt::format("{}.", fmt::join(parts, "; ")));
  }

  How how_;
  KeySpecPair specs_;
  TwoTables tables_;
  Job& job_;
  Table& left_;
  Table& right_;
  KeyPair keys_;

  std::vector<size_t> carried_;      // the right's working columns
  size_t value_count_ = 0;           // those of them that are not keys
  std::vector<std::string> names_;   // of those
  std::vector<size_t> key_columns_;  // the left's
  size_t first_column_ = 0;          // where the right's values start among the left's
  std::vector<CommonSpelling> spellings_;

  NearMisses near_misses_;
  StoredRows unmatched_;
  JoinStep::Counts counts_;
  JoinStep* step_ = nullptr;
  Counter right_rows_ = 0;
  Counter right_bytes_ = 0;
  Counter right_key_bytes_ = 0;
  Counter right_matched_ = 0;
  uint64_t right_read_ = 0;
};

}  // namespace

Report join(const JoinOptions& options) { return JoinJob(options, {}).run(); }

std::unique_ptr<PhasedJoin> in_phases(const JoinOptions& options, JobSetup setup) {
  return std::make_unique<JoinJob>(options, std::move(setup));
}

}  // namespace riffle
