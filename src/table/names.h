#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "riffle/format/context.h"
#include "riffle/schema.h"

// Column names as users write them.

namespace riffle {

inline constexpr size_t kMostColumns = 100'000;

// Cuts `text` at each `separator` that is outside double quotes and brackets.
std::vector<std::string_view> split_list(std::string_view text, char separator);

// The items of all the comma-separated `lists`.
std::vector<std::string_view> list_items(std::span<const std::string> lists);

// An item's name: without its double quotes, if it stands in them.
std::string unquoted_name(std::string_view item);

std::vector<std::string> names_of(const Schema& schema);

// The names, with _2, _3 and so on after repeats, for formats whose readers need them to differ.
std::vector<std::string> distinct_names(const Schema& schema, Context& context);

// column1, column2, ...
Schema numbered_columns(size_t count);

// Such as: it lacks "qty" and also has "lot"
std::string describe_difference(const Schema& schema, const Schema& expected);

// Looks up the columns of a schema, in constant time.
class ColumnFinder {
 public:
  ColumnFinder() = default;
  // `advice` ends the error for an unknown column.
  explicit ColumnFinder(const Schema& schema, std::string advice = "");

  void add(const std::string& name);
  [[nodiscard]] size_t size() const { return names_.size(); }

  // The first column with exactly this name, else with it apart from case and white space.
  [[nodiscard]] std::optional<size_t> find_by_name(const std::string& name) const;
  // The same, else the column with this 1-based number.
  [[nodiscard]] std::optional<size_t> find(const std::string& name) const;
  // As find(), but throws a usage Error that suggests the nearest name.
  [[nodiscard]] size_t get(const std::string& name) const;

  // For each of `other`'s columns, the one here with the same name. Repeats pair up in order.
  [[nodiscard]] std::vector<std::optional<size_t>> match(const Schema& other) const;

 private:
  using Index = std::unordered_map<std::string, std::vector<size_t>>;

  std::string advice_;
  std::vector<std::string> names_;
  Index exact_;
  Index loose_;
};

}  // namespace riffle
