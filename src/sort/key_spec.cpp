#include "sort/key_spec.h"

#include "table/names.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle {
namespace {

void set_type(KeySpec& key, KeyType type) {
  if (key.type.value_or(type) != type) {
    fail_usage("the key {} is given two types. Keep one.", shown(key.column));
  }
  key.type = type;
}

void apply_modifier(KeySpec& key, std::string_view modifier) {
  constexpr std::string_view kDateOpening = "date(";
  const std::string word = folded(modifier);
  if (word == "asc" || word == "desc") {
    key.descending = word == "desc";
  } else if (word == "empty-first") {
    key.empty_first = true;
  } else if (word == "trim") {
    key.trim = true;
  } else if (word == "time") {
    set_type(key, KeyType::time);
  } else if (word == "text" || word == "nocase" || word == "natural") {
    set_type(key, KeyType::text);
    key.nocase |= word == "nocase";
    key.natural |= word == "natural";
  } else if (word == "number" || word == "date") {
    set_type(key, word == "number" ? KeyType::number : KeyType::date);
  } else if (word.starts_with(kDateOpening) && word.ends_with(')')) {
    set_type(key, KeyType::date);
    key.date_format =
        modifier.substr(kDateOpening.size(), modifier.size() - kDateOpening.size() - 1);
  } else if (word == "year" || word == "month" || word == "day") {
    fail_usage(
        "{} is not a key modifier. Compute that part first, as in "
        "--set \"Month = strftime(Day, '%Y-%m')\", and make it the key.",
        shown(modifier));
  } else {
    const std::vector<std::string> known = {"asc",    "desc", "text", "nocase",      "natural",
                                            "number", "date", "time", "empty-first", "trim"};
    fail_usage(
        "{} is not a key modifier.{} The modifiers are {}. A column name that holds a colon "
        "goes in double quotes.",
        shown(modifier), suggestion(modifier, known), shown_list(known));
  }
}

}  // namespace

std::vector<KeySpec> parse_keys(std::span<const std::string> lists) {
  std::vector<KeySpec> keys;
  for (const std::string_view item : list_items(lists)) {
    const std::vector<std::string_view> parts = split_list(item, ':');
    KeySpec& key = keys.emplace_back(KeySpec{.column = unquoted_name(parts.front())});
    for (const std::string_view part : std::span(parts).subspan(1)) apply_modifier(key, trim(part));
  }
  return keys;
}

std::vector<KeySpec> required_keys(std::span<const std::string> lists) {
  if (lists.empty()) fail_usage("name the columns to order by with -k, as in -k Area,Date.");
  return parse_keys(lists);
}

}  // namespace riffle
