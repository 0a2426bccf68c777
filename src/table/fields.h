#pragma once

#include <cstdint>
#include <string_view>

#include "riffle/format/batch.h"

namespace riffle {

// One column of a batch as its fields lie, for loops that take most values on a fast path and ask
// Batch::cell() for the rest. Valid until the batch's rows or columns change.
class Fields {
 public:
  struct Field {
    // The value without its enclosing quotes. Unless the batch `has_escapes`, that is all there is
    // to decode; if it has, the value is no longer than this. Padded, and empty for a null.
    std::string_view text;
    Kind kind;
  };

  Fields(const Batch& batch, size_t column)
      : batch_(&batch),
        column_(column),
        text_(batch.storage.fields().data()),
        bounds_(batch.storage.bounds.data()),
        rows_(batch.storage.rows.data()),
        tags_(batch.storage.dialect == nullptr ? batch.storage.tags.data() : nullptr),
        field_(static_cast<uint32_t>(batch.columns()[column])),
        gap_(batch.storage.gap()) {
    const Dialect* dialect = batch.storage.dialect;
    if (dialect == nullptr) return;
    quote_ = dialect->quote;
    shortest_quoted_ = dialect->has_quote() ? 2 : UINT32_MAX;
    is_spaced_ = dialect->space_after_delimiter;
  }

  [[gnu::always_inline]] Field operator[](size_t row) const {
    const Batch::Row& record = rows_[row];
    if (field_ >= record.count) [[unlikely]] {
      return outside_storage(row);
    }
    const uint32_t index = record.first + field_;
    const char* text = text_ + bounds_[index];
    uint32_t size = bounds_[index + 1] - gap_ - bounds_[index];
    if (tags_ != nullptr) return {{text, size}, tags_[index].kind};
    if (is_spaced_) [[unlikely]] {
      for (; size > 0 && *text == ' '; --size) ++text;
    }
    // Which values stand in quotes cannot be predicted, so there is no branch on it.
    const uint32_t last = size - static_cast<uint32_t>(size > 0);
    const uint32_t quotes = static_cast<uint32_t>(text[0] == quote_) &
                            static_cast<uint32_t>(text[last] == quote_) &
                            static_cast<uint32_t>(size >= shortest_quoted_);
    return {{text + quotes, size - 2 * quotes}, size == 0 ? Kind::null : Kind::untyped};
  }

  // These two pass over rows with less work than the operator above. Each returns the first row
  // from `row` up to `end` for which it cannot vouch.

  // For fields of at most `longest` bytes.
  [[nodiscard]] size_t skip_short(size_t row, size_t end, size_t longest) const {
    for (; row < end && field_ < rows_[row].count; ++row) {
      const uint32_t* const bound = bounds_ + rows_[row].first + field_;
      if (bound[1] - bound[0] > longest + gap_) break;
    }
    return row;
  }

  // For those that are null or pass `test`.
  template <class Test>
  [[gnu::always_inline]] size_t skip_passing(size_t row, size_t end, Test test) const {
    if (is_spaced_) return row;
    for (; row < end && field_ < rows_[row].count; ++row) {
      const size_t index = size_t{rows_[row].first} + field_;
      const std::string_view text(text_ + bounds_[index],
                                  bounds_[index + 1] - gap_ - bounds_[index]);
      if (tags_ != nullptr) {
        if (tags_[index].kind != Kind::null && !test({text, tags_[index].kind})) break;
      } else if (!text.empty() && (text[0] == quote_ || !test({text, Kind::untyped}))) {
        break;
      }
    }
    return row;
  }

 private:
  [[nodiscard, gnu::noinline]] Field outside_storage(size_t row) const {
    const Cell cell = batch_->cell(row, column_);
    return {cell.text, cell.kind};
  }

  const Batch* batch_;
  size_t column_;
  const char* text_;
  const uint32_t* bounds_;
  const Batch::Row* rows_;
  const Batch::Tag* tags_;
  uint32_t field_;
  uint32_t gap_;
  uint32_t shortest_quoted_ = 0;
  char quote_ = 0;
  bool is_spaced_ = false;
};

}  // namespace riffle
