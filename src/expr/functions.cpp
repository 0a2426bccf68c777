#include "expr/functions.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

#include "expr/aggregates.h"
#include "expr/arithmetic.h"
#include "expr/compiler.h"
#include "expr/search.h"
#include "expr/text.h"
#include "table/date_format.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle::expr {
namespace {

using Text = const Cell&;

template <class T>
constexpr KeyType kTypeOf = std::is_same_v<T, Decimal>    ? KeyType::number
                            : std::is_same_v<T, DateTime> ? KeyType::date
                                                          : KeyType::text;

Cell string(std::string_view value) { return {value, Kind::string}; }

Syntax literal(Syntax::Kind kind, std::string value) { return {kind, std::move(value)}; }

// A function that is just `body`, whose parameters tell their types. `last` stands for a last
// argument that is left out.
template <class Body, class Result, class... Parameter>
Function plain(std::string_view usage, std::string_view help, Body body, const Syntax& last,
               Result (Body::* /*signature*/)(Arena&, Parameter...) const) {
  return {{usage, help}, kTypeOf<Result>, [=](const Syntax& call, Compiler& compiler) -> AnyNode {
            size_t next = 0;
            const auto argument = [&]() -> const Syntax& {
              return next < call.arguments.size() ? call.arguments[next++] : last;
            };
            const std::tuple nodes{compiler.value<std::decay_t<Parameter>>(argument())...};
            return std::apply([&](const auto&... node) { return lift(body, node...); }, nodes);
          }};
}

template <class Body>
Function plain(std::string_view usage, std::string_view help, Body body, const Syntax& last = {}) {
  return plain(usage, help, body, last, &Body::operator());
}

AnyNode coalesce(const Syntax& call, Compiler& compiler) { return compiler.value<Cell>(call); }

AnyNode regexp_extract(const Syntax& call, Compiler& compiler) {
  Search search(call.arguments[1]);
  size_t group = 0;
  if (call.arguments.size() > 2) {
    const Syntax& number = call.arguments[2];
    while (group <= search.group_count() && std::to_string(group) != number.text) ++group;
    if (number.kind != Syntax::Kind::number || group > search.group_count()) {
      number.position.refuse(
          fmt::format("expected a group's number, from 0 to {}.", search.group_count()));
    }
  }
  return lift(
      [search, group](Arena&, Text value) mutable {
        Regex::Matcher& matcher = search.matcher();
        const std::string_view none = value.text.substr(0, 0);
        return string(matcher.search(value.text) ? matcher.group(group).value_or(none) : none);
      },
      compiler.value<Cell>(call.arguments[0]));
}

AnyNode regexp_replace(const Syntax& call, Compiler& compiler) {
  const bool replaces_all = call.arguments.size() > 3;
  if (replaces_all &&
      (call.arguments[3].kind != Syntax::Kind::text || call.arguments[3].text != "g")) {
    call.arguments[3].position.refuse("expected 'g', which replaces every match.");
  }
  NodePtr<Cell> subject = compiler.value<Cell>(call.arguments[0]);
  return lift(
      [search = Search(call.arguments[1]), replaces_all](Arena& arena, Text value,
                                                         Text with) mutable {
        return string(
            replaced_matches(value.text, search.matcher(), with.text, replaces_all, arena));
      },
      std::move(subject), compiler.value<Cell>(call.arguments[2]));
}

AnyNode strftime(const Syntax& call, Compiler& compiler) {
  const Syntax& pattern = call.arguments[1];
  if (pattern.kind != Syntax::Kind::text)
    pattern.position.refuse("expected a pattern, like '%Y-%m'.");
  return lift(
      [format = std::make_shared<DateFormat>(pattern.text)](Arena& arena, DateTime date) {
        // A format would add a time that its pattern lacks.
        date.has_time = false;
        Bytes& block = arena.with_room(format->longest());
        char* const start = block.end();
        block.set_end(format->write(start, date));
        return string({start, block.end()});
      },
      compiler.value<DateTime>(call.arguments[0]));
}

std::vector<Function> make_functions() {
  using enum Syntax::Kind;
  return {
      {{"coalesce(a, b[, ...])", "The first that is not empty"}, KeyType::text, coalesce},
      plain("abs(number)", "Without its sign",
            [](Arena&, const Decimal& value) { return value.is_negative() ? -value : value; }),
      plain(
          "round(number[, decimals])", "Rounded half away from zero",
          [](Arena&, const Decimal& value, int64_t decimals) {
            return exact(round(value, decimals));
          },
          literal(number, "0")),
      plain(
          "trim(text[, characters])", "Without spaces, or those characters, at its ends",
          [](Arena&, Text value, Text characters) {
            return string(trim_characters(value.text, characters.text));
          },
          literal(text, " \t\u00A0")),
      plain("upper(text)", "In upper case",
            [](Arena& arena, Text value) { return string(upper_case(value.text, arena)); }),
      plain("lower(text)", "In lower case",
            [](Arena& arena, Text value) { return string(lower_case(value.text, arena)); }),
      plain("length(text)", "The number of characters",
            [](Arena&, Text value) { return Decimal{count_characters(value.text)}; }),
      plain(
          "substr(text, start[, length])", "A part; 1 is the first character and -1 the last",
          [](Arena&, Text value, int64_t start, int64_t length) {
            return string(substring(value.text, start, length));
          },
          literal(number, "1e18")),
      plain("replace(text, old, new)", "With each old replaced",
            [](Arena& arena, Text value, Text old, Text with) {
              return string(replaced(value.text, old.text, with.text, arena));
            }),
      plain(
          "lpad(text, length[, fill])", "Filled on the left, or cut, to that length",
          [](Arena& arena, Text value, int64_t length, Text fill) {
            return string(padded_left(value.text, length, fill.text, arena));
          },
          literal(text, " ")),
      {{"regexp_extract(text, 'regex'[, group])", "The first match, or a group of it"},
       KeyType::text,
       regexp_extract},
      {{"regexp_replace(text, 'regex', new[, 'g'])",
        "With the first match replaced, or all with 'g'; \\1 in new is a group"},
       KeyType::text,
       regexp_replace},
      plain("date(date)", "Without its time of day",
            [](Arena&, const DateTime& value) {
              return DateTime{.year = value.year, .month = value.month, .day = value.day};
            }),
      plain("year(date)", "The year",
            [](Arena&, const DateTime& value) { return Decimal{value.year}; }),
      plain("month(date)", "The month, from 1",
            [](Arena&, const DateTime& value) { return Decimal{value.month}; }),
      plain("day(date)", "The day of the month",
            [](Arena&, const DateTime& value) { return Decimal{value.day}; }),
      {{"strftime(date, 'pattern')", "Spelled by a pattern such as '%Y-%m'"},
       KeyType::text,
       strftime},
  };
}

const std::vector<Function>& all_functions() {
  static const std::vector<Function> functions = make_functions();
  return functions;
}

}  // namespace

const Function& function_for(const Syntax& call) {
  std::vector<std::string> names;
  for (const Function& function : all_functions()) {
    if (function.about.name() == call.text) {
      check_arguments(call, function.about.usage);
      return function;
    }
    names.emplace_back(function.about.name());
  }
  if (is_aggregate(call)) {
    call.position.refuse(fmt::format(
        "{} totals many records, so it belongs in group's --agg, and not inside another total.",
        call.text));
  }
  call.position.refuse(fmt::format("there is no function {}.{} The functions are {}.",
                                   shown(call.text), suggestion(call.text, names),
                                   fmt::join(names, ", ")));
}

void check_arguments(const Syntax& call, std::string_view usage) {
  const auto count_in = [](std::string_view part) {
    const bool has_none = part.ends_with('(') || part.ends_with("()");
    return has_none ? 0 : static_cast<size_t>(std::ranges::count(part, ',')) + 1;
  };
  const size_t count = call.arguments.size();
  const bool has_no_limit = usage.find("...") != usage.npos;
  if (count >= count_in(usage.substr(0, usage.find('['))) &&
      (has_no_limit || count <= count_in(usage))) {
    return;
  }
  call.position.refuse(fmt::format("expected {}.", usage));
}

}  // namespace riffle::expr

namespace riffle {

std::vector<FunctionHelp> expression_functions() {
  std::vector<FunctionHelp> list;
  for (const expr::Function& function : expr::all_functions()) {
    list.push_back(function.about);
  }
  return list;
}

}  // namespace riffle
