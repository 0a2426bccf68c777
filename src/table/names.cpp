#include "table/names.h"

#include <algorithm>
#include <charconv>

#include "table/quoting.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle {
namespace {

// Spaces of every width, line breaks, and the invisible marks that come with pasted text.
bool is_white_space(std::string_view character) {
  constexpr std::string_view kAscii = " \t\n\v\f\r";
  constexpr std::string_view kOthers =
      "\u0085\u00A0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u200B"
      "\u2028\u2029\u202F\u205F\u2060\u3000\uFEFF";
  return (character.size() == 1 ? kAscii : kOthers).find(character) != std::string_view::npos;
}

std::string loose_name(std::string_view name) {
  std::string kept;
  while (!name.empty()) {
    const size_t length = is_ascii(name.front()) ? 1 : std::max<size_t>(character_length(name), 1);
    if (!is_white_space(name.substr(0, length))) kept += name.substr(0, length);
    name.remove_prefix(length);
  }
  return folded(kept);
}

// The names in `schema` that `other` lacks.
std::vector<std::string> only_in(const Schema& schema, const Schema& other) {
  const auto matches = ColumnFinder(other).match(schema);
  std::vector<std::string> names;
  for (size_t i = 0; i < schema.size(); ++i) {
    if (!matches[i]) names.push_back(schema[i].name);
  }
  return names;
}

}  // namespace

std::vector<std::string_view> split_list(std::string_view text, char separator) {
  std::vector<std::string_view> items;
  size_t start = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    size_t close = text.npos;
    if (text[at] == '"' && (at == 0 || std::string_view(",= ").find(text[at - 1]) != text.npos)) {
      close = find_closing_quote(text, at, Dialect());
    } else if (text[at] == '(') {
      close = text.find(')', at);
    } else if (text[at] == separator) {
      items.push_back(text.substr(start, at - start));
      start = at + 1;
    }
    if (close != text.npos) at = close;
  }
  items.push_back(text.substr(start));
  return items;
}

std::vector<std::string_view> list_items(std::span<const std::string> lists) {
  std::vector<std::string_view> items;
  for (const std::string& list : lists) {
    for (const std::string_view item : split_list(list, ',')) {
      if (item.empty()) fail_usage("the list {} has an empty name in it.", shown(list));
      items.push_back(item);
    }
  }
  return items;
}

std::string unquoted_name(std::string_view item) {
  Bytes scratch;
  const Cell cell = unquote(trim(item), Dialect(), scratch);
  return std::string(cell.quoted ? cell.text : item);
}

std::vector<std::string> names_of(const Schema& schema) {
  std::vector<std::string> names;
  names.reserve(schema.size());
  for (const Column& column : schema) names.push_back(column.name);
  return names;
}

std::vector<std::string> distinct_names(const Schema& schema, Context& context) {
  std::vector<std::string> names = names_of(schema);
  std::unordered_map<std::string, size_t> uses;
  for (const std::string& name : names) uses[name] = 0;
  for (std::string& name : names) {
    size_t& count = uses[name];
    if (++count == 1) continue;
    while (!uses.try_emplace(fmt::format("{}_{}", name, count), 1).second) ++count;
    context.note(fmt::format(
        "names in the output must differ, so a number tells the columns named {} apart.",
        shown(name)));
    name = fmt::format("{}_{}", name, count);
  }
  return names;
}

Schema numbered_columns(size_t count) {
  Schema schema(count);
  for (size_t i = 0; i < count; ++i) schema[i].name = fmt::format("column{}", i + 1);
  return schema;
}

std::string describe_difference(const Schema& schema, const Schema& expected) {
  const std::vector<std::string> missing = only_in(expected, schema);
  const std::vector<std::string> extra = only_in(schema, expected);
  if (extra.empty()) return "it lacks " + shown_list(missing);
  if (missing.empty()) return "it also has " + shown_list(extra);
  return fmt::format("it lacks {} and also has {}", shown_list(missing), shown_list(extra));
}

ColumnFinder::ColumnFinder(const Schema& schema, std::string advice) : advice_(std::move(advice)) {
  for (const Column& column : schema) add(column.name);
}

void ColumnFinder::add(const std::string& name) {
  exact_[name].push_back(names_.size());
  loose_[loose_name(name)].push_back(names_.size());
  names_.push_back(name);
}

std::optional<size_t> ColumnFinder::find_by_name(const std::string& name) const {
  if (const auto found = exact_.find(name); found != exact_.end()) return found->second.front();
  const auto found = loose_.find(loose_name(name));
  return found != loose_.end() ? std::optional(found->second.front()) : std::nullopt;
}

std::optional<size_t> ColumnFinder::find(const std::string& name) const {
  if (const std::optional<size_t> column = find_by_name(name)) return column;
  const std::string_view digits = trim(name);
  size_t number = 0;
  const char* end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), end, number).ptr != end) return std::nullopt;
  return number >= 1 && number <= size() ? std::optional(number - 1) : std::nullopt;
}

size_t ColumnFinder::get(const std::string& name) const {
  if (const std::optional<size_t> column = find(name)) return *column;
  std::string hint = suggestion(name, names_);
  if (hint.empty() && name.ends_with(')')) hint = " To compute one, give --set 'NAME = EXPR'.";
  fail_usage("there is no column {}.{} The columns are {}.{}", shown(name), hint,
             shown_list(names_), advice_);
}

std::vector<std::optional<size_t>> ColumnFinder::match(const Schema& other) const {
  std::vector<std::optional<size_t>> matches(other.size());
  std::vector<bool> taken(size());
  // Exact names go first, so that "ID" and "id" side by side each find their own.
  for (const Index* index : {&exact_, &loose_}) {
    std::unordered_map<const void*, size_t> tried;
    for (size_t i = 0; i < other.size(); ++i) {
      if (matches[i]) continue;
      const auto found = index->find(index == &exact_ ? other[i].name : loose_name(other[i].name));
      if (found == index->end()) continue;
      const std::vector<size_t>& candidates = found->second;
      size_t& next = tried[&candidates];
      while (next < candidates.size() && taken[candidates[next]]) ++next;
      if (next == candidates.size()) continue;
      matches[i] = candidates[next];
      taken[candidates[next]] = true;
    }
  }
  return matches;
}

}  // namespace riffle
