#pragma once

#include "expr/decimal.h"
#include "expr/node.h"
#include "table/date.h"

namespace riffle::expr {

// For + - * / and %.
NodePtr<Decimal> arithmetic(char symbol, NodePtr<Decimal> left, NodePtr<Decimal> right);

// `sign` is 1 or -1.
NodePtr<DateTime> days_later(NodePtr<DateTime> date, NodePtr<int64_t> days, int sign);

// With a fraction, where the times of day differ.
NodePtr<Decimal> days_between(NodePtr<DateTime> later, NodePtr<DateTime> earlier);

// The result of a decimal operation. Throws BadValue if it overflowed.
inline Decimal exact(const std::optional<Decimal>& result) {
  if (!result) [[unlikely]] {
    throw BadValue("the result would have more than 38 digits. Round what it is made of.");
  }
  return {result->units, result->scale};
}

}  // namespace riffle::expr
