#include "expr/arithmetic.h"

namespace riffle::expr {
namespace {

Decimal divisor(Decimal value) {
  if (!value.is_zero()) return value;
  throw BadValue(
      "division by zero. Guard against it with case when ... = 0 then ... else ... end.");
}

Int128 nanoseconds(const DateTime& date) {
  return Int128{date.seconds()} * 1'000'000'000 + date.nanosecond;
}

}  // namespace

NodePtr<Decimal> arithmetic(char symbol, NodePtr<Decimal> left, NodePtr<Decimal> right) {
  const auto node = [&](auto operation) {
    return lift([=](Arena&, const Decimal& a, const Decimal& b) { return exact(operation(a, b)); },
                std::move(left), std::move(right));
  };
  switch (symbol) {
    case '+':
      return node([](const Decimal& a, const Decimal& b) { return add(a, b); });
    case '-':
      return node([](const Decimal& a, const Decimal& b) { return add(a, -b); });
    case '*':
      return node([](const Decimal& a, const Decimal& b) { return multiply(a, b); });
    case '/':
      return node([](const Decimal& a, const Decimal& b) { return divide(a, divisor(b)); });
    default:
      return node([](const Decimal& a, const Decimal& b) { return remainder(a, divisor(b)); });
  }
}

NodePtr<DateTime> days_later(NodePtr<DateTime> date, NodePtr<int64_t> days, int sign) {
  const int64_t first = DateTime{.year = 0}.days();
  const int64_t last = DateTime{.year = 9999, .month = 12, .day = 31}.days();
  return lift(
      [=](Arena&, DateTime value, int64_t count) {
        const Int128 day = value.days() + Int128{count} * sign;
        if (day < first || day > last)
          throw BadValue("the date would lie outside the years 0 to 9999.");
        const DateTime moved = DateTime::from_days(static_cast<int64_t>(day));
        value.year = moved.year;
        value.month = moved.month;
        value.day = moved.day;
        return value;
      },
      std::move(date), std::move(days));
}

NodePtr<Decimal> days_between(NodePtr<DateTime> later, NodePtr<DateTime> earlier) {
  return lift(
      [](Arena&, const DateTime& a, const DateTime& b) {
        if (!a.has_time && !b.has_time) return Decimal{a.days() - b.days()};
        return exact(divide({nanoseconds(a) - nanoseconds(b), 9}, {DateTime::kSecondsInDay}));
      },
      std::move(later), std::move(earlier));
}

}  // namespace riffle::expr
