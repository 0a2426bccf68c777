// The part of Batch that turns vectors into cells.

#include <algorithm>
#include <limits>

#include "riffle/format.h"
#include "riffle/format/batch.h"
#include "table/stored_values.h"
#include "table/vectors.h"
#include "util/fail.h"

namespace riffle {
namespace {

// Gives one field of `count` rows its tag.
void tag_field(Batch& batch, size_t field, size_t first, size_t count) {
  const Vector& vector = batch.storage.vectors[field];
  const size_t width = batch.storage.vectors.size();
  Batch::Tag* const tags = &batch.storage.tags[first * width + field];
  const Batch::Tag tag(vector.type.kind, 0);
  for (size_t row = 0; row < count; ++row) tags[row * width] = tag;
  const VectorColumn column(batch, vector);
  if (!column.may_have_nulls()) return;
  for (size_t row = 0; row < count; ++row) {
    if (column.entries().is_null(column.entry(first + row))) tags[row * width].kind = Kind::null;
  }
}

}  // namespace

std::span<Vector> Batch::hold_vectors(size_t rows) {
  storage.has_vectors = true;
  storage.vectors.resize(source_width_);
  storage.rows.resize(rows);
  for (uint32_t row = 0; Row& record : storage.rows) record = {.line = row++};
  return storage.vectors;
}

Cell Batch::spell(size_t row, int32_t field) const {
  if (field < 0) return {};
  const Vector& vector = storage.vectors[static_cast<size_t>(field)];
  if (vector.type.kind == Kind::null) return {};
  const VectorColumn column(*this, vector);
  const size_t entry = column.entry(row);
  if (column.entries().is_null(entry)) return {};
  if (column.is_spelled()) return column.cell(row);
  const auto write = [&](char* to) { return spell_number(to, vector.type, vector.numbers[entry]); };
  return {arena.write(kLongestStored, write), vector.type.kind};
}

void Batch::spell_vectors() {
  if (!std::exchange(storage.has_vectors, false)) return;
  const size_t width = source_width_;
  const size_t stretch = std::min(rows_in_stretch(width), size());
  Arena scratch;
  std::vector<std::string_view> texts(stretch * width, Cell().text);
  for (size_t first = 0; first < size(); first += stretch) {
    const size_t rows = std::min(stretch, size() - first);
    storage.tags.resize((first + rows) * width);
    scratch.clear();
    uint64_t bytes = rows * width;
    for (size_t field = 0; field < width; ++field) {
      const Vector& vector = storage.vectors[field];
      tag_field(*this, field, first, rows);
      if (vector.type.kind == Kind::null) continue;
      const std::span<std::string_view> own(&texts[field * stretch], rows);
      VectorColumn(*this, vector).spell(first, own, scratch);
      for (const std::string_view text : own) bytes += text.size();
    }
    if (storage.text.size() + bytes > std::numeric_limits<int32_t>::max()) {
      fail_at({source_->input.name(), line(first)},
              "{}: a few neighbouring rows hold more than 2 GiB.",
              source_->locate(line(first), ""));
    }
    char* to = storage.text.room(bytes);
    const char* const base = storage.text.data();
    uint32_t* bound = storage.bounds.room(rows * width);
    for (size_t row = 0; row < rows; ++row) {
      const std::string_view* const own = texts.data() + row;
      for (size_t field = 0; field < width; ++field) {
        to = copy_padded(to, own[field * stretch]);
        *to++ = ',';
        *bound++ = static_cast<uint32_t>(to - base);
      }
      storage.rows[first + row].first = static_cast<uint32_t>((first + row) * width);
      storage.rows[first + row].count = static_cast<uint32_t>(width);
    }
    storage.text.set_end(to);
    storage.bounds.set_end(bound);
  }
}

}  // namespace riffle
