#include "finder/footer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "riffle/text.h"
#include "util/strings.h"

namespace riffle::finder {
namespace {

constexpr std::array kDecimalMarks = {'.', ','};

bool is_prose(std::string_view text) {
  return std::ranges::count(text, ' ') > 2 || text.find_first_of(":(*") != text.npos;
}

}  // namespace

TotalLabel label_of(const Row& row) {
  TotalLabel label = TotalLabel::none;
  for (const std::string_view cell : row.cells) {
    const Content content = content_of(cell);
    if (content == Content::date) return TotalLabel::none;
    if (content != Content::text) continue;
    if (label != TotalLabel::none) return TotalLabel::none;
    label = total_label(cell);
    if (label == TotalLabel::none) return label;
  }
  return label;
}

bool may_be_footer(const Row& row) {
  return row.is_remark() || row.is_rule() || label_of(row) != TotalLabel::none;
}

void RecordProfile::Sum::add(const Amount& amount) {
  value += amount.value;
  rounding += amount.unit / 2;
  has_negative |= amount.value < 0;
}

bool RecordProfile::Sum::agrees_with(const Amount& total) const {
  // Small whole numbers are counts, which are not rounded, so the terms get only a share.
  constexpr double kMostRounding = 0.002;
  constexpr double kArithmeticError = 1e-9;
  const double size = std::abs(value);
  return rounding > 0 &&
         std::abs(value - total.value) <=
             total.unit / 2 + kArithmeticError * size + std::min(rounding, kMostRounding * size);
}

RecordProfile::RecordProfile(Rows records, size_t width, bool is_complete)
    : columns_(width), is_complete_(is_complete) {
  for (const Row& record : records) {
    // A header that comes again is no record.
    const bool is_repeat = records_ > 0 && record.filled() == width && record.has_only_names() &&
                           std::ranges::any_of(columns_, [&](const Column& column) {
                             return column.values == records_;
                           });
    if (!is_repeat) add(record);
  }
}

void RecordProfile::add(const Row& record) {
  if (record.follows_blank) end_section();
  const TotalLabel label = label_of(record);
  const bool is_subtotal = label != TotalLabel::none && compare(record).adds_up();
  if (is_subtotal && subtotal_.empty()) subtotal_ = record.first();
  if (is_subtotal || label == TotalLabel::exact || record.is_rule()) {
    end_section();
    return;
  }
  ++records_;
  ++section_records_;
  bare_records_ += record.filled() == 1 ? 1 : 0;
  spaced_records_ += record.follows_blank ? 1 : 0;
  for (size_t i = 0; i < std::min(columns_.size(), record.cells.size()); ++i) {
    Column& column = columns_[i];
    const Content content = content_of(record.cells[i]);
    column.texts += content == Content::text ? 1 : 0;
    column.values += is_value(content) ? 1 : 0;
    for (size_t mark = 0; mark < kDecimalMarks.size() && content == Content::number; ++mark) {
      const std::optional<Amount> amount = parse_amount(record.cells[i], kDecimalMarks[mark]);
      if (!amount) continue;
      column.all[mark].add(*amount);
      column.section[mark].add(*amount);
    }
  }
}

void RecordProfile::end_section() {
  if (std::exchange(section_records_, 0) == 0) return;
  for (Column& column : columns_) column.section = {};
}

bool RecordProfile::lacks_values(const Row& row) const {
  for (size_t i = 0; i < columns_.size() && records_ > 0; ++i) {
    const Content content = content_of(row.cell(i));
    const bool is_missing = content == Content::blank || content == Content::marker;
    if (is_missing && columns_[i].texts + columns_[i].values == records_) return true;
    if (content == Content::text && columns_[i].values == records_) return true;
  }
  return false;
}

void RecordProfile::compare(std::string_view number, const Column& column,
                            Comparison& found) const {
  bool agrees = false;
  for (size_t mark = 0; mark < kDecimalMarks.size(); ++mark) {
    const std::optional<Amount> total = parse_amount(number, kDecimalMarks[mark]);
    const Sum& all = column.all[mark];
    if (!total || all.rounding == 0) continue;
    agrees |= (records_ > 1 && all.agrees_with(*total)) ||
              (section_records_ > 1 && column.section[mark].agrees_with(*total));
    found.is_telling |= agrees && total->value != 0;
    found.is_large |= all.value > 0 && !all.has_negative && total->value >= all.value;
    found.may_cancel |= all.has_negative;
  }
  ++found.numbers;
  found.agreeing += agrees ? 1 : 0;
}

RecordProfile::Comparison RecordProfile::compare(const Row& row) const {
  Comparison sums;
  for (size_t i = 0; i < columns_.size(); ++i) {
    if (content_of(row.cell(i)) == Content::number) compare(row.cell(i), columns_[i], sums);
  }
  return sums;
}

RecordProfile::Verdict RecordProfile::judge_total(const Row& row, TotalLabel label) const {
  const Comparison sums = compare(row);
  const bool has_values =
      std::ranges::any_of(columns_, [](const Column& column) { return column.values > 0; });
  const bool lacks = lacks_values(row) && (sums.numbers > 0 || has_values);
  const bool is_exact = label == TotalLabel::exact;
  const bool all_agree = sums.numbers > 0 && sums.agreeing == sums.numbers;
  if (is_complete_ ? sums.adds_up() || (all_agree && lacks)
                   : lacks && (is_exact || sums.is_large)) {
    return Verdict::footer;
  }
  const bool may_add_up =
      is_complete_ ? is_exact && sums.is_telling : sums.is_large || (is_exact && sums.may_cancel);
  return lacks || may_add_up ? Verdict::doubtful : Verdict::record;
}

bool RecordProfile::is_note(const Row& row, bool follows_footer) const {
  if (row.is_rule()) return records_ > 0 && row.first().size() > 2;
  const auto first = std::ranges::find_if(
      columns_, [](const Column& column) { return column.texts + column.values > 0; });
  const size_t margin = first == columns_.end() ? 0 : static_cast<size_t>(first - columns_.begin());
  if (!row.is_remark() || row.margin() > margin) return false;

  const auto holds_values = [&](size_t i) {
    return i < columns_.size() && columns_[i].texts == 0 && columns_[i].values > 0;
  };
  const auto misfits = [&](size_t i) {
    return holds_values(i) && content_of(row.cell(i)) == Content::text;
  };
  if (holds_values(row.margin())) return misfits(row.margin());
  // A record may have a space after each delimiter too.
  if (row.filled() > 1 && row.cells.size() == columns_.size() && !misfits(row.extent() - 1)) {
    return false;
  }
  if (follows_footer) return true;
  // Where blank rows stand between the records, or some record is as bare, it takes more than that.
  const bool is_like_records = records_ == 0 || bare_records_ > 0 ||
                               (spaced_records_ > 0 && 2 * spaced_records_ + 1 >= records_);
  return row.follows_blank && (!is_like_records || is_prose(row.first()));
}

Footer RecordProfile::find_footer(Rows tail) const {
  Footer footer;
  // A table of one column has none, whatever empty columns lie before it.
  const auto is_used = [](const Column& column) { return column.texts + column.values > 0; };
  const auto reaches_left = [&](const Row& row) { return row.margin() + 1 < columns_.size(); };
  if (columns_.size() < 2 || (std::none_of(columns_.begin(), columns_.end() - 1, is_used) &&
                              std::ranges::none_of(tail, reaches_left)))
    return footer;
  RecordProfile above = *this;
  const Row* doubtful = nullptr;
  for (const Row& row : tail) {
    const TotalLabel label = label_of(row);
    const bool is_total_shape =
        label != TotalLabel::none && (row.filled() > 1 || label == TotalLabel::exact);
    Verdict verdict = Verdict::record;
    if (above.is_note(row, footer.rows > 0)) {
      verdict = Verdict::footer;
    } else if (is_total_shape && row.extent() <= columns_.size()) {
      verdict = above.judge_total(row, label);
    }
    if (verdict != Verdict::record) {
      ++footer.rows;
      if (verdict == Verdict::doubtful && doubtful == nullptr) doubtful = &row;
      continue;
    }
    // Whatever stands above a record is no footer.
    footer.rows = 0;
    doubtful = nullptr;
    above.add(row);
  }
  footer.has_subtotals_above = above.has_subtotals();
  if (footer.rows == 0) return footer;
  if (doubtful == nullptr) {
    footer.message =
        fmt::format("skipped {} below the table, starting with {}; --keep-footer keeps them.",
                    counted(footer.rows, "row"), shown(tail[tail.size() - footer.rows].first()));
    if (!above.subtotal_.empty()) {
      footer.message += fmt::format(
          " Subtotals among the records, such as {}, stay; --where can leave them out of a sum.",
          shown(above.subtotal_));
    }
    return footer;
  }
  footer.doubtful_line = doubtful->line;
  footer.message = fmt::format(
      "the row {} may be a total or a record, as {}. Add --skip-last {} to leave it out, or "
      "--keep-footer to keep it.",
      shown(doubtful->first()),
      is_complete_ ? "its numbers are not all sums of the rows above"
                   : "the table is too long to check its sums",
      tail.back().last_line - doubtful->line + 1);
  return footer;
}

Rows tail_of(Rows rows) {
  size_t count = 0;
  while (count < std::min(rows.size(), kMostFooterRows) &&
         may_be_footer(rows[rows.size() - count - 1]))
    ++count;
  return rows.last(count);
}

Footer find_footer(Rows body, size_t width) {
  const Rows tail = tail_of(body);
  if (tail.empty()) return {};
  return RecordProfile(body.first(body.size() - tail.size()), width, true).find_footer(tail);
}

}  // namespace riffle::finder
