#include "finder/finder.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "finder/footer.h"
#include "finder/stacked_tables.h"
#include "finder/titles.h"
#include "table/names.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle::finder {
namespace {

size_t count_titles(Rows rows, const Sample& sample) {
  if (!sample.is_sheet) return find_titles(rows).rows;
  // A sheet is like text with padded lines, and like text without them too.
  size_t width = 0;
  for (const Row& row : rows) width = std::max(width, row.cells.size());
  std::vector<Row> padded(rows.begin(), rows.end());
  for (Row& row : padded) row.cells.resize(width);
  const size_t titles = find_titles(padded).rows;
  // A frozen first row that is merely short is a header with unnamed columns.
  return titles > 0 || sample.has_frozen_header ? titles : find_titles(rows).rows;
}

// The names in a row such as "#Fields: date time". Some logs put spaces between the names, and
// tabs between the values.
std::vector<std::string> listed_names(const Row& row) {
  const std::optional<std::string_view> first = after_fields_directive(row.cell(0));
  if (!first) return {};
  std::vector<std::string> names;
  if (row.filled() == 1) {
    for (const std::string_view name : split_list(*first, ' ')) names.emplace_back(name);
  } else {
    names.emplace_back(*first);
    for (size_t i = 1; i < row.extent(); ++i) names.emplace_back(row.cell(i));
  }
  std::erase(names, "");
  return names;
}

// Sets the titles and the rows of the header, as they seem without any option.
void find_header(const Sample& sample, Top& top) {
  Rows rows = sample.rows;
  for (size_t i = 0; i < rows.size() && rows[i].cell(0).starts_with('#'); ++i) {
    top = {.titles = i, .header_rows = 1, .listed_names = listed_names(rows[i])};
    if (!top.listed_names.empty()) return;
  }
  const size_t comments = count_comments(rows);
  rows = rows.subspan(comments);
  // The first table's header is not weighed against the rows of another.
  size_t titles = count_titles(rows, sample);
  if (titles > 0 || is_preamble_row(rows.front())) {
    const std::vector<size_t> breaks = find_table_breaks(rows);
    if (!breaks.empty()) {
      rows = rows.first(breaks.front());
      titles = count_titles(rows, sample);
    }
  }
  top = {.titles = comments + titles, .header_rows = 1};
  // The upper row of a header of two is sparse, and so may have passed for a title.
  for (size_t i = 0; i < std::min(rows.size(), kMostTitles); ++i) {
    if (const size_t count = count_grouped_header(rows.subspan(i), sample.merges); count > 0) {
      if (!holds_table(rows.first(i))) top = {.titles = comments + i, .header_rows = count};
      return;
    }
    if (i >= titles && (titles > 0 || !is_preamble_row(rows[i]))) return;
  }
}

// A header of one row was found where the user says that it has more.
void widen_header(Rows rows, size_t wanted, Top& top) {
  const size_t next = top.titles + top.header_rows;
  if (top.header_rows < wanted && (next == rows.size() || !rows[next].has_only_names())) {
    for (size_t left = wanted - top.header_rows;
         left > 0 && top.titles > 0 && !rows[top.titles].follows_blank; --left) {
      --top.titles;
    }
  }
  top.header_rows = std::min(wanted, rows.size() - top.titles);
}

// sqlcmd draws as many dashes as a name has letters, so even single ones may be a rule.
bool underlines(const Row& row, const Row& header) {
  if (row.is_rule()) return row.first().size() > 2 || row.filled() > 1;
  for (size_t i = 0; i < header.cells.size(); ++i) {
    if (row.cell(i) != "-" || header.cell(i).size() != 1) return false;
  }
  return header.cells.size() > 1;
}

// In a narrow table of text, a record may well equal the header.
bool can_tell_repeats(const Row& header, Rows body) {
  if (header.extent() - header.margin() > 2) return true;
  for (size_t column = header.margin(); column < header.cells.size(); ++column) {
    if (is_value(column_content(body, column, header.cell(column)))) return true;
  }
  return false;
}

// The header and the records of one table among several.
Range range_of(Sample sample) {
  const Top top = find_top(sample, Freedom({}));
  Rows rows = sample.rows.subspan(top.titles);
  size_t width = 0;
  for (const Row& row : rows) width = std::max(width, row.is_remark() ? 1 : row.extent());
  if (sample.is_whole) {
    rows = rows.first(rows.size() - find_footer(sample.rows.subspan(top.size()), width).rows);
  }
  Range range{rows.front().line, sample.is_whole ? rows.back().last_line : Range::kNoLastRow};
  if (!sample.is_sheet) return range;
  range.first_column = range.last_column = static_cast<uint32_t>(width - 1);
  for (const Row& row : rows) {
    range.first_column = std::min(range.first_column, static_cast<uint32_t>(row.margin()));
  }
  return range;
}

}  // namespace

Freedom::Freedom(const InputOptions& options)
    : header_rows(options.header_rows), has_header(options.header || header_rows.value_or(0) > 0) {
  const bool is_headless = options.no_header || !options.header_file.empty() || header_rows == 0U;
  if (is_headless && has_header) {
    fail_usage("--header and --header-rows cannot go with --no-header or --header-file.");
  }
  if (is_headless) header_rows = 0;
  titles = !is_headless && !options.skip;
  body = !is_headless;
  footer = !is_headless && !options.keep_footer && options.skip_last == 0;
  if (options.range.empty() && options.table.empty()) return;
  if (options.skip || options.skip_last > 0 || (!options.range.empty() && !options.table.empty())) {
    fail_usage(
        "--range and --table each say where the table lies, so neither goes with the other, --skip "
        "or --skip-last.");
  }
  if (options.range.empty()) return;
  const std::optional<Range> given = parse_range(options.range);
  if (!given) {
    fail_usage("--range {} is no range. Write cells as A1:C101, or lines as 1:101.",
               shown(options.range));
  }
  settle(*given);
}

void Freedom::settle(const Range& given) {
  range = given;
  has_header = header_rows != 0U;
  titles = body = footer = false;
}

Top find_top(const Sample& sample, const Freedom& freedom) {
  const Rows rows = sample.rows;
  if (rows.empty() || freedom.header_rows == 0U || freedom.lacks_header) return {};
  Top top{.header_rows = 1};
  if (freedom.titles) {
    find_header(sample, top);
  } else if (freedom.body || !sample.merges.empty()) {
    top.header_rows = std::max<size_t>(count_grouped_header(rows, sample.merges), 1);
  }
  if (!top.listed_names.empty()) return top;
  if (freedom.header_rows) widen_header(rows, *freedom.header_rows, top);

  const bool is_header =
      freedom.has_header || top.header_rows > 1 || (sample.has_frozen_header && top.titles == 0);
  if (!is_header && starts_with_record(rows.subspan(top.titles))) return {.titles = top.titles};
  if (!freedom.body) return top;
  const Row& header = rows[top.size() - 1];
  if (top.size() < rows.size() && underlines(rows[top.size()], header)) top.rules = 1;
  top.skips_repeats = top.header_rows > 1 || can_tell_repeats(header, rows.subspan(top.size()));
  return top;
}

Schema columns_named(std::span<const std::string> names) {
  Schema schema;
  schema.reserve(names.size());
  for (const std::string& name : names) schema.push_back({.name = name});
  return schema;
}

std::vector<std::string> notes_on(const Top& top, const Freedom& freedom, const Schema& schema) {
  std::vector<std::string> notes;
  if (top.header_rows == 0 && !freedom.header_rows && !freedom.lacks_header) {
    notes.emplace_back(
        "the first row is read as a record, as it has numbers or dates where the others do; "
        "--header makes it the header.");
  }
  if (top.header_rows > 1 && !freedom.header_rows) {
    notes.push_back(fmt::format("joined {} into the names {}; --header-rows N sets how many.",
                                counted(top.header_rows, "header row"),
                                shown_list(names_of(schema))));
  }
  if (top.rules > 0) notes.emplace_back("skipped the rule under the header.");
  return notes;
}

std::string question_on_tables(const Sample& sample, const Top& top) {
  const Rows rows = sample.rows.subspan(top.titles);
  std::vector<size_t> ends = find_table_breaks(rows, top.header_rows + top.rules + 1);
  if (ends.empty()) return {};
  ends.push_back(rows.size());
  std::vector<std::string> choices;
  size_t start = 0;
  for (const size_t end : ends) {
    Sample table = sample;
    table.rows = rows.subspan(start, end - start);
    table.is_whole |= end < rows.size();
    choices.push_back("--range " + to_string(range_of(table)));
    start = end;
  }
  return fmt::format("there are {}, one under the other. Choose one with {}.",
                     counted(choices.size(), "table"), fmt::join(choices, " or "));
}

void refuse(const Source& source, const Fault& fault) {
  std::string place = source.input.name();
  if (!source.sheet.empty()) place += ", sheet " + shown(source.sheet);
  if (fault.line > 0) place = source.locate(fault.line, "");
  throw Error(fmt::format("{}: {}", place, fault.reason), {source.input.name(), fault.line});
}

void require_headers_alike(std::span<const std::unique_ptr<Source>> sources) {
  const auto headless =
      std::ranges::find_if(sources, [](auto& source) { return !source->has_header; });
  if (headless == sources.end()) return;
  for (const std::unique_ptr<Source>& source : sources) {
    const Schema& schema = source->schema;
    if (!source->has_header || names_of(schema) == names_of(numbered_columns(schema.size())))
      continue;
    fail_at(
        {(*headless)->input.name()},
        "{} starts with a record and {} with a header, so their columns cannot be matched by name. "
        "Add --header if both have a header, or --no-header if neither has. Otherwise give the "
        "first its header, with convert --header-file.",
        (*headless)->input.name(), source->input.name());
  }
}

}  // namespace riffle::finder
