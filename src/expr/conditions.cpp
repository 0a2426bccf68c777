#include "expr/conditions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "expr/conversions.h"
#include "expr/literals.h"
#include "expr/search.h"
#include "expr/vector_tests.h"
#include "infer/column_reader.h"

// NOLINTBEGIN(misc-no-recursion): the parser bounds the depth
namespace riffle::expr {
namespace {

using Is = Syntax::Kind;

unsigned outcomes_of(const Syntax& syntax) {
  if (syntax.kind != Is::call || syntax.text.find_first_not_of("<=>") != std::string::npos)
    return 0;
  const auto has = [&](char sign) { return syntax.text.find(sign) != std::string::npos; };
  return (has('<') ? kLess : 0) | (has('=') ? kEqual : 0) | (has('>') ? kGreater : 0);
}

unsigned mirrored(unsigned accepted) {
  return accepted == kEqual ? accepted : accepted ^ (kLess | kGreater);
}

Test all_of(std::vector<Test> parts) {
  return [parts = std::move(parts)](Frame& frame, Places& places) {
    for (const Test& part : parts) part(frame, places);
  };
}

Test negation(Test part) {
  return [part = std::move(part)](Frame& frame, Places& places) {
    Places holding = places;
    part(frame, holding);
    keep_among(places, holding, false);
  };
}

Test any_of(std::vector<Test> parts) {
  if (parts.size() == 1) return std::move(parts.front());
  for (Test& part : parts) part = negation(std::move(part));
  return negation(all_of(std::move(parts)));
}

// The values of one side of a comparison.
class Side {
 public:
  Side(const Syntax& syntax, KeyType type, Compiler& compiler)
      : node_(compiler.comparand(syntax, type)), is_text_(type == KeyType::text) {}

  void evaluate(Frame& frame, const Places& places, Values<Comparand>& out) const {
    node_->evaluate(frame, places, out);
    if (!is_text_) return;
    for (const uint16_t place : places) out[place] = out[place].value_or(Cell().text);
  }

  template <class Holds>
  [[nodiscard]] Test test(Holds holds) const {
    return [side = *this, holds](Frame& frame, Places& places) {
      Values<Comparand> values;
      side.evaluate(frame, places, values);
      keep_if(places, [&](size_t place) { return values[place] && holds(*values[place]); });
    };
  }

 private:
  NodePtr<Comparand> node_;
  bool is_text_;
};

// The type in which `subject` is compared with a literal. `orders`: by more than equality.
KeyType type_for(const Syntax& subject, const Syntax& literal, bool orders, Compiler& compiler) {
  if (literal.kind != Is::text) return compiler.type_of(literal);
  const KeyType spelled = apparent_type(literal.text);
  const bool is_column = subject.kind == Is::column;
  // So zip = '00501' asks for just that text.
  if (is_column && spelled == KeyType::number && !orders) return KeyType::text;
  if (is_column) {
    const Column& known = compiler.table.columns()[compiler.column(subject)];
    if (DateTime date;
        is_date(known.type) && DateFormat(known.date_format).parse(literal.text, date)) {
      return KeyType::date;
    }
  }
  if (!orders && spelled == KeyType::text) return KeyType::text;
  const KeyType type = compiler.type_of(subject);
  // The bytes of numbers and dates are in no useful order, so a literal must then be one too.
  return type == spelled || (orders && !literal.text.empty()) ? type : KeyType::text;
}

std::string bytes_of(const Syntax& literal, const Syntax& subject, KeyType type,
                     Compiler& compiler) {
  if (subject.kind != Is::column) return comparand_of(literal, Parsers(type, {}, {}));
  return comparand_of(literal,
                      ColumnReader(compiler.table, compiler.column(subject), type).parsers());
}

// In qty = "2", the writer means a value far more often than the second column.
void refuse_number_as_name(const Syntax& left, const Syntax& right, Compiler& compiler) {
  const auto is_numbered = [&](const Syntax& side) {
    return side.kind == Is::column && std::ranges::all_of(side.text, is_digit) &&
           trim(compiler.table.columns()[compiler.column(side)].name) != side.text;
  };
  if (!is_numbered(right) || is_numbered(left)) return;
  right.position.refuse(
      fmt::format("double quotes name a column, here column {0}. Write the value as {0} or '{0}', "
                  "or the column by its name.",
                  right.text));
}

Test comparison(const Syntax& left, const Syntax& right, unsigned accepted, Compiler& compiler) {
  if (left.is_literal() && !right.is_literal()) {
    return comparison(right, left, mirrored(accepted), compiler);
  }
  refuse_number_as_name(left, right, compiler);
  if (right.is_literal()) {
    const KeyType type = type_for(left, right, accepted != kEqual, compiler);
    const Side side(left, type, compiler);
    const auto arena = std::make_shared<Arena>();
    return side.test([arena, literal = arena->add(bytes_of(right, left, type, compiler)), accepted](
                         Comparand value) { return (outcome(value, literal) & accepted) != 0; });
  }

  // A computed number or date makes one of the other side. Two columns must agree by themselves.
  KeyType type = compiler.type_of(left);
  const KeyType other = compiler.type_of(right);
  if (type != other && (left.kind == Is::column || type == KeyType::text)) {
    type = right.kind != Is::column && other != KeyType::text    ? other
           : left.kind == Is::column && right.kind == Is::column ? KeyType::text
                                                                 : std::max(type, other);
  }
  const std::array<Side, 2> sides = {Side(left, type, compiler), Side(right, type, compiler)};
  return [sides, accepted](Frame& frame, Places& places) {
    Values<Comparand> a;
    Values<Comparand> b;
    sides[0].evaluate(frame, places, a);
    sides[1].evaluate(frame, places, b);
    keep_if(places, [&](size_t place) {
      return a[place] && b[place] && (outcome(*a[place], *b[place]) & accepted) != 0;
    });
  };
}

Test membership(const Syntax& subject, std::span<const Syntax> list, Compiler& compiler) {
  constexpr size_t kShortList = 8;
  std::map<KeyType, std::vector<std::string>> literals;
  for (const Syntax& item : list) {
    if (!item.is_literal())
      item.position.refuse("expected a number, a date, or text in single quotes.");
    const KeyType type = type_for(subject, item, false, compiler);
    literals[type].push_back(bytes_of(item, subject, type, compiler));
  }
  // Text comes first, so that in (5, 'tbc') does not reject tbc as no number.
  std::vector<Test> parts;
  for (auto& entry : literals) {
    std::ranges::sort(entry.second);
    parts.push_back(
        Side(subject, entry.first, compiler).test([sorted = entry.second](Comparand value) {
          if (sorted.size() > kShortList)
            return std::binary_search(sorted.begin(), sorted.end(), value);
          return std::ranges::find(sorted, value) != sorted.end();
        }));
  }
  return any_of(std::move(parts));
}

Test match(NodePtr<Cell> subject, const Syntax& pattern) {
  return [subject = std::move(subject), search = Search(pattern)](Frame& frame, Places& places) {
    Search own = search;
    Values<Cell> cells;
    subject->evaluate(frame, places, cells);
    keep_if(places, [&](size_t place) {
      const std::string_view text = cells[place].value_or(Cell()).text;
      return frame.attempt(place, [&] { return own.matcher().search(text); }).value_or(false);
    });
  };
}

// One that is not made of others.
Test compile_simple_test(const Syntax& syntax, Compiler& compiler) {
  const std::span<const Syntax> arguments = syntax.arguments;
  if (const unsigned accepted = outcomes_of(syntax)) {
    return comparison(arguments[0], arguments[1], accepted, compiler);
  }
  if (syntax.is_call("in")) return membership(arguments[0], arguments.subspan(1), compiler);
  if (syntax.is_call("~")) return match(compiler.value<Cell>(arguments[0]), arguments[1]);
  if (syntax.is_call("is empty")) return negation(compile_has_value(arguments[0], compiler));
  if (syntax.is_call("is true") || syntax.is_call("is false")) {
    return as_test(compiler.value<Cell>(arguments[0]), syntax.is_call("is true"));
  }
  if (syntax.is_literal() || compiler.type_of(syntax) != KeyType::text) {
    syntax.position.refuse("expected a condition, with one of = != < <= > >= ~ in or is.");
  }
  return as_test(compiler.value<Cell>(syntax), true);
}

}  // namespace

bool is_condition(const Syntax& syntax) {
  constexpr std::array<std::string_view, 8> kOthers = {"and", "or",       "not",     "in",
                                                       "~",   "is empty", "is true", "is false"};
  return outcomes_of(syntax) != 0 ||
         (syntax.kind == Is::call && std::ranges::count(kOthers, syntax.text) > 0);
}

Test compile_test(const Syntax& syntax, Compiler& compiler) {
  if (syntax.is_call("not")) return negation(compile_test(syntax.arguments[0], compiler));
  if (syntax.is_call("and") || syntax.is_call("or")) {
    std::vector<Test> parts;
    for (const Syntax& part : syntax.arguments) parts.push_back(compile_test(part, compiler));
    return syntax.is_call("and") ? all_of(std::move(parts)) : any_of(std::move(parts));
  }
  Test test = compile_simple_test(syntax, compiler);
  if (const std::set<size_t> columns = columns_in(syntax, compiler); columns.size() == 1) {
    test = once_for_each_entry(*columns.begin(), std::move(test));
  }
  if (outcomes_of(syntax) == 0) return test;
  std::vector<ColumnComparison> plain = column_comparisons(syntax, compiler);
  return plain.empty() ? test : by_stored_numbers(std::move(plain.front()), std::move(test));
}

std::set<size_t> columns_in(const Syntax& syntax, Compiler& compiler) {
  std::set<size_t> columns;
  syntax.for_each_column([&](const Syntax& name) { columns.insert(compiler.column(name)); });
  return columns;
}

std::vector<ColumnComparison> column_comparisons(const Syntax& syntax, Compiler& compiler) {
  std::vector<ColumnComparison> comparisons;
  const auto add = [&](const Syntax& subject, const Syntax& literal, unsigned accepted) {
    if (subject.kind != Is::column || !literal.is_literal()) return;
    const KeyType type = type_for(subject, literal, accepted != kEqual, compiler);
    ColumnReader reader(compiler.table, compiler.column(subject), type);
    const std::string bytes = comparand_of(literal, reader.parsers());
    comparisons.emplace_back(std::move(reader), bytes, accepted);
  };
  const std::span<const Syntax> arguments = syntax.arguments;
  if (const unsigned accepted = outcomes_of(syntax)) {
    add(arguments[0], arguments[1], accepted);
    add(arguments[1], arguments[0], mirrored(accepted));
  } else if (syntax.is_call("in")) {
    for (const Syntax& item : arguments.subspan(1)) add(arguments[0], item, kEqual);
  }
  return comparisons;
}

Test compile_has_value(const Syntax& syntax, Compiler& compiler) {
  const KeyType type = syntax.kind == Is::column ? compiler.type_of(syntax) : KeyType::text;
  return [value = compiler.value<Cell>(syntax), parser = ValueParser(type, {}, {})](
             Frame& frame, Places& places) {
    Values<Cell> cells;
    value->evaluate(frame, places, cells);
    keep_if(places,
            [&](size_t place) { return cells[place] && !parser.is_missing(*cells[place]); });
  };
}

}  // namespace riffle::expr
// NOLINTEND(misc-no-recursion)
