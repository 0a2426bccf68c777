#include "expr/syntax.h"

#include <algorithm>
#include <array>

#include "expr/scanner.h"
#include "table/values.h"
#include "util/fail.h"
#include "util/strings.h"

// NOLINTBEGIN(misc-no-recursion): a tree is at most kDeepest levels deep
namespace riffle::expr {
namespace {

constexpr size_t kDeepest = 256;

using Is = Syntax::Kind;

template <class... Arguments>
Syntax call(std::string_view name, const Position& position, Arguments... arguments) {
  Syntax syntax{.text = std::string(name), .position = position};
  (syntax.arguments.push_back(std::move(arguments)), ...);
  return syntax;
}

Syntax negated_if(bool negates, Syntax test) {
  const Position position = test.position;
  return negates ? call("not", position, std::move(test)) : std::move(test);
}

bool is_number(std::string_view word) {
  Number number;
  return word.find_first_not_of("0123456789.eE+-") == word.npos && parse_number(word, '.', number);
}

// One function for each level of precedence, from the loosest. Each takes the depth so far.
class Parser {
 public:
  Parser(std::string_view option, std::string_view text, const IsColumn& is_column)
      : in_(option, text), is_column_(is_column) {}

  Syntax whole() {
    Syntax syntax = expression(0);
    require_end();
    return syntax;
  }

  std::vector<Assignment> assignments(bool needs_names) {
    std::vector<Assignment> list;
    do {
      const Position start = in_.position();
      std::string name = assigned_name();
      if (name.empty() && needs_names) in_.expected("NAME = and then a value");
      Syntax value = expression(0);
      if (name.empty()) {
        name = trim(start.text.substr(start.offset, in_.position().offset - start.offset));
      }
      list.push_back({std::move(name), std::move(value)});
    } while (in_.take(","));
    require_end();
    return list;
  }

 private:
  void require_end() const {
    if (in_.is_at_end()) return;
    if (is_word(in_.word(), "like")) in_.expected("~ and a regular expression, as in name ~ '^Mc'");
    if (is_word(in_.word(), "between")) in_.expected("two comparisons, as in n >= 1 and n <= 5");
    if (is_word(in_.word(), "as")) in_.position().refuse("a name comes first: NAME = EXPR.");
    in_.expected(
        R"("and", "or", another operator or the end. Text that has spaces needs single quotes, )"
        "and a name double quotes");
  }

  // Takes NAME =, if that comes next. The name may have spaces in it.
  std::string assigned_name() {
    const Scanner before = in_;
    std::string name;
    if (in_.is_at('"')) {
      name = in_.take_quoted();
    } else {
      for (std::string_view word; !(word = in_.long_word()).empty(); in_.skip(word.size())) {
        name.append(name.empty() ? "" : " ").append(word);
      }
    }
    if (in_.take("=")) return name;
    in_ = before;
    return "";
  }

  size_t deeper(size_t depth) const {
    if (depth < kDeepest) return depth + 1;
    fail_usage("{} can be at most {} levels deep.", in_.position().option, kDeepest);
  }

  template <class Part>
  Syntax joined(std::string_view keyword, Part part) {
    Syntax list = call(keyword, in_.position());
    do {
      list.arguments.push_back(part());
    } while (in_.take_keyword(keyword));
    return list.arguments.size() == 1 ? std::move(list.arguments.front()) : std::move(list);
  }

  Syntax expression(size_t depth) {
    return joined("or", [&] { return joined("and", [&] { return negation(depth); }); });
  }

  Syntax negation(size_t depth) {
    if (is_joined_name() || !in_.take_keyword("not")) return test(depth);
    return negated_if(true, negation(deeper(depth)));
  }

  Syntax test(size_t depth) {
    // A symbol comes before those that it starts with.
    static constexpr std::array<std::array<std::string_view, 2>, 10> kTests = {{{"<=", "<="},
                                                                                {">=", ">="},
                                                                                {"!=", "="},
                                                                                {"<>", "="},
                                                                                {"==", "="},
                                                                                {"!~", "~"},
                                                                                {"=", "="},
                                                                                {"<", "<"},
                                                                                {">", ">"},
                                                                                {"~", "~"}}};
    Syntax value = operation(0, depth);
    const Position position = in_.position();
    for (const auto& [symbol, name] : kTests) {
      if (!in_.take(symbol)) continue;
      return negated_if(symbol[0] == '!' || symbol == "<>",
                        comparison(name, position, std::move(value), operation(0, depth)));
    }
    if (in_.take_keyword("is")) {
      const bool negates = in_.take_keyword("not");
      if (!in_.take_keyword("empty") && !in_.take_keyword("null")) {
        in_.expected("empty or not empty");
      }
      return negated_if(negates, call("is empty", position, std::move(value)));
    }
    const bool negates = in_.take_keyword("not");
    if (in_.take_keyword("in")) {
      if (!in_.take("(")) in_.expected("a list in brackets");
      return negated_if(negates, with_list(call("in", position, std::move(value)), depth));
    }
    if (negates) require_end();
    if (negates) in_.expected("in");
    return value;
  }

  // The words true and false are values, unless a column has that name.
  [[nodiscard]] Syntax comparison(std::string_view name, const Position& position, Syntax left,
                                  Syntax right) const {
    const bool is_truth = name == "=" && right.kind == Is::column &&
                          (is_word(right.text, "true") || is_word(right.text, "false")) &&
                          !is_column_(right.text);
    if (is_truth) return call("is " + folded(right.text), position, std::move(left));
    return call(name, position, std::move(left), std::move(right));
  }

  // The operators that join from left to right.
  Syntax operation(size_t level, size_t depth) {
    static const std::array<std::vector<std::string_view>, 3> levels = {
        {{"||"}, {"+", "-"}, {"*", "/", "%"}}};
    if (level == levels.size()) return signed_value(depth);
    Syntax left = operation(level + 1, depth);
    while (true) {
      const Position position = in_.position();
      const auto symbol = std::ranges::find_if(
          levels[level], [&](std::string_view text) { return in_.take(text); });
      if (symbol == levels[level].end()) return left;
      depth = deeper(depth);
      left = call(*symbol, position, std::move(left), operation(level + 1, depth));
    }
  }

  Syntax signed_value(size_t depth) {
    const Position position = in_.position();
    if (is_joined_name()) return column(in_.long_word());
    if (is_bare_value(in_.long_word()))
      return {Is::text, column(in_.long_word()).text, {}, position};
    if (in_.take("+")) return signed_value(deeper(depth));
    if (!in_.take("-")) return value(depth);
    Syntax operand = signed_value(deeper(depth));
    if (operand.kind != Is::number || operand.text.starts_with('-')) {
      return call("-", position, std::move(operand));
    }
    return {Is::number, "-" + operand.text, {}, position};
  }

  Syntax value(size_t depth) {
    const Position position = in_.position();
    if (in_.is_at('"')) return {Is::column, in_.take_quoted(), {}, position};
    if (in_.is_at('\'')) return {Is::text, in_.take_quoted(), {}, position};
    if (in_.take("(")) {
      Syntax inner = expression(deeper(depth));
      if (!in_.take(")")) in_.expected("a closing bracket");
      return inner;
    }
    const std::string word(in_.word());
    if (word.empty() || is_word(word, "and") || is_word(word, "or")) {
      in_.expected("a column or a value");
    }
    Syntax name = column(word);
    if (is_number(word)) return {Is::number, word, {}, position};
    if (is_word(word, "date") && in_.is_at('\'')) return date();
    if (is_word(word, "case") && (is_word(in_.word(), "when") || !is_column_(word))) {
      return cases(position, deeper(depth));
    }
    if (!in_.take("(")) return name;
    Syntax function = call(folded(word), position);
    if (function.text == "count") in_.take("*");
    if (function.text == "count" && is_word(in_.word(), "distinct") && !is_column_("distinct")) {
      position.refuse("write count_distinct(COLUMN).");
    }
    return in_.take(")") ? std::move(function) : with_list(std::move(function), depth);
  }

  [[nodiscard]] bool is_joined_name() const {
    const std::string_view name = in_.long_word();
    return name.size() > in_.word().size() && !is_number(name) && is_column_(std::string(name));
  }

  // Such as 2024-01-31, $50 or 12.5%, which could mean nothing else.
  [[nodiscard]] bool is_bare_value(std::string_view word) const {
    if (word.empty() || is_number(word) || is_column_(std::string(word))) return false;
    const bool has_no_sign = word.substr(0, word.size() - 1).find_first_of("+-*/%|") == word.npos;
    DateTime date;
    return DateFormat::iso().parse(word, date) ||
           (has_no_sign && !word.ends_with('-') && apparent_type(word) != KeyType::text);
  }

  Syntax column(std::string_view name) {
    Syntax syntax{Is::column, std::string(name), {}, in_.position()};
    in_.skip(name.size());
    return syntax;
  }

  Syntax date() {
    const Position position = in_.position();
    Syntax literal{Is::date, in_.take_quoted(), {}, position};
    if (DateTime parsed; DateFormat::iso().parse(literal.text, parsed)) return literal;
    position.refuse("expected a real date, written like '2024-01-31'.");
  }

  // Adds the arguments that follow an opening bracket.
  Syntax with_list(Syntax function, size_t depth) {
    do {
      function.arguments.push_back(expression(deeper(depth)));
    } while (in_.take(","));
    if (!in_.take(")")) in_.expected("a comma or a closing bracket");
    return function;
  }

  // In `case x when 1 then ...`, each condition is x = 1.
  Syntax cases(const Position& position, size_t depth) {
    std::optional<Syntax> subject;
    if (!is_word(in_.word(), "when")) subject = value(depth);
    if (subject && subject->kind == Is::call) {
      position.refuse("write each condition out, as in case when year(Day) = 2024 then ... end.");
    }
    Syntax choice = call("case", position);
    if (!is_word(in_.word(), "when")) in_.expected("when");
    while (in_.take_keyword("when")) {
      const Position start = in_.position();
      Syntax condition = expression(depth);
      choice.arguments.push_back(subject ? call("=", start, *subject, std::move(condition))
                                         : std::move(condition));
      if (!in_.take_keyword("then")) in_.expected("then");
      choice.arguments.push_back(expression(depth));
    }
    if (in_.take_keyword("else")) choice.arguments.push_back(expression(depth));
    if (!in_.take_keyword("end")) in_.expected("when, else or end");
    return choice;
  }

  Scanner in_;
  const IsColumn& is_column_;
};

}  // namespace

void Syntax::for_each_column(const std::function<void(const Syntax&)>& visit) const {
  if (kind == Kind::column) visit(*this);
  for (const Syntax& argument : arguments) argument.for_each_column(visit);
}

Syntax parse(std::string_view option, std::string_view text, const IsColumn& is_column) {
  return Parser(option, text, is_column).whole();
}

std::vector<Assignment> parse_assignments(std::string_view option, std::string_view text,
                                          const IsColumn& is_column, bool needs_names) {
  return Parser(option, text, is_column).assignments(needs_names);
}

}  // namespace riffle::expr
// NOLINTEND(misc-no-recursion)
