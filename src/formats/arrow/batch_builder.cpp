#include "formats/arrow/batch_builder.h"

#include <fmt/format.h>

#include <unordered_map>

#include "table/type_details.h"

namespace riffle::arrow_c {

BatchBuilder::BatchBuilder(const Schema& columns, std::span<const std::string> nulls,
                           Strings strings)
    : columns_(columns), nulls_(nulls), strings_(strings), views_(nulls) {
  builders_.reserve(columns.size());
  for (const Column& column : columns) builders_.emplace_back(column, nulls);
}

// Few rows are bad, so the arrays are simply made again without them.
Owned<ArrowArray> BatchBuilder::build(Batch& batch, std::span<const size_t> places) {
  ArrayParts parts;
  do {
    batch.remove_rejected();
    parts = {.length = batch.size()};
    for (size_t i = 0; i < places.size(); ++i) {
      if (is_category(columns_[i])) {
        parts.children.push_back(build_category(batch, places[i], i));
      } else if (is_viewed(columns_[i], strings_)) {
        parts.children.push_back(views_.build(batch, places[i], memory_));
      } else {
        builders_[i].add_cells(batch, places[i]);
        parts.children.push_back(builders_[i].finish(memory_));
      }
    }
  } while (!batch.rejected().empty());
  return export_array(std::move(parts));
}

// Every dictionary starts with the known categories, so that they keep their codes and their order.
Owned<ArrowArray> BatchBuilder::build_category(Batch& batch, size_t place, size_t column) {
  const TypeDetails& details = columns_[column].details;
  std::unordered_map<std::string_view, int32_t> codes;
  const auto code_of = [&](std::string_view text) {
    const auto [entry, is_new] = codes.try_emplace(text, static_cast<int32_t>(codes.size()));
    if (is_new) builders_[column].add_text(text);
    return entry->second;
  };
  for (const std::string& category : details.categories) code_of(category);
  Buffer<uint8_t> present;
  Buffer<int32_t> indexes;
  for (size_t row = 0; row < batch.size(); ++row) {
    const Cell cell = batch.cell(row, place);
    present.push_back(is_null(cell, nulls_) ? 0 : 1);
    const int32_t code = present.back() != 0 ? code_of(cell.text) : 0;
    indexes.push_back(code);
    if (details.variant == TypeDetails::Variant::ordered_category &&
        std::cmp_greater_equal(code, details.categories.size())) {
      batch.reject(row, columns_[column].name,
                   fmt::format("{} is none of the column's ordered categories, so it has no rank. "
                               "Correct it, or make the column a string with --type.",
                               shown(cell.text)));
    }
  }
  ArrayParts parts = parts_with_validity(present, memory_);
  parts.buffers.push_back(memory_.copy(indexes));
  parts.dictionary = builders_[column].finish(memory_);
  return export_array(std::move(parts));
}

}  // namespace riffle::arrow_c
