#include "formats/csv/table.h"

#include <algorithm>

#include "finder/finder.h"
#include "finder/titles.h"
#include "formats/csv/detect.h"
#include "formats/csv/dump.h"
#include "formats/csv/landmarks.h"
#include "formats/csv/parser.h"
#include "formats/csv/torn_rows.h"
#include "io/path.h"
#include "table/dump_text.h"
#include "table/names.h"
#include "table/quoting.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle::csv {
namespace {

void check_marks_differ(const Dialect& dialect) {
  const bool holds_quote = dialect.delimiter.holds(dialect.quote);
  if (!holds_quote && !dialect.delimiter.holds(dialect.escape)) return;
  fail_usage("{0} cannot be both the delimiter and the {1}. Change --delimiter or --{1}.",
             shown({holds_quote ? &dialect.quote : &dialect.escape, 1}),
             holds_quote ? "quote" : "escape");
}

Schema read_header(const RecordCursor& cursor, const Dialect& dialect) {
  Schema schema(cursor.record().fields);
  Bytes scratch;
  for (size_t i = 0; i < schema.size(); ++i) {
    const Cell cell = unquote(cursor.field(i), dialect, scratch);
    schema[i].name = cell.text;
    schema[i].quoted = cell.quoted;
  }
  return schema;
}

LineEnd line_end_of(std::string_view record, std::string_view after) {
  if (!record.ends_with('\r')) return record.ends_with("\r\n") ? LineEnd::crlf : LineEnd::lf;
  // CRLF text that is written in Windows' text mode gains a CR.
  return after.starts_with("\r\n") ? LineEnd::crlf : LineEnd::cr;
}

// A log that lists its fields with spaces between them has spaces or tabs between its values.
std::optional<char> listed_delimiter(std::string_view comments, std::string_view below) {
  for (std::string_view line; !comments.empty(); comments.remove_prefix(line.size())) {
    line = first_line(comments);
    const std::optional<std::string_view> names = finder::after_fields_directive(line);
    if (!names || names->find_first_of(",;|\t") != names->npos || names->find(' ') == names->npos)
      continue;
    return first_line(below).find('\t') == below.npos ? ' ' : '\t';
  }
  return std::nullopt;
}

// Goes down a head, from its first line to its first record, and then looks for the table's end.
class TableLocator {
 public:
  TableLocator(CsvSource& source, const Head& head)
      : source_(source),
        options_(source.options),
        freedom_(options_),
        head_(head),
        rest_(head.text()) {
    if (!options_.table.empty() || (freedom_.range && freedom_.range->has_columns())) {
      fail_usage(
          "{} is text, which has no cells or named tables. Give its lines, as in --range 1:101.",
          source.input.name());
    }
    // A database writes nothing but its table.
    if (is_dump()) freedom_.titles = freedom_.body = freedom_.footer = false;
  }

  bool run() {
    const std::optional<char> announced =
        is_dump() ? std::nullopt : announced_delimiter(first_line(rest_));
    const uint64_t given =
        freedom_.range ? freedom_.range->first_row - 1 : options_.skip.value_or(announced ? 1 : 0);
    source_.above_body = {};
    while (lines_ < given && !rest_.empty()) skip_line();
    const Excerpt excerpt = table_excerpt();
    // Comments may fill the head, and leave too little of the table.
    if (!excerpt.is_whole && finder::is_plain_comment(first_line(rest_)) &&
        excerpt.comment_size > rest_.size() / 2)
      return false;

    const TextSample sample = detect_dialect(excerpt, announced);
    top_ = starts_with_null(sample) ? finder::Top() : finder::find_top({sample.rows}, freedom_);
    const size_t titles = top_.titles > 0 ? sample.starts[top_.titles] : 0;
    while (rest_.data() < excerpt.text.data() + titles) skip_line();
    if (!read_top()) return false;
    note_top();
    if (freedom_.body && top_.listed_names.empty() && !source_.refusal) find_end(excerpt, sample);
    return true;
  }

 private:
  [[nodiscard]] bool is_dump() const { return options_.dialect != Dump::none; }

  // A header has no nulls, so a dump whose first row has one starts with a record.
  [[nodiscard]] bool starts_with_null(const TextSample& sample) const {
    return is_dump() && !freedom_.has_header && !sample.rows.empty() &&
           std::ranges::count(sample.rows.front().cells, kDumpedNull) > 0;
  }

  void skip_line() {
    const std::string_view line = first_line(rest_);
    if (first_skipped_.empty()) first_skipped_ = without_line_end(line);
    rest_.remove_prefix(line.size());
    ++lines_;
    ++source_.above_body.skipped;
  }

  // The rest of the head, as far as the table may reach.
  Excerpt table_excerpt() {
    Excerpt excerpt{rest_, head_.is_whole, lines_ + 1};
    if (freedom_.titles) excerpt.comment_size = leading_comments(rest_, head_.is_whole).size();
    if (!freedom_.range || freedom_.range->last_row == finder::Range::kNoLastRow) return excerpt;
    source_.last_line = freedom_.range->last_row;
    size_t size = 0;
    for (uint64_t line = lines_; line < source_.last_line && size < rest_.size(); ++line) {
      size += first_line(rest_.substr(size)).size();
    }
    return {rest_.substr(0, size), head_.is_whole || size < rest_.size(), lines_ + 1};
  }

  TextSample detect_dialect(const Excerpt& excerpt, std::optional<char> announced) {
    const std::string extension = name_parts(source_.input.name()).extension;
    Clues clues{.delimiter = options_.delimiter,
                .extension = extension,
                .may_have_titles = freedom_.titles};
    if (!clues.delimiter && is_word(options_.format, "tsv")) clues.delimiter = '\t';
    if (!clues.delimiter) clues.delimiter = announced;
    if (!clues.delimiter) {
      clues.delimiter = listed_delimiter(rest_.substr(0, excerpt.comment_size),
                                         rest_.substr(excerpt.comment_size));
    }
    TextSample sample = detect(excerpt, clues, options_);
    check_marks_differ(sample.dialect);
    source_.dialect = sample.dialect;
    source_.dialect.bom = head_.bom_size > 0;
    return sample;
  }

  // Reads the header and its rule, or looks at the first record where there is no header.
  bool read_top() {
    const size_t offset = head_.bytes.size() - rest_.size();
    source_.skip = lines_;
    source_.body_offset = head_.bytes.size();
    std::vector<Schema> rows;
    for (RecordCursor cursor(rest_, source_.dialect); cursor.next();) {
      const ParsedRecord& record = cursor.record();
      const uint64_t line = lines_ + cursor.lines_before() + 1;
      if (record.end == rest_.size() && !head_.is_whole) {
        check_width(record, line);
        return false;
      }
      if (is_end_of_dump(cursor.raw(), source_.dialect) && has_only_line_ends(record.end)) break;
      if (record.oddity == Oddity::comment) {
        ++source_.above_body.skipped;
      } else if (is_empty_row(cursor.raw(), source_.dialect) && !keeps_empty_row(cursor)) {
        ++source_.above_body.empty;
      } else {
        if (rows.empty()) {
          source_.skip = line - 1;
          source_.dialect.line_end = line_end_of(cursor.raw(), rest_.substr(record.end));
          // MySQL leaves the CRs of values as they are, so some of its lines may end in one.
          if (options_.dialect == Dump::mysql && source_.dialect.mixed_line_ends)
            source_.dialect.line_end = LineEnd::lf;
        }
        rows.push_back(read_cells(cursor, line));
        if (rows.size() < top_.header_rows + top_.rules) continue;
        const bool is_record = top_.header_rows == 0;
        source_.body_offset = offset + (is_record ? cursor.start() : record.end);
        source_.body_line = line + (is_record ? 0 : record.lines);
        take_columns(std::move(rows));
        return true;
      }
    }
    return head_.is_whole;
  }

  [[nodiscard]] bool has_only_line_ends(size_t from) const {
    return std::ranges::all_of(rest_.substr(from), is_line_end);
  }

  // A blank line cannot stand first, as it does not tell how wide the table is.
  [[nodiscard]] bool keeps_empty_row(const RecordCursor& cursor) const {
    return options_.keep_empty_rows && freedom_.header_rows == 0U &&
           (cursor.record().fields > 1 || !options_.header_file.empty());
  }

  void check_width(const ParsedRecord& row, uint64_t line) const {
    if (row.fields <= kMostColumns) return;
    fail_at({source_.input.name(), line}, "{}: a table can have at most {}.",
            source_.locate(line, ""), counted(kMostColumns, "column"));
  }

  // A row whose quotes are broken still shows the columns, when it is read without them.
  Schema read_cells(const RecordCursor& cursor, uint64_t line) {
    Dialect dialect = source_.dialect;
    if (cursor.record().oddity != Oddity::none) {
      dialect.quote = Dialect::kNone;
      if (top_.header_rows > 0) {
        source_.refusal = {.line = line,
                           .reason = "the header has a stray quote. Mend it, or use --quote none."};
      }
    }
    RecordCursor row(cursor.raw(), dialect);
    row.next();
    check_width(row.record(), line);
    return read_header(row, dialect);
  }

  void take_columns(std::vector<Schema> rows) {
    source_.has_header = top_.header_rows > 0 || freedom_.header_rows == 0U;
    source_.above_body.skipped += top_.rules;
    for (const Schema& row : rows) {
      if (top_.skips_repeats) source_.repeated_header.add(names_of(row));
    }
    if (top_.header_rows == 0) {
      source_.schema = numbered_columns(rows.front().size());
    } else if (!top_.listed_names.empty()) {
      source_.schema = finder::columns_named(top_.listed_names);
      source_.dialect.comment.emplace_back("#");  // such a log has more directives further down
    } else if (top_.header_rows == 1) {
      source_.schema = std::move(rows.front());
    } else {
      std::vector<finder::Row> header(top_.header_rows);
      for (size_t i = 0; i < header.size(); ++i) {
        for (const Column& column : rows[i]) header[i].cells.emplace_back(column.name);
      }
      source_.schema = finder::columns_named(finder::join_header(header, {}));
    }
  }

  void note_top() {
    if (source_.schema.empty()) return;
    source_.notes = finder::notes_on(top_, freedom_, source_.schema);
    if (!top_.listed_names.empty()) {
      source_.notes.emplace_back(
          "took the names from its #Fields line, and skipped the other lines that start with #.");
    } else if (lines_ > 0 && !options_.skip && !freedom_.range) {
      source_.notes.insert(
          source_.notes.begin(),
          fmt::format("skipped {} above the {}, starting with {}; --skip N sets how many.",
                      counted(lines_, "line"), top_.header_rows > 0 ? "header" : "records",
                      shown(first_skipped_)));
    }
  }

  // All of the head is parsed only where a quick look finds a reason, as it takes long.
  void find_end(const Excerpt& excerpt, const TextSample& sample) {
    const Dialect& dialect = source_.dialect;
    const size_t width = source_.schema.size();
    const finder::Rows first_records = finder::Rows(sample.rows).subspan(top_.size());
    source_.is_header_one_short = top_.header_rows > 0 && !first_records.empty() &&
                                  std::ranges::all_of(first_records, [&](const finder::Row& row) {
                                    return row.cells.size() == width + 1;
                                  });
    const bool wants_footer = freedom_.footer && width > 1;
    if (wants_footer) source_.subtotals.study(first_records, 0, width);
    std::optional<TextSample> all;
    if (!sample.is_whole && width > 1 &&
        (sample.records > sample.usual_records + top_.size() || may_have_gap(rest_, dialect) ||
         (wants_footer && excerpt.is_whole && may_end_in_footer(rest_, dialect)))) {
      all.emplace(excerpt, dialect, TextSample::Reach::all_kept);
    }
    const TextSample& seen = all ? *all : sample;
    if (std::string question = finder::question_on_tables({seen.rows, seen.is_whole}, top_);
        !question.empty()) {
      source_.refusal = {.reason = std::move(question)};
    } else if (wants_footer && seen.is_whole) {
      take_footer(excerpt.text, seen);
    } else if (wants_footer && (all || !excerpt.is_whole)) {
      source_.records.emplace(finder::Rows(seen.rows).subspan(top_.size()), width, false);
      if (source_.records->has_subtotals()) source_.subtotals.expect();
    }
  }

  void take_footer(std::string_view text, const TextSample& sample) {
    const finder::Rows body = finder::Rows(sample.rows).subspan(top_.size());
    finder::Footer footer = finder::find_footer(body, source_.schema.size());
    if (footer.has_subtotals_above) source_.subtotals.expect();
    if (footer.rows == 0) return;
    const size_t first = sample.rows.size() - footer.rows;
    if (may_be_torn_after(text.substr(0, sample.starts[first]), source_.dialect)) return;
    if (footer.doubtful_line) {
      source_.refusal = {.line = *footer.doubtful_line, .reason = std::move(footer.message)};
    } else {
      source_.last_line = sample.rows[first].line - 1;
      source_.notes.push_back(std::move(footer.message));
    }
  }

  CsvSource& source_;
  const InputOptions& options_;
  finder::Freedom freedom_;
  const Head& head_;
  std::string_view rest_;
  uint64_t lines_ = 0;  // above rest_
  std::string_view first_skipped_;
  finder::Top top_;
};

}  // namespace

bool find_table(CsvSource& source, const Head& head) { return TableLocator(source, head).run(); }

}  // namespace riffle::csv
