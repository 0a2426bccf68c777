#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "riffle/format/batch.h"
#include "simd/short_numbers.h"
#include "table/plain_amounts.h"
#include "table/values.h"
#include "table/vectors.h"
#include "util/padded.h"

namespace riffle {

// One column's values in a few hundred rows of a batch. Finding all of them first and reading them
// afterwards makes loops that are short, and whose steps do not wait for each other.
class ColumnChunk {
 public:
  // Few enough that several chunks stay in the first cache.
  static constexpr size_t kUsualSize = 256;

  // Takes the rows row_at(0) to row_at(count - 1).
  template <class RowAt>
  void read(const Batch& batch, size_t column, size_t count, RowAt row_at);
  void read(const Batch& batch, size_t column, size_t first_row, size_t count) {
    read(batch, column, count, [first_row](size_t i) { return first_row + i; });
  }
  // The same for a vector, which need not be spelled.
  void read(const VectorColumn& vector, size_t first_row, size_t count) {
    is_untyped_ = false;
    texts_.resize(count);
    spelled_.clear();
    vector.spell(first_row, texts_, spelled_);
  }

  // The text of each cell.
  [[nodiscard]] std::span<const std::string_view> texts() const { return texts_; }

  // The values of those that the parser would read as short numbers. Null if it needs to see the
  // cells.
  const ShortNumbers* numbers(const ValueParser& parser,
                              ShortNumbers::Base base = ShortNumbers::Base::ten) {
    const char mark = parser.spelling().decimal_mark;
    if (!parser.nulls().empty() || (mark != '.' && !is_untyped_)) return nullptr;
    const bool has_amounts = PlainAmounts::may_help(texts_, parser.spelling());
    numbers_.read(has_amounts ? amounts_.of(texts_, parser.spelling()) : texts(), mark, base);
    return &numbers_;
  }

  // Whether all cells that have text are of Kind::untyped.
  [[nodiscard]] bool is_untyped() const { return is_untyped_; }

 private:
  Buffer<std::string_view> texts_;
  Buffer<uint32_t> quoted_;
  Arena spelled_;
  PlainAmounts amounts_;
  ShortNumbers numbers_;
  bool is_untyped_ = false;
};

template <class RowAt>
void ColumnChunk::read(const Batch& batch, size_t column, size_t count, RowAt row_at) {
  const Batch::Storage& storage = batch.storage;
  const Dialect* const dialect = storage.dialect;
  is_untyped_ = dialect != nullptr && !batch.is_derived(column) && !batch.is_constant(column);
  texts_.resize(count);
  std::string_view* const texts = texts_.data();
  if (const auto vector = VectorColumn::of(batch, column); vector && vector->is_spelled()) {
    for (size_t i = 0; i < count; ++i) texts[i] = vector->cell(row_at(i)).text;
    return;
  }
  const char* const bytes = storage.fields().data();
  const uint32_t* const bounds = storage.bounds.data();
  const Batch::Row* const rows = storage.rows.data();
  const uint32_t gap = storage.gap();
  const bool is_plain = dialect == nullptr || !storage.has_escapes || dialect->is_plain();
  const auto field = static_cast<uint32_t>(is_plain ? batch.columns()[column] : Batch::kAbsent);
  const int quote = dialect != nullptr && dialect->has_quote() ? dialect->quote : INT32_MAX;
  bool has_quoted = false;
  for (uint32_t i = 0; i < count; ++i) {
    const Batch::Row& row = rows[row_at(i)];
    if (field >= row.count) [[unlikely]] {
      texts[i] = batch.cell(row_at(i), column).text;
      continue;
    }
    const uint32_t* const bound = bounds + row.first + field;
    const std::string_view text(bytes + bound[0], bound[1] - gap - bound[0]);
    texts[i] = text;
    has_quoted |= *text.data() == quote;
  }
  if (!has_quoted) return;
  // Which values stand in quotes cannot be predicted, so they are listed with no branch.
  quoted_.resize(count);
  uint32_t* quoted = quoted_.data();
  for (uint32_t i = 0; i < count; ++i) {
    *quoted = i;
    quoted += *texts[i].data() == quote ? 1 : 0;
  }
  for (const uint32_t i : std::span(quoted_.data(), quoted)) {
    // Only the closing quote is found in a field that needs no decoding.
    const std::string_view rest(texts[i].data() + 1, std::max<size_t>(texts[i].size(), 1) - 1);
    const size_t close = find_padded(rest, dialect->quote);
    texts[i] =
        close + 1 == rest.size() ? rest.substr(0, close) : batch.cell(row_at(i), column).text;
  }
}

}  // namespace riffle
