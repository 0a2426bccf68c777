#include "finder/stacked_tables.h"

#include <algorithm>
#include <set>

#include "finder/text_header.h"
#include "finder/titles.h"
#include "util/strings.h"

namespace riffle::finder {
namespace {

constexpr size_t kRowsCompared = 20;

// At most `count` rows, down to the next blank one.
Rows leading_block(Rows rows, size_t count) {
  rows = rows.first(std::min(rows.size(), count));
  if (rows.empty()) return rows;
  return {rows.begin(), std::find_if(rows.begin() + 1, rows.end(),
                                     [](const Row& row) { return row.follows_blank; })};
}

// The values of different keys are of different kinds, and those of one column are not.
bool are_pairs(std::span<const Row* const> rows) {
  std::set<std::string_view> keys;
  std::set<Content> contents;
  size_t texts = 0;
  for (const Row* row : rows.subspan(1)) {
    const Content content = content_of(row->cell(row->extent() - 1));
    if (content_of(row->first()) != Content::text || !keys.insert(row->first()).second)
      return false;
    if (content != Content::marker) contents.insert(content);
    texts += content == Content::text ? 1 : 0;
  }
  const bool has_header =
      std::ranges::none_of(rows.front()->cell(rows.front()->extent() - 1), is_digit);
  if (!has_header) contents.insert(content_of(rows.front()->cell(rows.front()->extent() - 1)));
  // A column of numbers may have the odd word in it.
  return contents.size() > 1 && (!has_header || (texts > 1 && 4 * texts > rows.size()));
}

// Titles are few, and have several words. Many short lines are a table of one column, and so
// are many sentences of one shape.
bool holds_list(Rows rows) {
  constexpr ptrdiff_t kLeastItems = 8;
  const auto is_lone_value = [](const Row& row) {
    return row.filled() == 1 && is_value(content_of(row.first()));
  };
  const auto is_item = [&](const Row& row) {
    return row.is_remark() && !row.is_rule() &&
           row.first().find_first_of("#:=[") == std::string_view::npos &&
           std::ranges::count(row.first(), ' ') < 2;
  };
  return std::ranges::count_if(rows, is_item) >= kLeastItems ||
         std::ranges::count_if(rows, is_lone_value) > 2;
}

// A name above amounts, as in "Project,Cost" above "Project A,5". Its records only seem to be keys.
bool is_column_of_amounts(std::span<const Row* const> rows) {
  const auto is_amount = [&](const Row* row) {
    return content_of(row->cell(rows[0]->extent() - 1)) == Content::number;
  };
  if (!rows[0]->has_only_names() || !std::ranges::all_of(rows.subspan(1), is_amount)) return false;
  const auto first_word = [](const Row* row) {
    return row->first().substr(0, row->first().find(' '));
  };
  return rows.size() > 3 || rows[0]->filled() > 2 ||
         first_word(rows.back()) == first_word(rows[rows.size() - 2]);
}

bool is_table(Rows rows) {
  constexpr size_t kMostPairs = 100;
  std::vector<const Row*> wide;
  size_t keys = 0;
  size_t narrow = 0;
  size_t like_first = 0;
  for (const Row& row : rows) {
    if (row.is_remark() || row.is_rule() || row.first().ends_with(':') ||
        row.first().starts_with('#'))
      continue;
    if (wide.size() == kMostPairs) return true;
    // The first may be a header, whose names are often those of keys.
    keys += !wide.empty() && is_metadata_key(row.first()) ? 1 : 0;
    narrow += row.filled() == 2 ? 1 : 0;
    wide.push_back(&row);
    like_first += row.cells.size() == wide.front()->cells.size() ? 1 : 0;
  }
  if (wide.size() < 2) return holds_list(rows);
  if (is_column_of_amounts(wide)) return true;
  if (2 * keys >= wide.size() - 1) return false;
  return (narrow < wide.size() && 2 * like_first > wide.size()) || !are_pairs(wide);
}

size_t widest(Rows rows) {
  size_t width = 0;
  for (const Row& row : rows) width = std::max(width, row.is_remark() ? 0 : row.extent());
  return width;
}

// One record with a field too many does not widen its table.
size_t table_width(Rows rows) {
  const auto first = std::ranges::find_if_not(rows, &Row::is_remark);
  const size_t width = widest(rows);
  const auto reaches_edge = [&](const Row& row) { return row.extent() == width; };
  const bool is_stray = first != rows.end() && first->has_only_names() &&
                        !is_preamble_row(*first) && std::ranges::count_if(rows, reaches_edge) == 1;
  return is_stray ? first->extent() : width;
}

bool have_same_contents(Rows above, Rows below, size_t width) {
  for (size_t column = 0; column < width; ++column) {
    const Content upper = column_content(above, column);
    const Content lower = column_content(below, column);
    if (upper != lower && upper != Content::blank && lower != Content::blank) return false;
  }
  return true;
}

// Where all is text, only the header of the table `above` can show that `row` is another one.
bool is_like_header_of(Rows above, size_t width, const Row& row, Rows below) {
  const Rows top = above.first(std::min(above.size(), kMostTitles));
  const auto header = std::ranges::find_if(
      top, [&](const Row& other) { return !other.is_remark() && other.extent() == width; });
  if (header == top.end() || !header->has_only_names()) return false;
  const auto under_header = above.size() - static_cast<size_t>(header - top.begin()) - 1;
  const Rows records = above.last(std::min(kRowsCompared, under_header));
  return !records.empty() && resembles_header(row, *header, records, below);
}

// Whether `row` is the header of `below`, and not one more record of the table `above`.
bool starts_table(Rows above, const Row& row, Rows below, bool is_set_apart) {
  const Rows top = above.first(std::min(above.size(), kMostTitles));
  const Rows last = above.last(std::min(above.size() - 1, kRowsCompared));
  const auto is_same = [&](const Row& other) {
    if (other.extent() != row.extent()) return false;
    for (size_t column = 0; column < row.extent(); ++column) {
      // Files that are joined end to end keep their BOMs.
      const std::string_view cell = row.cell(column);
      if (cell != other.cell(column) && !cell.starts_with(kBom)) return false;
    }
    return true;
  };
  if (std::ranges::all_of(below, &Row::is_remark) || std::ranges::any_of(top, is_same))
    return false;

  const size_t width = table_width(top);
  const bool is_full = row.filled() + 1 >= widest(below) - std::min(widest(below), row.margin());
  const bool is_other_width = row.extent() != width && widest(below) == row.extent();
  if (!is_other_width && (recurs(row, last) || recurs(row, below))) return false;
  if (const size_t contrasts = names_above_values(row, below); contrasts > 0) {
    if (is_set_apart)
      return is_full && (is_other_width || below.size() > 1 || names_above_values(row, last) > 0);
    return is_full && !row.repeats_a_cell() &&
           (is_other_width || (contrasts > 1 && !have_same_contents(last, below, width)));
  }
  if (!is_set_apart || row.repeats_a_cell() || row.filled() < row.extent() - row.margin()) {
    return false;
  }
  const auto reaches_edge = [&](const Row& other) {
    return other.is_remark() || other.extent() == width;
  };
  if (is_other_width) return row.extent() > width || std::ranges::all_of(last, reaches_edge);
  if (names_above_values(row, last) > 0) return !have_same_contents(last, below, width);
  return is_like_header_of(above, width, row, below);
}

}  // namespace

bool holds_table(Rows rows) {
  constexpr size_t kLeastBelowKeys = 4;
  if (is_table(rows)) return true;
  // Metadata above a table, with a gap between them or none, must not hide it.
  for (Rows rest = rows; !rest.empty();) {
    const Rows block = leading_block(rest, rest.size());
    const Rows below_keys(std::ranges::find_if_not(block, is_preamble_row), block.end());
    if (is_table(block) || (below_keys.size() >= kLeastBelowKeys && is_table(below_keys)))
      return true;
    rest = rest.subspan(block.size());
  }
  return false;
}

std::vector<size_t> find_table_breaks(Rows rows, size_t known) {
  constexpr size_t kMostTables = 20;
  std::vector<size_t> breaks;
  size_t start = 0;
  for (size_t i = std::max<size_t>(known, 2); i + 1 < rows.size() && breaks.size() < kMostTables;
       ++i) {
    const Row& row = rows[i];
    // Within a table of text nothing is to be found, and nearly every row is one of these.
    const bool may_differ = row.follows_blank || rows[i - 1].is_remark() ||
                            (!rows[i + 1].has_only_names() && !rows[i - 1].has_only_names());
    if (!row.has_only_names() || !may_differ || row.is_remark() || row.is_rule()) continue;
    size_t top = i;
    while (top > start && !rows[top].follows_blank && rows[top - 1].is_remark()) --top;
    const Rows above = rows.subspan(start, top - start);
    if (above.size() > 1 &&
        starts_table(above, row, leading_block(rows.subspan(i + 1), kRowsCompared),
                     rows[top].follows_blank) &&
        ((start == 0 && known > 0 && top >= known) || holds_table(above))) {
      start = breaks.emplace_back(top);
    }
  }
  return breaks;
}

}  // namespace riffle::finder
