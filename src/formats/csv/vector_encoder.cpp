#include "formats/csv/vector_encoder.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "table/vectors.h"

namespace riffle::csv {
namespace {

// An empty text and \N mean no value unless they have quotes.
bool is_value(std::string_view text) { return !text.empty() && text[0] != '\\'; }

// Makes the fields of one column.
class VectorFields {
 public:
  VectorFields(const VectorColumn& column, const FieldWriter& writer, Arena& arena)
      : column_(column), writer_(writer) {
    if (column.type().form != Vector::Form::text) return;
    const Vector& entries = column.entries();
    marks_.emplace(entries.texts.bytes.view(), writer.special());
    if (!column.has_dictionary()) return;
    for (size_t entry = 0; entry < entries.size(); ++entry) {
      of_entries_.push_back(field_of(entry, arena));
    }
  }

  // Gives the rows from `first` theirs.
  void get(size_t first, std::span<std::string_view> fields, Arena& arena) const {
    if (!marks_) return column_.spell(first, fields, arena);
    const VectorColumn column = column_;
    if (column.has_dictionary()) {
      const std::string_view* const of_entries = of_entries_.data();
      for (std::string_view& field : fields) field = of_entries[column.entry(first++)];
    } else {
      for (std::string_view& field : fields) field = field_of(column.entry(first++), arena);
    }
  }

 private:
  [[gnu::always_inline]] std::string_view field_of(size_t entry, Arena& arena) const {
    const Vector& entries = column_.entries();
    const std::string_view text = entries.texts[entry];
    const bool has_special = marks_->view().any_at(entries.texts.offsets[entry], text.size());
    if (!has_special && is_value(text)) [[likely]] {
      return text;
    }
    if (entries.is_null(entry)) return text;
    return arena.write(FieldWriter::room_for(text), [&](char* to) {
      return writer_.write(to, {text, entries.type.kind}, has_special);
    });
  }

  VectorColumn column_;
  const FieldWriter& writer_;
  std::optional<Marks> marks_;  // only of a vector of texts
  std::vector<std::string_view> of_entries_;
};

// The same for a column that is not a vector, such as one that a step has derived. Its texts are
// put side by side in `arena`, so that they can be searched together.
void get_cell_fields(const Batch& batch, size_t column, size_t first,
                     std::span<std::string_view> fields, const FieldWriter& writer, Arena& arena) {
  size_t size = 0;
  for (size_t row = first; std::string_view& field : fields) {
    field = batch.cell(row++, column).text;
    size += field.size();
  }
  const std::string_view all = arena.write(size, [&](char* to) {
    for (std::string_view& field : fields) {
      const char* const start = std::exchange(to, copy_padded(to, field));
      field = {start, to};
    }
    return to;
  });
  const Marks marks(all, writer.special());
  for (size_t row = first; std::string_view& field : fields) {
    const Cell cell = batch.cell(row++, column);
    const bool has_special = marks.any_in(field);
    if (cell.kind == Kind::null || (!has_special && !cell.quoted && is_value(field))) continue;
    field = arena.write(FieldWriter::room_for(field),
                        [&](char* to) { return writer.write(to, cell, has_special); });
  }
}

bool suits_vectors(const Batch& batch, const Dialect& dialect, const FieldWriter& fields) {
  constexpr std::string_view kInNumbers = "0123456789+-.:TZtruefalseNaNInfinity";
  if (!fields.copies(false) || !dialect.has_quote() || dialect.delimiter.is_long()) return false;
  if (fields.special().occurs_in(kInNumbers)) return false;
  for (size_t i = 0; i < batch.width(); ++i) {
    const std::optional<VectorColumn> column = VectorColumn::of(batch, i);
    if (!column) continue;
    const bool has_text_entries =
        column->has_dictionary() && column->type().form == Vector::Form::text;
    if (has_text_entries && !column->has_few_entries()) return false;
  }
  return batch.width() > 0;
}

}  // namespace

bool encode_vectors(Batch& batch, const Dialect& dialect, const FieldWriter& fields, Records& out) {
  if (!suits_vectors(batch, dialect, fields)) return false;
  const size_t width = batch.width();
  std::vector<std::optional<VectorFields>> columns(width);
  for (size_t i = 0; i < width; ++i) {
    if (const auto column = VectorColumn::of(batch, i))
      columns[i].emplace(*column, fields, batch.arena);
  }
  const char delimiter = dialect.delimiter.front();
  const std::string_view line_end = spelling(dialect.line_end);
  const size_t stretch = rows_in_stretch(width);
  std::vector<std::string_view> texts(stretch * width);
  Arena scratch;
  Bytes& bytes = out.bytes();
  for (size_t first = 0; first < batch.size(); first += stretch) {
    const size_t rows = std::min(stretch, batch.size() - first);
    scratch.clear();
    size_t size = rows * (width + 1);
    for (size_t i = 0; i < width; ++i) {
      const std::span<std::string_view> own(&texts[i * stretch], rows);
      if (const std::optional<VectorFields>& column = columns[i]) {
        column->get(first, own, scratch);
      } else {
        get_cell_fields(batch, i, first, own, fields, scratch);
      }
      for (const std::string_view text : own) size += text.size();
    }
    char* to = bytes.room(size);
    for (size_t row = 0; row < rows; ++row) {
      const std::string_view* const own = texts.data() + row;
      for (size_t i = 0; i < width; ++i) {
        to = copy_padded(to, own[i * stretch]);
        *to++ = delimiter;
      }
      std::memcpy(--to, line_end.data(), 2);
      to += line_end.size();
      bytes.set_end(to);
      out.end_record();
    }
  }
  return true;
}

}  // namespace riffle::csv
