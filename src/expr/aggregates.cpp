#include "expr/aggregates.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "expr/arithmetic.h"
#include "expr/compiler.h"
#include "expr/conditions.h"
#include "expr/conversions.h"
#include "expr/functions.h"
#include "infer/column_reader.h"
#include "operators/packed_row.h"
#include "riffle/functions.h"
#include "sort/ordering.h"
#include "sort/vector_keys.h"

namespace riffle::expr {
namespace {

// What all accumulators have: a state for each group, and one for the group being merged.
template <class State>
class States : public Accumulator {
  static_assert(sizeof(State) <= kLargestState);

 public:
  void clear() final { states_.clear(); }

 protected:
  // Calls `update` with each place and its group's state.
  template <class Update>
  void for_each(const Places& places, const Targets& targets, Update update) {
    while (states_.size() < targets.group_count) states_.push_back({});
    State* const states = states_.data();
    for (const uint16_t place : places) __builtin_prefetch(&states[targets.group[place]]);
    for (const uint16_t place : places) update(place, states[targets.group[place]]);
  }
  [[nodiscard]] const State& state(size_t group) const { return states_[group]; }

  State merged{};

 private:
  Buffer<State> states_;
};

class Counts : public States<uint64_t> {
 public:
  void pack(size_t group, Bytes& out) const final { append_varint(state(group), out); }
  void merge(const char*& packed) final { merged += take_varint(packed); }
};

class Count final : public Counts {
 public:
  // With no test, every row counts.
  explicit Count(Test has_value) : has_value_(std::move(has_value)) {}

  void read(Frame& frame, const Places& places) override {
    if (has_value_) has_value_(frame, filled_ = places);
  }
  void add(Frame& /*frame*/, const Places& places, const Targets& targets) override {
    if (has_value_) keep_among(filled_, places);
    for_each(has_value_ ? filled_ : places, targets, [](size_t, uint64_t& count) { ++count; });
  }
  Result finish(Arena& arena) override {
    return {spelled(Decimal{std::exchange(merged, 0)}, arena)};
  }

 private:
  Test has_value_;
  Places filled_;
};

struct SumState {
  Total total;
  uint64_t count = 0;
};

class Sum final : public States<SumState> {
 public:
  Sum(NodePtr<Decimal> term, bool is_mean) : term_(std::move(term)), is_mean_(is_mean) {}

  void read(Frame& frame, const Places& places) override { term_->evaluate(frame, places, terms_); }
  void add(Frame& /*frame*/, const Places& places, const Targets& targets) override {
    for_each(places, targets, [&](size_t place, SumState& sum) {
      if (!terms_[place]) return;
      sum.total.add(*terms_[place]);
      ++sum.count;
    });
  }
  void pack(size_t group, Bytes& out) const override {
    append_varint(state(group).count, out);
    state(group).total.pack(out);
  }

  void merge(const char*& packed) override {
    merged.count += take_varint(packed);
    merged.total.add(Total::take(packed));
  }
  Result finish(Arena& arena) override {
    const SumState sum = std::exchange(merged, {});
    if (sum.count == 0) return {};
    const Decimal total = exact(sum.total.value());
    return {spelled(is_mean_ ? exact(divide(total, {sum.count})) : total, arena)};
  }

 private:
  NodePtr<Decimal> term_;
  bool is_mean_;
  Values<Decimal> terms_;
};

class CountDistinct final : public Counts {
 public:
  explicit CountDistinct(NodePtr<Comparand> key) : key_(std::move(key)) {}

  void read(Frame& frame, const Places& places) override { key_->evaluate(frame, places, keys_); }
  void add(Frame& /*frame*/, const Places& places, const Targets& targets) override {
    for_each(places, targets, [&](size_t place, uint64_t&) {
      if (keys_[place]) targets.sort(place, *keys_[place], {});
    });
  }

  void take_sorted(Comparand key, std::string_view /*value*/) override {
    if (merged > 0 && key == last_) return;
    last_ = key;
    ++merged;
  }
  Result finish(Arena& arena) override {
    return {spelled(Decimal{std::exchange(merged, 0)}, arena)};
  }

 private:
  NodePtr<Comparand> key_;
  Values<Comparand> keys_;
  std::string last_;
};

// It counts the values, and so knows the middle ones as they pass in order.
class Median final : public Counts {
 public:
  explicit Median(NodePtr<Decimal> value) : value_(std::move(value)) {}

  void read(Frame& frame, const Places& places) override {
    value_->evaluate(frame, places, values_);
  }
  void add(Frame& /*frame*/, const Places& places, const Targets& targets) override {
    for_each(places, targets, [&](size_t place, uint64_t& count) {
      if (!values_[place]) return;
      ++count;
      // The decimals tell 1.5 from 1.50, so that it is not left to chance which is in the middle.
      key_.clear();
      append_comparand(*values_[place], key_);
      key_.push_back(static_cast<char>(values_[place]->scale));
      packed_.clear();
      values_[place]->pack(packed_);
      targets.sort(place, key_.view(), packed_.view());
    });
  }

  void take_sorted(Comparand /*key*/, std::string_view value) override {
    const char* packed = value.data();
    if (seen_ == (merged - 1) / 2) low_ = Decimal::take(packed);
    if (seen_++ == merged / 2) high_ = Decimal::take(packed = value.data());
  }
  Result finish(Arena& arena) override {
    seen_ = 0;
    const uint64_t count = std::exchange(merged, 0);
    if (count == 0) return {};
    return {spelled(count % 2 == 1 ? low_ : half(exact(riffle::add(low_, high_))), arena)};
  }

 private:
  static Decimal half(Decimal sum) {
    return sum.units % 2 == 0 ? Decimal{sum.units / 2, sum.scale} : exact(multiply(sum, {5, 1}));
  }

  NodePtr<Decimal> value_;
  Values<Decimal> values_;
  Bytes key_;
  Bytes packed_;
  uint64_t seen_ = 0;
  Decimal low_;
  Decimal high_;
};

struct Champion {
  [[nodiscard]] bool exists() const { return row != RowId(); }

  // A value cannot win if it has a lower rank, or a lower estimate than `floor`.
  uint64_t rank = 0;
  double floor = -std::numeric_limits<double>::infinity();
  Comparand key;
  std::string_view cell;  // packed
  RowId row;
};

// Keeps the value with the least or greatest key, and of those the first or the last.
class Best final : public States<Champion> {
 public:
  struct Rule {
    int wanted_order = -1;
    bool prefers_last = false;
  };

  // `column` is the one that the keys are of, if they are just a column's.
  Best(NodePtr<Comparand> key, NodePtr<Cell> value, Rule rule,
       std::optional<ColumnReader> column = std::nullopt)
      : key_(std::move(key)), value_(std::move(value)), rule_(rule), column_(std::move(column)) {}

  // No stored number makes a bad record, so its key can wait until it may win.
  void read(Frame& frame, const Places& places) override {
    if (column_)
      stored_ = stored_values(frame.batch, column_->column(), column_->parser(frame.batch));
    if (!stored_) key_->evaluate(frame, places, keys_);
  }

  // Values are spelled and kept only for the rows that are still the best when the chunk ends.
  void add(Frame& frame, const Places& all, const Targets& targets) override {
    const Places& places = stored_ ? read_contenders(frame, all, targets) : all;
    const auto row_at = [&](size_t place) {
      return RowId(targets.source, frame.batch.line(frame.row(place)));
    };
    winners_.clear();
    for_each(places, targets, [&](uint16_t place, Champion& best) {
      if (!keys_[place]) return;
      const uint64_t rank = rank_of(*keys_[place]);
      if (rank < best.rank || !beats(*keys_[place], row_at(place), best)) return;
      best = {.rank = rank, .floor = best.floor, .key = *keys_[place], .row = row_at(place)};
      winners_.push_back(place);
    });
    keep_if(winners_,
            [&](size_t place) { return state(targets.group[place]).row == row_at(place); });
    value_->evaluate(frame, winners_, values_);
    for_each(winners_, targets, [&](size_t place, Champion& best) {
      const Cell cell = values_[place].value_or(Cell());
      Bytes& block =
          targets.arena.with_room(best.key.size() + cell.text.size() + 2 * kLongestVarint);
      char* const key = block.end();
      char* const packed = copy_padded(key, best.key);
      block.set_end(packed);
      pack_cell(cell, block);
      best.key = {key, packed};
      best.cell = {packed, block.end()};
    });
  }

  void pack(size_t group, Bytes& out) const override {
    const Champion& best = state(group);
    best.row.pack(out);
    if (!best.exists()) return;
    append_sized(best.key, out);
    append_sized(best.cell, out);
  }

  void merge(const char*& packed) override {
    const RowId row = RowId::unpack(packed);
    if (row == RowId()) return;
    const Comparand key = take_sized(packed);
    const std::string_view cell = take_sized(packed);
    if (!beats(key, row, merged)) return;
    kept_.clear();
    merged = {.key = kept_.add(key), .cell = kept_.add(cell), .row = row};
  }
  Result finish(Arena& /*arena*/) override {
    const Champion best = std::exchange(merged, {});
    const char* packed = best.cell.data();
    return best.exists() ? Result{take_cell(packed), best.row} : Result();
  }

 private:
  const Places& read_contenders(Frame& frame, const Places& places, const Targets& targets) {
    constexpr double kMostError = 1e-14;
    const Estimator estimate(stored_->type());
    contenders_.clear();
    for_each(places, targets, [&, column = *stored_](uint16_t place, Champion& best) {
      const std::optional<int64_t> number = column.number(frame.row(place));
      if (!number) return;
      const double value = estimate(*number) * rule_.wanted_order;
      if (value < best.floor) return;
      best.floor = std::max(best.floor, value - std::abs(value) * kMostError);
      contenders_.push_back(place);
    });
    key_->evaluate(frame, contenders_, keys_);
    return contenders_;
  }

  [[nodiscard]] uint64_t rank_of(Comparand key) const {
    return rule_.wanted_order > 0 ? leading_word(key) : ~leading_word(key);
  }

  [[nodiscard]] bool beats(Comparand key, RowId row, const Champion& best) const {
    if (!best.exists()) return true;
    const int order = compare_padded(key, best.key) * rule_.wanted_order;
    return order != 0 ? order > 0 : (row > best.row) == rule_.prefers_last;
  }

  NodePtr<Comparand> key_;
  NodePtr<Cell> value_;
  Rule rule_;
  std::optional<ColumnReader> column_;
  std::optional<VectorColumn> stored_;
  Places contenders_;
  Values<Comparand> keys_;
  Values<Cell> values_;
  Places winners_;
  Arena kept_;
};

template <class Kind, class... Argument>
Aggregate aggregate(const Argument&... arguments) {
  return [=] { return std::make_unique<Kind>(arguments...); };
}

Aggregate extreme(const Syntax& x, Compiler& compiler, int order) {
  NodePtr<Comparand> key = compiler.comparand(x);
  std::optional<ColumnReader> column;
  if (x.kind == Syntax::Kind::column) {
    column.emplace(compiler.table, compiler.column(x), compiler.type_of(x));
  }
  return aggregate<Best>(key, compiler.standard_value(x), Best::Rule{.wanted_order = order},
                         column);
}

// All values have the same key, so their places decide.
Aggregate outermost(const Syntax& x, Compiler& compiler, bool is_last) {
  const auto key =
      make_node<Comparand>([has_value = compile_has_value(x, compiler)](
                               Frame& frame, const Places& places, Values<Comparand>& out) {
        for (const uint16_t place : places) out[place].reset();
        Places filled = places;
        has_value(frame, filled);
        for (const uint16_t place : filled) out[place] = Cell().text;
      });
  return aggregate<Best>(key, compiler.value<Cell>(x), Best::Rule{.prefers_last = is_last});
}

struct Entry {
  FunctionHelp about;
  Aggregate (*compile)(const Syntax& call, Compiler&);
};

constexpr Entry kAggregates[] = {
    {{"count([x])", "The number of records, or of values"},
     [](const Syntax& call, Compiler& compiler) {
       return aggregate<Count>(
           call.arguments.empty() ? Test() : compile_has_value(call.arguments[0], compiler));
     }},
    {{"count_distinct(x)", "The number of different values"},
     [](const Syntax& call, Compiler& compiler) {
       return aggregate<CountDistinct>(compiler.identity(call.arguments[0]));
     }},
    {{"sum(number)", "The exact total"},
     [](const Syntax& call, Compiler& compiler) {
       return aggregate<Sum>(compiler.value<Decimal>(call.arguments[0]), false);
     }},
    {{"mean(number)", "The average, to 12 decimals"},
     [](const Syntax& call, Compiler& compiler) {
       return aggregate<Sum>(compiler.value<Decimal>(call.arguments[0]), true);
     }},
    {{"median(number)", "The middle value, or half-way between the middle two"},
     [](const Syntax& call, Compiler& compiler) {
       return aggregate<Median>(compiler.value<Decimal>(call.arguments[0]));
     }},
    {{"min(x)", "The least, in the order of a sort"},
     [](const Syntax& call, Compiler& compiler) {
       return extreme(call.arguments[0], compiler, -1);
     }},
    {{"max(x)", "The greatest"},
     [](const Syntax& call, Compiler& compiler) {
       return extreme(call.arguments[0], compiler, 1);
     }},
    {{"first(x)", "The first value that was read, as it is"},
     [](const Syntax& call, Compiler& compiler) {
       return outermost(call.arguments[0], compiler, false);
     }},
    {{"last(x)", "The last"},
     [](const Syntax& call, Compiler& compiler) {
       return outermost(call.arguments[0], compiler, true);
     }},
};

const Entry* entry_for(const Syntax& syntax) {
  const auto* found = std::ranges::find_if(
      kAggregates, [&](const Entry& entry) { return syntax.is_call(entry.about.name()); });
  return found == std::end(kAggregates) ? nullptr : found;
}

}  // namespace

bool is_aggregate(const Syntax& syntax) { return entry_for(syntax) != nullptr; }

Aggregate compile_aggregate(const Syntax& call, Compiler& compiler) {
  const Entry& entry = *entry_for(call);
  check_arguments(call, entry.about.usage);
  return entry.compile(call, compiler);
}

std::optional<size_t> column_passed_on(const Syntax& call, Compiler& compiler) {
  const bool keeps_cells = call.is_call("first") || call.is_call("last");
  return keeps_cells ? column_picked_from(call, compiler) : std::nullopt;
}

std::optional<size_t> column_picked_from(const Syntax& call, Compiler& compiler) {
  const bool picks =
      call.is_call("first") || call.is_call("last") || call.is_call("min") || call.is_call("max");
  if (!picks || call.arguments[0].kind != Syntax::Kind::column) return std::nullopt;
  return compiler.column(call.arguments[0]);
}

}  // namespace riffle::expr

namespace riffle {

std::vector<FunctionHelp> aggregate_functions() {
  std::vector<FunctionHelp> list;
  for (const expr::Entry& entry : expr::kAggregates) list.push_back(entry.about);
  return list;
}

}  // namespace riffle
