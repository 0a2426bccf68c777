#include "finder/subtotals.h"

#include <algorithm>

#include "finder/footer.h"
#include "riffle/format.h"
#include "util/strings.h"

namespace riffle::finder {

void Subtotals::study(Rows first_records, size_t margin, size_t width) {
  constexpr size_t kMostRecords = 100;
  constexpr size_t kMostFields = 8;
  const Rows records = first_records.first(std::min(first_records.size(), kMostRecords));
  if (records.size() < 3) return;
  std::vector<int32_t> texts;
  for (size_t column = margin; column < width; ++column) {
    const auto fills = [&](const Row& row) {
      return !row.cell(column).empty() || may_be_footer(row);
    };
    if (!std::ranges::all_of(records, fills)) continue;
    const auto field = static_cast<int32_t>(column - margin);
    if (telling_fields_.size() < kMostFields) telling_fields_.push_back(field);
    const Content content = content_of(records.front().cell(column));
    if (content == Content::text || content == Content::date) texts.push_back(field);
    // Only one of two such columns can have the label.
    if (texts.size() == 2) return telling_fields_.swap(texts);
  }
}

std::optional<Subtotals::Found> Subtotals::find_first(const Batch& batch) const {
  const auto width = static_cast<int32_t>(batch.source().schema.size());
  Row suspect;
  for (size_t row = 0; row < batch.size(); ++row) {
    bool is_suspect = are_expected_;
    for (const int32_t field : telling_fields_) is_suspect |= batch.field(row, field).text.empty();
    if (!is_suspect) continue;
    suspect.cells.clear();
    for (int32_t field = 0; field < width; ++field) {
      suspect.cells.push_back(batch.field(row, field).text);
    }
    const auto is_number = [](std::string_view cell) {
      return content_of(cell) == Content::number;
    };
    if (label_of(suspect) == TotalLabel::none || std::ranges::none_of(suspect.cells, is_number)) {
      continue;
    }
    return Found{row,
                 std::string(trim(*std::ranges::find(suspect.cells, Content::text, content_of)))};
  }
  return std::nullopt;
}

}  // namespace riffle::finder
