#include "view/stats_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "riffle/infer.h"
#include "riffle/text.h"
#include "view/grid.h"

namespace riffle {
namespace {

constexpr size_t kBars = 12;

std::string bars_text(const std::vector<uint64_t>& bars) {
  constexpr std::array<std::string_view, 9> kHeights = {" ", "▁", "▂", "▃", "▄",
                                                        "▅", "▆", "▇", "█"};
  const uint64_t highest = std::ranges::max(bars);
  std::string text;
  for (const uint64_t bar : bars)
    text += kHeights[(bar * (kHeights.size() - 1) + highest - 1) / highest];
  return text;
}

// The least value, the histogram and the greatest.
std::string spread_text(const ColumnStats& stats, const std::vector<uint64_t>& bars, size_t width) {
  if (stats.least == stats.greatest) return stats.least;
  const size_t room = (width - kBars - 2) / 2;
  const auto end = [&](const std::string& text) {
    const bool drops_time = is_date(stats.column.type) && text.size() > room;
    return shortened(drops_time ? text.substr(0, text.find('T')) : text, room);
  };
  return fmt::format("{:>{}} {} {}", end(stats.least), room, bars_text(bars), end(stats.greatest));
}

// The commonest values with their shares, or the range if none stands out.
std::string commonest_text(const ColumnStats& stats, size_t width) {
  if (stats.count == 0) return "";
  if (stats.commonest.empty() || (stats.commonest.front().count == 1 && stats.count > 1)) {
    const size_t room = (width - 4) / 2;
    return fmt::format("{} to {}", shortened(printable(stats.least), room),
                       shortened(printable(stats.greatest), room));
  }
  std::string text;
  for (const CommonValue& common : stats.commonest) {
    const uint64_t percent = (200 * common.count + stats.count) / (2 * stats.count);
    const std::string share = percent == 0 ? " <1%" : fmt::format(" {}%", percent);
    const std::string value = printable(common.text);
    if (text.empty()) {
      text = shortened(value, width - share.size()) + share;
    } else if (width_of(text) + 2 + width_of(value) + share.size() <= width) {
      text.append(", ").append(value).append(share);
    } else {
      break;
    }
  }
  return text;
}

}  // namespace

std::string distinct_text(const ColumnStats& stats) {
  if (stats.is_distinct_exact) return std::to_string(stats.distinct);
  // Three digits are all that an estimate is good for.
  uint64_t step = 1;
  while (stats.distinct / step >= 1000) step *= 10;
  return fmt::format("~{}", (std::min(stats.distinct, stats.count) + step / 2) / step * step);
}

std::string to_text(std::span<const ColumnStats> columns, uint64_t rows, size_t width) {
  constexpr size_t kLeastForValues = 34;
  constexpr size_t kMostForValues = 56;
  Grid grid{.names = {"name", "type", "empty", "distinct"}};
  for (const ColumnStats& stats : columns) {
    const std::string type = type_name(stats.column);
    grid.rows.push_back({stats.column.name, type.substr(0, type.find('(')),
                         std::to_string(rows - stats.count), distinct_text(stats)});
  }
  // The values get what the rest leaves, and long names give way to them.
  const std::string left = to_text(grid, width - std::min(width / 2, kLeastForValues + 2), false);
  const size_t rule = left.find('\n') + 1;
  const size_t used = left.find('\n', rule) - rule + 2;
  const size_t room = std::clamp(width - std::min(width, used), kLeastForValues, kMostForValues);
  grid.names.emplace_back("values");
  for (size_t i = 0; i < columns.size(); ++i) {
    std::vector<std::string>& row = grid.rows[i];
    row.front() = shortened(printable(row.front()), left.find(' ', rule) - rule);
    const std::vector<uint64_t> bars = columns[i].histogram.bars(kBars);
    row.push_back(bars.empty() ? commonest_text(columns[i], room)
                               : spread_text(columns[i], bars, room));
  }
  return fmt::format("{}, {}\n{}", counted(rows, "record"), counted(columns.size(), "column"),
                     to_text(grid, width, false));
}

}  // namespace riffle
