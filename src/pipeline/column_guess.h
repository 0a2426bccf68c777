#pragma once

#include <cstdint>
#include <exception>
#include <functional>

#include "riffle/format/context.h"

namespace riffle {

// Some sources need a pass to find their columns. A job that can start again lets its only input
// take those of its head instead, and the reader throws Wrong at the first record that has another.
struct ColumnGuess {
  struct Wrong : std::exception {
    explicit Wrong(uint64_t offset) : offset(offset) {}

    uint64_t offset;  // of the record's block
  };

  // That of the job; null if it has none.
  static ColumnGuess* of(Context& context) { return share(context, nullptr); }
  // For the job, before its input is inspected.
  static ColumnGuess* share(Context& context, ColumnGuess* guess) {
    return context.once("the guess of columns", [guess] { return guess; });
  }

  bool is_allowed = false;
  bool is_pending = false;  // a source has made it, and some records are still to be read
  uint64_t checked = 0;     // after a wrong one: records before this offset have the head's columns
  std::function<void()> confirm;  // is called once all have been read
};

}  // namespace riffle
