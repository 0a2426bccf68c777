#include "formats/declarations.h"

#include <algorithm>
#include <optional>

#include "formats/csv/parser.h"
#include "formats/registry.h"
#include "io/input.h"
#include "io/text_stream.h"
#include "schema/column_type.h"
#include "table/names.h"
#include "table/quoting.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle {
namespace {

constexpr size_t kLargestFile = size_t{16} << 20;

struct Row {
  uint64_t line;
  std::vector<std::string> fields;  // with no empty ones at the end
  bool has_stray_quote;
};

using Header = std::vector<std::optional<Property>>;

std::optional<Property> property_named(std::string_view heading) {
  using enum Property;
  static constexpr auto kHeadings = std::to_array<std::pair<std::string_view, Property>>(
      {{"name", name},           {"column", name},       {"field", name},    {"columnname", name},
       {"fieldname", name},      {"type", type},         {"datatype", type}, {"columntype", type},
       {"fieldtype", type},      {"format", format},     {"length", length}, {"width", length},
       {"size", length},         {"len", length},        {"start", start},   {"end", end},
       {"scale", scale},         {"decimals", scale},    {"align", align},   {"alignment", align},
       {"columnlength", length}, {"fieldlength", length}});
  std::string word = folded(heading);
  std::erase_if(word, [](char c) { return c == ' ' || c == '_' || c == '-'; });
  for (const auto& [spelling, property] : kHeadings) {
    if (spelling == word) return property;
  }
  return std::nullopt;
}

// Empty unless the row is a header: one that has a heading for the name, and another.
Header as_header(const Row& row) {
  Header header;
  for (const std::string& field : row.fields) header.push_back(property_named(field));
  const auto names = std::ranges::count(header, Property::name);
  const auto unknown = std::ranges::count(header, std::optional<Property>());
  return names > 0 && names + unknown < std::ssize(header) ? header : Header();
}

std::vector<std::string> read_fields(const csv::RecordCursor& cursor, const Dialect& dialect) {
  std::vector<std::string> fields;
  Bytes scratch;
  bool is_in_brackets = false;
  for (size_t i = 0; i < cursor.record().fields; ++i) {
    const Cell cell = unquote(trim(cursor.field(i)), dialect, scratch);
    const std::string_view text = trim(cell.text);
    // People type decimal(5,2) without the quotes that its comma needs.
    if (is_in_brackets && text.ends_with(')')) {
      fields.back() += fmt::format("{}{}", dialect.delimiter.text(), text);
    } else {
      fields.emplace_back(text);
    }
    is_in_brackets = i > 0 && !cell.quoted && text.find('(') != text.npos && !text.ends_with(')');
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

// A sheet's table may start further right than its first column.
void drop_empty_margin(std::vector<Row>& rows) {
  ptrdiff_t margin = PTRDIFF_MAX;
  for (const Row& row : rows) {
    const auto first = std::ranges::find_if_not(row.fields, &std::string::empty);
    margin = std::min(margin, first - row.fields.begin());
  }
  for (Row& row : rows) row.fields.erase(row.fields.begin(), row.fields.begin() + margin);
}

// How many rows stand above the declarations or their header. `skip` is the detected count of
// lines.
size_t title_rows(const std::vector<Row>& rows, uint64_t skip) {
  size_t detected = 0;
  while (detected < rows.size() && rows[detected].line <= skip) ++detected;
  if (detected < rows.size() && !as_header(rows[detected]).empty()) return detected;
  // Where no header follows, a lone field may be a faulty declaration, which must stay.
  size_t titles = 0;
  for (size_t i = 0; i + 1 < rows.size() && rows[i].fields.size() == 1; ++i) {
    const bool is_set_apart = rows[i + 1].line > rows[i].line + 1;
    const bool is_remark = titles == i && rows[i].fields.front().starts_with('#');
    if (i < detected || is_set_apart || is_remark || !as_header(rows[i + 1]).empty())
      titles = i + 1;
  }
  return titles;
}

std::vector<Row> read_rows(Input& input, Context& context) {
  const std::string& path = input.name();
  const InputOptions options;
  const auto sources = format_named("csv").inspect(input, options, context);
  const Source& source = *sources.front();
  const Head head = read_all_declarations(input);

  std::vector<Row> rows;
  for (csv::RecordCursor cursor(head.text(), source.dialect); cursor.next();) {
    Row row{cursor.lines_before() + 1, read_fields(cursor, source.dialect),
            cursor.record().oddity != csv::Oddity::none};
    if (!row.fields.empty()) rows.push_back(std::move(row));
  }
  if (!rows.empty() && rows.front().line <= source.skip &&
      rows.front().fields[0].starts_with("sep="))
    rows.erase(rows.begin());
  drop_empty_margin(rows);
  if (const size_t titles = title_rows(rows, source.skip); titles > 0) {
    context.note(fmt::format("{}: skipped {} above the columns, starting with {}.", path,
                             counted(titles, "title line"), shown(rows.front().fields.front())));
    rows.erase(rows.begin(), rows.begin() + static_cast<ptrdiff_t>(titles));
  }
  return rows;
}

Declaration declare(const std::string& path, const Row& row, const Header& header) {
  Declaration declaration{.origin = {path, row.line},
                          .place = fmt::format("{}, line {}", path, row.line)};
  if (row.has_stray_quote) declaration.refuse("a quote is out of place. Close it or remove it.");
  if (row.fields.size() > header.size()) {
    declaration.refuse(fmt::format(
        "{} is a field too many. Put quotes around a value that holds the delimiter, or name "
        "further fields in a header line.",
        shown(row.fields[header.size()])));
  }
  // Of two headings for one property, the first counts.
  for (size_t i = row.fields.size(); i-- > 0;) {
    if (header[i]) declaration.values.at(static_cast<size_t>(*header[i])) = row.fields[i];
  }
  if (declaration[Property::name].empty())
    declaration.refuse("the column has no name. Give it one.");
  return declaration;
}

}  // namespace

Head read_all_declarations(Input& input) {
  Head head(input, {});
  if (!head.is_whole) head = Head(input, {}, kLargestFile);
  if (!head.is_whole) {
    fail_at({input.name()}, "{} is larger than {}, too large to declare columns.", input.name(),
            show_size(kLargestFile));
  }
  return head;
}

std::vector<Declaration> read_declarations(Input& input, const std::vector<Property>& usual,
                                           Context& context) {
  const std::string& path = input.name();
  std::vector<Row> rows = read_rows(input, context);
  Header header = rows.empty() ? Header() : as_header(rows.front());
  const bool has_header = !header.empty();
  if (has_header) {
    rows.erase(rows.begin());
  } else {
    header.assign(usual.begin(), usual.end());
  }
  if (rows.empty()) fail_at({path}, "{} declares no columns. Give it a line for each.", path);
  if (rows.size() > kMostColumns) {
    fail_at({path}, "{}: a table can have at most {}.", path, counted(kMostColumns, "column"));
  }
  std::vector<Declaration> declarations;
  for (const Row& row : rows) {
    declarations.push_back(declare(path, row, header));
    declarations.back().has_header = has_header;
  }
  return declarations;
}

Schema read_schema_file(const InputOptions& options, Context& context) {
  using enum Property;
  const char decimal_mark = options.decimal_mark.value_or('.');
  Schema schema;
  for (const Declaration& declaration :
       read_declarations(*make_input(options.schema, context), {name, type, format}, context)) {
    if (declaration[type].empty()) {
      declaration.refuse(fmt::format("column {} has no type. Give it one, such as string.",
                                     shown(declaration[name])));
    }
    schema.push_back(declared_column(declaration, decimal_mark));
  }
  return schema;
}

}  // namespace riffle
