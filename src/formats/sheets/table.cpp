#include "formats/sheets/table.h"

#include <algorithm>
#include <ranges>

#include "finder/finder.h"
#include "finder/footer.h"
#include "formats/registry.h"
#include "formats/sheets/grid.h"
#include "formats/sheets/head.h"
#include "formats/sheets/named_range.h"
#include "io/input.h"
#include "table/names.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle::sheets {
namespace {

constexpr size_t kRowsForTitles = 300;
constexpr uint64_t kRowsOfHead = 5000;

Body body_below(const Worksheet& sheet, const HeadRow& row) {
  return {&sheet, {row.place.end}, row.number, row.number};
}

Body body_from(const Worksheet& sheet, const HeadRow& row) {
  return {&sheet, {row.place.begin}, row.number - 1, row.number - 1};
}

finder::Freedom freedom_in(Workbook& book) {
  finder::Freedom freedom(book.options);
  if (book.options.table.empty()) return freedom;
  const NamedRange table = find_named_range(book, book.options.table);
  freedom.settle(table.range);
  freedom.lacks_header = !table.has_header && !book.options.header && !freedom.header_rows;
  return freedom;
}

bool has_gap(const finder::Row& row) {
  return row.filled() < row.extent() - row.margin() || row.filled() == 1;
}

// Shows a sheet's rows to the table finder, and describes the source by its answers.
class TableLocator {
 public:
  TableLocator(SheetSource& source, const finder::Freedom& freedom)
      : source_(source),
        book_(*source.book),
        options_(book_.options),
        freedom_(freedom),
        window_(freedom.range.value_or(finder::Range{
            .first_row = std::min<uint64_t>(options_.skip.value_or(0), UINT32_MAX) + 1})) {}

  // False if the sheet has no table.
  bool start(const Worksheet& sheet) {
    source_.sheet = sheet.name;
    head_ = read_head(book_, sheet, is_headless() ? 1 : kRowsForTitles, window_);
    mark_losses(head_.features);
    if (head_.rows.empty()) {
      if (head_.last_skipped > 0) book_.input.mark_loss("its skipped lines");
      note_formulas(sheet, head_.features.formulas_without_value);
      return false;
    }
    rows_ = head_.view();
    if (freedom_.titles && rows_.front().cell(0).starts_with('#')) read_whole_head(sheet);
    top_ = finder::find_top(sample(), freedom_);
    measure_first(sheet);
    // A sheet lists its merged cells after its rows, so they may call for a second look.
    if (!extent_.merges.empty()) {
      const finder::Top unmerged = std::exchange(top_, finder::find_top(sample(), freedom_));
      if (top_.size() != unmerged.size() || top_.titles != unmerged.titles) measure_first(sheet);
    }
    names_ = header_names();
    if (top_.titles > 0) {
      note(fmt::format("skipped {} above the header, starting with {}; --skip N sets how many.",
                       counted(source_.skip, "row"), shown(rows_.front().first())));
    }
    if (freedom_.body && extent_.body.is_whole) look_for_other_tables();
    keep_body();
    return true;
  }

  // Takes the next sheet too if the table fills the last one, and goes on there as riffle writes
  // it.
  bool go_on(const Worksheet& sheet) {
    if (!source_.bodies.back().is_full || window_.last_row != finder::Range::kNoLastRow ||
        !book_.continues(sheet.name, source_.sheet))
      return false;
    const Head head = read_head(book_, sheet, 1);
    if (head.rows.empty()) return false;
    const HeadRow& first = head.rows.front();
    const bool repeats_header = first.cells == head_.rows[top_.titles].cells &&
                                (top_.header_rows > 0 || head.features.has_frozen_pane);
    if (!repeats_header && head.features.has_frozen_pane) return false;
    Body body = repeats_header ? body_below(sheet, first) : body_from(sheet, first);
    body.line_offset = source_.bodies.back().line_offset + kSheetRows;
    body.window = {.first_column = window_.first_column, .last_column = window_.last_column};
    extent_ = measure(book_, body, rows_to_measure());
    keep_body();
    return true;
  }

  void finish() {
    drop_trailer();
    if (freedom_.footer && !source_.refusal && extent_.body.is_whole) {
      book_.guard(extent_.body.sheet, [&] { drop_footer(); });
    }
    for (const Body& body : source_.bodies) {
      mark_losses(body.features);
      note_formulas(*body.sheet, body.features.formulas_without_value);
    }
    find_margin();
    name_columns();
    if (freedom_.footer && source_.schema.size() > 1) {
      source_.subtotals.study(finder::Rows(rows_).subspan(top_.size()), source_.margin, width());
    }
    for (const std::string& text : finder::notes_on(top_, freedom_, source_.schema)) note(text);
    for (size_t i = top_.titles; i < top_.size() && top_.skips_repeats; ++i) {
      const std::vector<std::string>& cells = head_.rows[i].cells;
      source_.repeated_header.add(
          {cells.begin() + std::min<ptrdiff_t>(source_.margin, std::ssize(cells)), cells.end()});
    }
    std::erase_if(source_.merges,
                  [&](const finder::Range& merge) { return merge.first_column < source_.margin; });
    for (finder::Range& merge : source_.merges) merge.first_column -= source_.margin;
    std::ranges::sort(source_.merges, {}, &finder::Range::first_row);
  }

 private:
  [[nodiscard]] bool is_headless() const { return freedom_.header_rows == 0U; }

  [[nodiscard]] finder::Sample sample() const {
    return {.rows = rows_,
            .is_whole = head_.is_whole,
            .is_sheet = true,
            .has_frozen_header = head_.features.has_frozen_pane,
            .merges = extent_.merges};
  }

  [[nodiscard]] finder::Rows header() const {
    return finder::Rows(rows_).subspan(top_.titles, top_.header_rows);
  }

  [[nodiscard]] size_t width() const {
    size_t width = names_.size();
    for (const Body& body : source_.bodies) width = std::max<size_t>(width, body.width);
    return width;
  }

  // A job that reads only the start needs no more, unless the end or merged cells bear on that.
  [[nodiscard]] uint64_t rows_to_measure() const {
    const bool wants_start =
        (options_.head_only || options_.sample) && options_.skip_last == 0 &&
        window_.last_row == finder::Range::kNoLastRow &&
        (rows_.front().extent() == 1 ||
         std::ranges::none_of(finder::Rows(rows_).first(top_.size()), has_gap));
    return wants_start ? std::max(options_.sample.value_or(0), kRowsOfHead) : UINT64_MAX;
  }

  void measure_first(const Worksheet& sheet) {
    const uint32_t above = head_.rows[top_.titles].number - 1;
    const auto given =
        static_cast<uint32_t>(std::max<uint64_t>(window_.first_row - 1, head_.last_skipped));
    const uint32_t skipped = top_.titles > 0 ? above : std::min(given, above);
    Body body = top_.header_rows > 0 ? body_below(sheet, head_.rows[top_.size() - 1])
                                     : body_from(sheet, head_.rows[top_.titles]);
    body.window = window_;
    const bool keeps_empty = options_.keep_empty_rows && is_headless();
    if (keeps_empty) body.row_above = skipped;
    source_.skip = keeps_empty ? skipped : above;
    source_.outside_bodies = {.empty = source_.skip - skipped, .skipped = skipped + top_.rules};
    extent_ = measure(book_, body, rows_to_measure());
  }

  void keep_body() {
    const Body& body = source_.bodies.emplace_back(extent_.body);
    source_.outside_bodies.skipped += extent_.rows_below_window;
    for (finder::Range merge : extent_.merges) {
      if (is_headless() || merge.first_row == merge.last_row || merge.first_row <= body.row_above)
        continue;
      merge.first_row += body.line_offset;
      merge.last_row = std::min<uint64_t>(merge.last_row, kSheetRows) + body.line_offset;
      source_.merges.push_back(merge);
    }
  }

  void read_whole_head(const Worksheet& sheet) {
    if (head_.is_whole || std::exchange(has_whole_head_, true)) return;
    head_ = read_head(book_, sheet, SIZE_MAX, window_);
    rows_ = head_.view();
  }

  void look_for_other_tables() {
    if (extent_.body.empty_rows() > 0 || extent_.body.width > names_.size())
      read_whole_head(*extent_.body.sheet);
    if (std::string question = finder::question_on_tables(sample(), top_); !question.empty()) {
      source_.refusal = {.reason = std::move(question)};
    }
  }

  void drop_footer() {
    const finder::Row last{{extent_.last_cells.begin(), extent_.last_cells.end()}};
    if (extent_.marks.empty() || (last.filled() > 0 && !finder::may_be_footer(last))) return;
    read_whole_head(*source_.bodies.front().sheet);
    const finder::Rows records = finder::Rows(rows_).subspan(top_.size());
    if (head_.is_whole && source_.bodies.size() == 1) {
      take_footer(finder::find_footer(records, width()), records);
      return;
    }
    SheetExtent::Mark from = extent_.marks.front();
    from.last_row = std::max(from.last_row, extent_.body.previous_row);
    const Head end = read_head(book_, *extent_.body.sheet, SIZE_MAX, {}, &from);
    const std::vector<finder::Row> rows = end.view();
    if (end.is_whole)
      take_footer(finder::RecordProfile(records, width(), false).find_footer(finder::tail_of(rows)),
                  rows);
  }

  void take_footer(finder::Footer footer, finder::Rows rows) {
    if (footer.has_subtotals_above) source_.subtotals.expect();
    if (footer.doubtful_line) {
      source_.refusal = {.line = *footer.doubtful_line + extent_.body.line_offset,
                         .reason = std::move(footer.message)};
    } else if (footer.rows > 0) {
      source_.outside_bodies.skipped +=
          extent_.end_above(static_cast<uint32_t>(rows[rows.size() - footer.rows].line));
      source_.bodies.back() = extent_.body;
      note(footer.message);
    }
  }

  // From the sheet's first column.
  [[nodiscard]] std::vector<std::string> header_names() const {
    if (!top_.listed_names.empty() || top_.header_rows == 0) return top_.listed_names;
    return top_.header_rows == 1 ? head_.rows[top_.titles].cells
                                 : finder::join_header(header(), extent_.merges);
  }

  void name_columns() {
    Schema& schema = source_.schema;
    const size_t columns = width() - source_.margin;
    source_.has_header = top_.header_rows > 0 || is_headless();
    if (!options_.header_file.empty()) {
      schema = book_.context.once("the header file of sheets", [&] { return read_header_file(); });
    } else if (top_.header_rows > 0) {
      schema = finder::columns_named(std::span(names_).subspan(source_.margin));
    } else {
      schema = numbered_columns(columns);
    }
    schema.resize(std::max(schema.size(), columns));
  }

  [[nodiscard]] Schema read_header_file() const {
    const std::unique_ptr<Input> input = make_input(options_.header_file, book_.context);
    const InputOptions options{
        .encoding = options_.encoding, .delimiter = options_.delimiter, .header_rows = 1};
    return format_named("csv").inspect(*input, options, book_.context).front()->schema;
  }

  // A table may start in any column. Those before it have neither a name nor a value.
  void find_margin() {
    source_.margin = window_.first_column;
    if (is_headless() || options_.keep_empty_rows) return;
    const auto named = std::ranges::find_if_not(names_, &std::string::empty);
    uint32_t margin =
        named == names_.end() ? kSheetColumns : static_cast<uint32_t>(named - names_.begin());
    for (const Body& body : source_.bodies) margin = std::min(margin, body.margin);
    if (margin <= source_.margin || margin >= width()) return;
    note(fmt::format("left out {} before the table; --keep-empty-rows keeps such columns.",
                     counted(margin - source_.margin, "empty column")));
    source_.margin = margin;
  }

  void drop_trailer() {
    uint64_t left = options_.skip_last;
    for (Body& body : std::views::reverse(source_.bodies)) {
      const uint64_t dropped = std::min<uint64_t>(left, body.filled_rows);
      if (dropped == 0) continue;
      left -= dropped;
      source_.outside_bodies.skipped += dropped;
      body = book_.guard(body.sheet,
                         [&] { return measure(book_, body, body.filled_rows - dropped).body; });
      body.is_whole = true;
    }
  }

  void mark_losses(const RowScanner::Features& features) const {
    if (features.has_formulas) book_.input.mark_loss("its formulas");
    if (features.has_cropped_cells) book_.input.mark_loss("its cells outside the range");
  }

  void note(std::string_view text) const {
    book_.context.note(
        fmt::format("{}, sheet {}: {}", book_.input.name(), shown(source_.sheet), text));
  }

  void note_formulas(const Worksheet& sheet, uint64_t count) const {
    if (count == 0) return;
    book_.context.note(
        fmt::format("{}: read {} on {} as empty, for want of a saved value; open the workbook in a "
                    "spreadsheet program and save it to calculate them.",
                    book_.input.name(), counted(count, "formula"), shown(sheet.name)));
  }

  SheetSource& source_;
  Workbook& book_;
  const InputOptions& options_;
  const finder::Freedom& freedom_;
  finder::Range window_;
  Head head_;
  bool has_whole_head_ = false;    // and not only enough of it for titles
  std::vector<finder::Row> rows_;  // of the head
  finder::Top top_;
  std::vector<std::string> names_;
  SheetExtent extent_;  // of the last sheet so far
};

}  // namespace

size_t find_table(SheetSource& source, size_t sheet) {
  Workbook& book = *source.book;
  const std::vector<Worksheet>& sheets = book.sheets;
  const finder::Freedom freedom = freedom_in(book);
  TableLocator locator(source, freedom);
  if (!book.guard(&sheets[sheet], [&] { return locator.start(sheets[sheet]); })) return sheet + 1;
  while (++sheet < sheets.size()) {
    if (!book.guard(&sheets[sheet], [&] { return locator.go_on(sheets[sheet]); })) break;
  }
  locator.finish();
  return sheet;
}

}  // namespace riffle::sheets
