#pragma once

#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "riffle/error.h"
#include "riffle/format/batch.h"
#include "table/column_chunk.h"

// A compiled expression is a tree of typed nodes. Each node works down a chunk of a batch's rows
// in one tight loop, and only on the rows that still need it, so `case` and `and` guard what
// follows them. Nodes are thread-safe.
//
// A value is a Cell (text), a Decimal, a DateTime, a whole number, or a Comparand.

namespace riffle::expr {

// Few enough that a node's values stay in the first cache.
inline constexpr size_t kChunk = 512;

// Places in a chunk, ascending.
using Places = std::vector<uint16_t>;

template <class Keep>
void keep_if(Places& places, Keep keep) {
  size_t kept = 0;
  for (const uint16_t place : places) {
    places[kept] = place;
    kept += keep(place) ? 1 : 0;
  }
  places.resize(kept);
}

// Keeps the places that are among `others`, or those that are not.
void keep_among(Places& places, const Places& others, bool are_among = true);

// A value for each place that was asked for.
template <class T>
class Values {
 public:
  // Only each one's flag is written, which a vector would not promise.
  Values() {
    values_.resize(kChunk);
    for (std::optional<T>& value : values_) std::construct_at(&value, std::nullopt);
  }
  std::optional<T>& operator[](size_t place) { return values_[place]; }
  // Unlike an assignment, it does not look at the old value.
  void set(size_t place, const T& value) { std::construct_at(&values_[place], value); }
  // Has `compute` return straight into the place. A copy of what was just written would stall.
  template <class Compute>
  [[gnu::always_inline]] T& make(size_t place, Compute compute) {
    struct Lazy {
      [[gnu::always_inline]] explicit operator T() const { return compute(); }
      Compute& compute;
    };
    return values_[place].emplace(Lazy{compute});
  }

 private:
  Buffer<std::optional<T>> values_;
};

// Bytes that compare as a value does.
using Comparand = std::string_view;

// Thrown by a function to make its row a bad record.
struct BadValue : std::runtime_error {
  using runtime_error::runtime_error;
};

// The chunk that one thread is working on.
class Frame {
 public:
  // `name` is the column that is being computed, if any.
  Frame(Batch& batch, std::string_view name) : batch(batch), name_(name) {}

  // Calls `work` with all places of each chunk in turn.
  template <class Work>
  void for_each_chunk(Work work) {
    Places places;
    for (first_row_ = 0; first_row_ < batch.size(); first_row_ += kChunk) {
      places.resize(std::min(kChunk, batch.size() - first_row_));
      std::iota(places.begin(), places.end(), 0);
      scratch.clear();
      work(places);
    }
  }

  [[nodiscard]] size_t row(size_t place) const { return first_row_ + place; }

  // A column's values at these places, which last until the next call.
  ColumnChunk& read(size_t column, const Places& places) {
    chunk_.read(batch, column, places.size(),
                [first = first_row_, at = places.data()](size_t i) { return first + at[i]; });
    return chunk_;
  }

  // Removes the places whose rows are bad records.
  void drop_rejected(Places& places) const;

  // Returns what `compute` does for the place, or nothing if that makes a bad record of it.
  template <class Compute>
  [[gnu::always_inline]] auto attempt(size_t place, Compute compute)
      -> std::optional<decltype(compute())> {
    // What failed for good may well take as long to fail again.
    if (has_failed_) [[unlikely]] {
      return std::nullopt;
    }
    try {
      return compute();
    } catch (const BadValue& bad) {
      batch.reject(row(place), name_, bad.what());
    } catch (const Error& error) {
      batch.faults.push_back(
          {.line = batch.line(row(place)), .reason = error.what(), .fatal = true});
      has_failed_ = true;
    }
    return std::nullopt;
  }

  // Where `owner` keeps what holds for all chunks of the batch. It starts empty.
  std::vector<int64_t>& memo(const void* owner) { return memos_[owner]; }

  Batch& batch;
  Arena scratch;  // for text that lasts as long as the chunk

 private:
  std::string_view name_;
  size_t first_row_ = 0;
  bool has_failed_ = false;
  std::map<const void*, std::vector<int64_t>> memos_;
  ColumnChunk chunk_;
};

template <class T>
class Node {
 public:
  virtual ~Node() = default;
  virtual void evaluate(Frame& frame, const Places& places, Values<T>& out) const = 0;
};

template <class T>
using NodePtr = std::shared_ptr<const Node<T>>;

// A node that runs `evaluate(frame, places, out)`.
template <class T, class Evaluate>
NodePtr<T> make_node(Evaluate evaluate) {
  struct Lambda final : Node<T> {
    explicit Lambda(Evaluate evaluate) : run(std::move(evaluate)) {}
    void evaluate(Frame& frame, const Places& places, Values<T>& out) const override {
      run(frame, places, out);
    }
    Evaluate run;
  };
  return std::make_shared<Lambda>(std::move(evaluate));
}

template <class T>
NodePtr<T> constant(std::optional<T> value) {
  return make_node<T>([value](Frame&, const Places& places, Values<T>& out) {
    for (const uint16_t place : places) out[place] = value;
  });
}

// A node that gives `function(scratch, values...)` where none of the arguments is empty. Each
// chunk has its own copy of the function.
template <class Function, class... Argument>
auto lift(const Function& function, NodePtr<Argument>... arguments) {
  using Result = std::invoke_result_t<Function&, Arena&, const Argument&...>;
  return make_node<Result>([=](Frame& frame, const Places& places, Values<Result>& out) {
    Function own = function;
    const auto run = [&](Values<Argument>&&... values) {
      (arguments->evaluate(frame, places, values), ...);
      for (const uint16_t place : places) {
        out[place].reset();
        if (!(values[place] && ...)) continue;
        frame.attempt(place, [&] {
          return &out.make(place, [&] { return own(frame.scratch, *values[place]...); });
        });
      }
    };
    run(Values<Argument>()...);
  });
}

// A condition. It removes the places that do not satisfy it.
using Test = std::function<void(Frame&, Places&)>;

}  // namespace riffle::expr
