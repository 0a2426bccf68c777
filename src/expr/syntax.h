#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

// The grammar of --where, --set and --agg. These functions throw a usage Error that points at the
// place where the text goes wrong.

namespace riffle::expr {

// An option's text, and a place in it.
struct Position {
  // Throws a usage Error for this place. `problem` is a sentence.
  [[noreturn]] void refuse(std::string_view problem) const;

  std::string_view option;
  std::string_view text;
  size_t offset = 0;
};

// A parsed expression. It refers to the text that it was made from.
struct Syntax {
  enum class Kind : uint8_t { column, text, number, date, call };

  [[nodiscard]] bool is_literal() const { return kind != Kind::column && kind != Kind::call; }
  [[nodiscard]] bool is_call(std::string_view name) const {
    return kind == Kind::call && text == name;
  }

  // Calls `visit` with each column that is named in it.
  void for_each_column(const std::function<void(const Syntax&)>& visit) const;

  Kind kind = Kind::call;
  // A column's name, a literal's value, or a call's function in lower case. Operators are calls
  // too:
  //   + - * / % || = < <= > >= ~ not   as they are written; a != b is not (a = b)
  //   and, or                          of two or more
  //   in                               the value, and then the list
  //   is empty
  //   is true, is false                for x = true and x = false
  //   case                             each condition and its result, and perhaps a last result
  std::string text;
  std::vector<Syntax> arguments;
  Position position;
};

// NAME = EXPR
struct Assignment {
  std::string name;
  Syntax value;
};

// Tells whether there is a column with this name. One such as net-amount then needs no quotes.
using IsColumn = std::function<bool(const std::string&)>;

Syntax parse(std::string_view option, std::string_view text, const IsColumn& is_column);

// A list with commas between its items. An item that has no name is named by its text, unless
// `needs_names`.
std::vector<Assignment> parse_assignments(std::string_view option, std::string_view text,
                                          const IsColumn& is_column, bool needs_names);

}  // namespace riffle::expr
