#include "finder/text_header.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "finder/cells.h"
#include "util/strings.h"

namespace riffle::finder {
namespace {

enum class Capitals : uint8_t { none, some, all, no_letters };

Capitals capitals_of(std::string_view cell) {
  const bool has_upper = std::ranges::any_of(cell, [](char c) { return c >= 'A' && c <= 'Z'; });
  const bool has_lower = std::ranges::any_of(cell, [](char c) { return c >= 'a' && c <= 'z'; });
  if (has_lower) return has_upper ? Capitals::some : Capitals::none;
  return has_upper ? Capitals::all : Capitals::no_letters;
}

// Whether most of its cells are usual names of columns, or names that the header has.
bool has_words_of(const Row& header, const Row& row) {
  const auto is_name = [&](std::string_view cell) {
    const std::string name = folded(trim(cell));
    return !name.empty() &&
           (is_usual_column_name(name) || std::ranges::any_of(header.cells, [&](auto other) {
              return folded(trim(other)) == name;
            }));
  };
  return 2 * static_cast<size_t>(std::ranges::count_if(row.cells, is_name)) > row.filled();
}

bool has_capitals_of(const Row& header, const Row& row) {
  for (size_t column = row.margin(); column < row.extent(); ++column) {
    if (capitals_of(row.cell(column)) != capitals_of(header.cell(column))) return false;
  }
  return true;
}

}  // namespace

bool resembles_header(const Row& row, const Row& header, Rows above, Rows below) {
  constexpr size_t kMostColumns = 200;  // as names are compared each with each
  if (row.cells.size() > kMostColumns) return false;
  const auto stands_out = [&](auto is_alike) {
    const auto passes = [&](const Row& other) { return is_alike(header, other); };
    return passes(row) && std::ranges::none_of(above, passes) &&
           std::ranges::none_of(below, passes);
  };
  return stands_out(has_words_of) || stands_out(has_capitals_of);
}

}  // namespace riffle::finder
