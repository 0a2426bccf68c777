#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include "riffle/format/batch.h"
#include "riffle/records.h"
#include "simd/marks.h"
#include "util/padded.h"

// The loop of an encoder that writes most values as they stand. Writing a byte may change any
// memory, as far as a compiler knows, so Batch::cell() looks the whole batch up again for each
// value. This loop walks along a row's fields instead, as far as they are its columns.
//
// A `Speller` is a small value that has:
//
//   size_t margin() const;
//     The most that copy() and end_record() add to the texts of one record.
//   char* copy(char* to, size_t column, std::string_view text, Kind kind) const;
//     Writes a cell and returns the end, or declines and returns null. It may not be asked.
//   void append(size_t row, size_t column, Bytes& out) const;
//     Writes any cell, with the same bytes.
//   char* end_record(char* to) const;

namespace riffle {

// Marks as a speller holds them, with nothing to look up for a value of usual length.
class MarkedText {
 public:
  MarkedText(const Marks& marks, std::string_view text)
      : marks_(&marks), view_(marks.view()), text_(text) {}

  [[nodiscard, gnu::always_inline]] bool any_in(std::string_view value) const {
    const size_t at =
        reinterpret_cast<uintptr_t>(value.data()) - reinterpret_cast<uintptr_t>(text_.data());
    if (at >= text_.size() || value.size() > Marks::View::kReach) [[unlikely]] {
      return marks_->any_in(value);
    }
    return view_.bits_at(at, value.size()) != 0;
  }

 private:
  const Marks* marks_;
  Marks::View view_;
  std::string_view text_;
};

namespace detail {

// How many of the first columns are the source's first fields, with at most quotes to decode.
inline size_t count_walkable(const Batch& batch) {
  const Batch::Storage& storage = batch.storage;
  if (storage.has_escapes && storage.dialect != nullptr && !storage.dialect->is_plain()) return 0;
  size_t count = 0;
  while (count < batch.width() && std::cmp_equal(batch.columns()[count], count)) ++count;
  return count;
}

// For a raw field that starts with a quote. Returns false if it needs more decoding than this.
[[gnu::always_inline]] inline bool drop_quotes(std::string_view& field, bool may_have_escapes) {
  const char quote = field.front();
  field.remove_prefix(1);
  if (may_have_escapes && find_padded(field, quote) + 1 != field.size()) return false;
  field.remove_suffix(1);
  return true;
}

// Writes the first `count` cells of a row.
template <bool kIsRaw, class Speller>
[[gnu::always_inline]] inline void walk_fields(const Batch& batch, size_t row, size_t count,
                                               const Speller& speller, int quote, Bytes& out) {
  const Batch::Storage& storage = batch.storage;
  const char* const bytes = kIsRaw ? storage.raw.data() : storage.text.data();
  const size_t first = storage.rows[row].first;
  const uint32_t* const bounds = storage.bounds.data() + first;
  const Batch::Tag* const tags = kIsRaw ? nullptr : storage.tags.data() + first;
  const size_t gap = kIsRaw ? storage.dialect->delimiter.size() : 1;
  const size_t room = bounds[count] - bounds[0] + speller.margin();
  char* to = out.room(room);
  for (size_t column = 0; column < count; ++column) {
    std::string_view text(bytes + bounds[column], bounds[column + 1] - gap - bounds[column]);
    char* end = nullptr;
    if constexpr (!kIsRaw) {
      end = speller.copy(to, column, text, tags[column].kind);
    } else if (text.empty()) {
      end = speller.copy(to, column, text, Kind::null);
    } else if (text.front() != quote || drop_quotes(text, storage.has_escapes)) [[likely]] {
      end = speller.copy(to, column, text, Kind::untyped);
    }
    if (end == nullptr) [[unlikely]] {
      out.set_end(to);
      speller.append(row, column, out);
      end = out.room(room);
    }
    to = end;
  }
  out.set_end(to);
}

template <bool kIsRaw, class Speller>
void encode_cells(const Batch& batch, const Speller speller, Records& out) {
  const Dialect* const dialect = batch.storage.dialect;
  const int quote = kIsRaw && dialect->has_quote() ? dialect->quote : INT32_MAX;
  const size_t width = batch.width();
  const size_t walkable = count_walkable(batch);
  Bytes& bytes = out.bytes();
  for (size_t row = 0; row < batch.size(); ++row) {
    const size_t walked = std::min<size_t>(walkable, batch.storage.rows[row].count);
    if (walked > 0) walk_fields<kIsRaw>(batch, row, walked, speller, quote, bytes);
    for (size_t column = walked; column < width; ++column) {
      const Cell cell = batch.cell(row, column);
      char* const to = bytes.room(cell.text.size() + speller.margin());
      if (const char* const end = speller.copy(to, column, cell.text, cell.kind)) {
        bytes.set_end(end);
      } else {
        speller.append(row, column, bytes);
      }
    }
    bytes.set_end(speller.end_record(bytes.room(speller.margin())));
    out.end_record();
  }
}

}  // namespace detail

// Adds a record for each row.
template <class Speller>
void encode_cells(const Batch& batch, const Speller& speller, Records& out) {
  if (batch.storage.dialect != nullptr) {
    detail::encode_cells<true>(batch, speller, out);
  } else {
    detail::encode_cells<false>(batch, speller, out);
  }
}

}  // namespace riffle
