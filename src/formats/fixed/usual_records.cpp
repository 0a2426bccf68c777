#include "formats/fixed/usual_records.h"

#include <algorithm>

#include "util/short_copy.h"
#include "util/strings.h"

namespace riffle::fixed {

UsualRecords::UsualRecords(const FixedSource& source, std::span<const FieldReader> readers,
                           size_t row_room)
    : length_(source.layout.length),
      row_room_(row_room),
      has_line_ends_(source.dialect.has_line_ends),
      // A record of one byte may be the mark that ends a DOS file.
      applies_(!source.options.keep_spaces && source.options.comment.empty() && length_ > 1 &&
               uint64_t{length_} + 2 <= source.options.max_record) {
  for (const Field& field : source.layout.fields) {
    const FieldReader& reader = readers[slots_.size()];
    slots_.push_back(
        {field.start, field.end() - field.start, {reader.kind(), 0}, reader.is_text(), &reader});
  }
}

[[gnu::always_inline]] inline bool UsualRecords::has_usual_shape(const char* text, uint32_t begin,
                                                                 uint32_t end,
                                                                 const ByteClasses& classes) const {
  const std::string_view raw(text + begin, end - begin);
  return (has_line_ends_ ? without_line_end(raw) : raw).size() == length_ &&
         (classes.is_all_ascii || classes.non_ascii.first(begin, end) == end);
}

uint32_t UsualRecords::add_rows(Batch& batch, std::span<const uint32_t> starts, uint32_t line,
                                const ByteClasses& classes) const {
  Batch::Storage& storage = batch.storage;
  const char* const text = storage.raw.data();
  if (!applies_ || !has_usual_shape(text, starts[line], starts[line + 1], classes)) return line;
  const std::span<const Slot> slots = slots_;
  const auto width = static_cast<uint32_t>(slots.size());
  const size_t most_rows = (starts.back() - starts[line]) / length_;
  char* to = storage.text.room(most_rows * row_room_);
  const char* const cells = storage.text.data();
  uint32_t* bounds = storage.bounds.room(most_rows * width);
  Batch::Tag* tags = storage.tags.room(most_rows * width);
  Batch::Row* rows = storage.rows.room(most_rows);
  const BitPlane filled = classes.filled;

  // Returns false if a value is bad, or if there is none.
  const auto add_cells = [&](uint32_t begin) {
    uint32_t sizes = 0;
    for (const Slot& slot : slots) {
      const auto [first, size] = filled.trimmed(begin + slot.start, slot.length);
      const std::string_view value(text + first, size);
      sizes |= size;
      if (size == 0) {
        *tags++ = {Kind::null, 0};
      } else if (slot.is_text || slot.reader->is_own_cell(value, first, classes)) {
        to = copy_short(to, value);
        *tags++ = slot.tag;
      } else {
        Kind kind = slot.tag.kind;
        to = slot.reader->write_checked(to, value, kind);
        if (to == nullptr) return false;
        *tags++ = {kind, 0};
      }
      *to++ = ',';
      *bounds++ = static_cast<uint32_t>(to - cells);
    }
    return sizes != 0;
  };

  auto fields = static_cast<uint32_t>(storage.tags.size());
  while (add_cells(starts[line])) {
    *rows++ = {fields, width, line, starts[line], starts[line + 1]};
    fields += width;
    ++line;
    if (line + 1 == starts.size() ||
        !has_usual_shape(text, starts[line], starts[line + 1], classes)) {
      break;
    }
  }
  storage.rows.set_end(rows);
  storage.tags.resize(fields);
  storage.bounds.resize(fields + 1);
  storage.text.resize(storage.bounds.back());
  return line;
}

}  // namespace riffle::fixed
