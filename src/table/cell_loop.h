#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "riffle/format/batch.h"
#include "riffle/records.h"
#include "util/padded.h"

// The loop of an encoder that writes most values as they stand. Writing a byte may change any
// memory, as far as a compiler knows, so Batch::cell() looks the whole batch up again for each
// value. This loop keeps what it needs in registers.
//
// A `Speller` is a small value that has:
//
//   size_t margin() const;
//     The most that copy() adds to a text, and that end_record() writes.
//   char* copy(char* to, size_t column, std::string_view text, Kind kind) const;
//     Writes a cell and returns the end, or declines and returns null. It may not be asked.
//   void append(size_t row, size_t column, Bytes& out) const;
//     Writes any cell, with the same bytes.
//   char* end_record(char* to) const;

namespace riffle {
namespace detail {

// Finds the values that lie in a batch's bytes with nothing to decode but their quotes.
template <bool kIsRaw>
class StoredFields {
 public:
  explicit StoredFields(const Batch::Storage& storage)
      : text_(storage.fields().data()),
        tags_(storage.tags.data()),
        bounds_(storage.bounds.data()),
        gap_(storage.gap()),
        quote_(kIsRaw && storage.dialect->has_quote() ? storage.dialect->quote : INT32_MAX),
        has_escapes_(storage.has_escapes) {}

  // Returns false if the field needs more.
  [[gnu::always_inline]] bool read(size_t index, std::string_view& text, Kind& kind) const {
    const uint32_t begin = bounds_[index];
    text = {text_ + begin, bounds_[index + 1] - (kIsRaw ? gap_ : 1) - begin};
    if constexpr (!kIsRaw) {
      kind = tags_[index].kind;
      return true;
    }
    kind = text.empty() ? Kind::null : Kind::untyped;
    if (*text.data() != quote_ || text.empty()) [[likely]] {
      return true;
    }
    text.remove_prefix(1);
    if (has_escapes_ && find_padded(text, static_cast<char>(quote_)) + 1 != text.size())
      return false;
    text.remove_suffix(1);
    return true;
  }

 private:
  const char* text_;
  const Batch::Tag* tags_;
  const uint32_t* bounds_;
  uint32_t gap_;
  int quote_;
  bool has_escapes_;
};

template <bool kIsRaw, class Speller>
void encode_cells(const Batch& batch, const Speller speller, Records& out) {
  constexpr size_t kRoomAhead = 4096;
  const Batch::Storage& storage = batch.storage;
  const StoredFields<kIsRaw> stored(storage);
  const bool is_plain = !kIsRaw || !storage.has_escapes || storage.dialect->is_plain();
  const std::span<const int32_t> fields = batch.columns();
  Bytes& bytes = out.bytes();
  char* to = nullptr;
  const char* limit = nullptr;  // a text that ends before it leaves room for two margins
  const auto make_room = [&](size_t size) {
    to = bytes.room(size + kRoomAhead + 2 * speller.margin());
    limit = to + size + kRoomAhead;
  };
  for (size_t row = 0; row < batch.size(); ++row) {
    const size_t first = storage.rows[row].first;
    const uint32_t count = is_plain ? storage.rows[row].count : 0;
    make_room(0);
    for (size_t column = 0; column < fields.size(); ++column) {
      const auto field = static_cast<uint32_t>(fields[column]);
      std::string_view text;
      Kind kind = Kind::null;
      bool is_read = true;
      if (field < count) [[likely]] {
        is_read = stored.read(first + field, text, kind);
      } else {
        const Cell cell = batch.cell(row, column);
        text = cell.text;
        kind = cell.kind;
      }
      if (!std::cmp_less(text.size(), limit - to)) [[unlikely]] {
        bytes.set_end(to);
        make_room(text.size());
      }
      if (char* const end = is_read ? speller.copy(to, column, text, kind) : nullptr) [[likely]] {
        to = end;
        continue;
      }
      bytes.set_end(to);
      speller.append(row, column, bytes);
      make_room(0);
    }
    bytes.set_end(speller.end_record(to));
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
