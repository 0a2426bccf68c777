#include "engines/hive/schema_file.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "engines/hive/names.h"
#include "io/input.h"
#include "riffle/infer.h"
#include "table/utf8.h"
#include "util/fail.h"
#include "util/regex.h"
#include "util/strings.h"

namespace riffle::hive_sql {
namespace {

struct HiveType {
  std::string_view name;
  Type type;
  uint32_t bits = 0;
  uint32_t longest = 0;  // for a type that takes a length
};

constexpr std::array<HiveType, 15> kTypes = {{
    {"boolean", Type::boolean},
    {"tinyint", Type::int32, 8},
    {"smallint", Type::int32, 16},
    {"int", Type::int32},
    {"integer", Type::int32},
    {"bigint", Type::int64},
    {"decimal", Type::decimal},
    {"numeric", Type::decimal},
    {"float", Type::floating, 32},
    {"double", Type::floating},
    {"date", Type::date},
    {"timestamp", Type::timestamp},
    {"string", Type::string},
    {"char", Type::string, 0, 255},
    {"varchar", Type::string, 0, 65'535},
}};

// The groups of kLine.
enum Part : uint8_t { kName = 1, kType, kLength, kScale, kComment };

constexpr const char* kLine = R"re((?ix) ^ \s*
  (?| `((?:[^`]|``)+)` | (\S.*?) ) \s+
  (?!comment\b|precision\b) ([a-z]+) (?:\s+precision)? \s*
  (?: \( \s* (\d{1,6}) \s* (?: , \s* (\d{1,6}) \s* )? \) \s* )?
  (?: \bcomment \s* (?| '((?:[^'\\]|\\.)*)' | "((?:[^"\\]|\\.)*)" ) \s* )?
  ,? \s* $)re";

std::string unescaped(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) plain += text[i] == '\\' ? text[++i] : text[i];
  return plain;
}

template <class... Args>
[[noreturn]] void refuse_line(const Error::Place& place, fmt::format_string<Args...> format,
                              Args&&... args) {
  fail_at(place, "{}, line {}: {}", place.file, place.line,
          fmt::format(format, std::forward<Args>(args)...));
}

Field parse_field(const Regex::Matcher& line, const Error::Place& place) {
  constexpr int kUsualPrecision = 10;
  constexpr int kMostPrecision = 38;
  const std::string word = lower_case(*line.group(kType));
  const auto* found = std::ranges::find(kTypes, word, &HiveType::name);
  if (found == kTypes.end()) {
    std::vector<std::string_view> names;
    for (const HiveType& type : kTypes) names.push_back(type.name);
    refuse_line(place, "{} is not a type that a flat file can fill. Use one of {}.", shown(word),
                fmt::join(names, ", "));
  }
  const auto number = [&](Part part, int otherwise) {
    return line.group(part) ? std::stoi(std::string(*line.group(part))) : otherwise;
  };
  Field field{.comment = unescaped(line.group(kComment).value_or("")),
              .type = word,
              .column = {.name = std::string(*line.group(kName)), .type = found->type},
              .size = found->bits,
              .is_declared = true};
  Column& column = field.column;
  if (column.type == Type::decimal) {
    column.precision = number(kLength, kUsualPrecision);
    column.scale = number(kScale, 0);
    if (column.precision < std::max(column.scale, 1) || column.precision > kMostPrecision) {
      refuse_line(place, "a decimal has 1 to 38 digits, and no more than that after its point.");
    }
  } else if (found->longest > 0) {
    field.size = number(kLength, 0);
    if (field.size == 0 || field.size > found->longest || line.group(kScale)) {
      refuse_line(place, "write {}(N), with N from 1 to {}.", word, found->longest);
    }
    field.type = fmt::format("{}({})", word, field.size);
  } else if (line.group(kLength)) {
    refuse_line(place, "{} takes no size. Remove the brackets.", word);
  }
  if (field.size == 0) field.type = type_name(column);
  return field;
}

}  // namespace

std::string schema_file_text(const Fields& fields) {
  std::vector<std::string> lines;
  for (const Field& field : fields) lines.push_back(field.name + ' ' + field.type);
  return fmt::format("{}\n", fmt::join(lines, ",\n"));
}

Fields read_schema_file(const std::string& path, Context& context) {
  const Regex pattern(kLine);
  Regex::Matcher matcher(pattern);
  std::istringstream lines(read_small_file(path, context));
  Fields fields;
  size_t number = 0;
  for (std::string text; std::getline(lines, text);) {
    const Error::Place place{path, ++number};
    const std::string_view line = trim(without_line_end(text));
    if (line.empty() || line.starts_with("--")) continue;
    if (!is_utf8(line) || line.find('\0') != line.npos) {
      refuse_line(place, "this is not UTF-8. Save the file as UTF-8.");
    }
    if (!matcher.search(line)) {
      refuse_line(place, "{} is not a name and a type. Write it like \"price decimal(7,2),\".",
                  shown(line));
    }
    fields.push_back(parse_field(matcher, place));
  }
  if (fields.empty()) fail_at({path}, "{} names no columns. Make it again with csv2schema.", path);
  name_fields(fields);
  return fields;
}

}  // namespace riffle::hive_sql
