#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "riffle/buffer.h"
#include "riffle/dialect.h"
#include "riffle/format/arena.h"
#include "riffle/format/vector.h"

namespace riffle {

class Source;

// What a cell's text stands for. Each typed kind has one standard spelling.
enum class Kind : uint8_t {
  null,     // no value; the text is empty
  untyped,  // text that may spell anything. Empty only where the file said "" outright
  string,   // text that is never a number or a boolean
  number,   // -1234.5, 1e-07, NaN, Infinity
  boolean,  // true or false, in any case
  date,     // 2024-01-31, 2024-01-31T10:15:00.5, with Z or +01:00 if zoned
  time,     // 10:15:00, or a duration such as 255:10:10
  error,    // #DIV/0!
  json,     // a nested value, as JSON text
};

// How a cell differs from another table's. A workbook shows it as a colour.
enum class Highlight : uint8_t { none, added, removed, changed };

// A view of one value, valid until its batch is refilled. kPadding bytes after it are readable.
struct Cell {
  static constexpr char kNoText[kPadding] = {};

  std::string_view text{kNoText, kNoText};
  Kind kind = Kind::null;
  bool quoted = false;  // it stood in quotes in a delimited file
  uint16_t style = 0;   // 0, or a number format in Context::styles()
  Highlight highlight = Highlight::none;
};

// A record that cannot be used.
struct Fault {
  uint64_t line = 0;
  std::string column;  // empty if the whole record is at fault
  std::string reason;  // the cause, with the value, and the remedy
  std::string record;  // its raw text
  bool fatal = false;  // stops the job even where rejects are allowed
};

// Records that a batch read and left out, other than faults.
struct Omitted {
  uint64_t empty = 0;
  uint64_t skipped = 0;
  uint64_t filtered = 0;
  uint64_t duplicates = 0;
};

// Some consecutive records of one source. One thread uses a batch at a time, and refills it to
// reuse its memory.
//
// Fields lie in one buffer with a gap between neighbours, so a delimited block is a batch as it
// stands; other readers call add() and end_row(). Picking, moving and adding columns changes only a
// small map, and no bytes move until the batch is encoded.
//
// The reader of a columnar format gives a Vector for each field instead. Such a batch reaches only
// the stages that say they take vectors; before any other, they are spelled into the buffer.
class Batch {
 public:
  struct Row {
    uint32_t first;  // the index in `bounds` of its first field
    uint32_t count;  // its fields; columns past these are null
    uint32_t line;   // counted from `first_line`; also its index in any vectors
    uint32_t raw_begin;
    uint32_t raw_end;
  };
  struct Tag {
    Tag() = default;
    constexpr Tag(Kind kind, uint16_t style, Highlight highlight = Highlight::none)
        : kind(kind), highlight(highlight), style(style) {}

    Kind kind;
    Highlight highlight;
    uint16_t style;
  };

  // What a reader fills in.
  struct Storage {
    Bytes raw;   // the records as the file has them, line ends included; empty for binary formats
    Bytes text;  // the fields, unless they lie in `raw`
    Buffer<uint32_t> bounds;  // field i is the bytes from bounds[i] up to bounds[i + 1] - gap()
    Buffer<Tag> tags;         // one for each field of `text`
    Buffer<Row> rows;
    // Set if the fields lie in `raw`, quoted and escaped in this way.
    const Dialect* dialect = nullptr;
    bool has_escapes = false;  // some field needs more decoding than the loss of its quotes
    // A comma follows each field of `text`, and no cell but a null one is empty.
    bool is_comma_separated = false;
    uint64_t first_line = 1;
    // No two records of a source may have one line. Where they do in its file, as in a JSON array,
    // "lines" count the records instead, and this has the file's line for each from `first_line`.
    Buffer<uint64_t> file_lines;
    uint64_t offset = 0;  // of `raw` in the source
    bool is_last = false;
    bool has_vectors = false;  // the fields lie in `vectors`, and each row's `count` is 0
    std::vector<Vector> vectors;

    // The buffer in which the fields lie.
    [[nodiscard]] std::string_view fields() const {
      return (dialect != nullptr ? raw : text).view();
    }
    // The bytes between neighbouring fields.
    [[nodiscard]] uint32_t gap() const {
      return dialect != nullptr ? dialect->delimiter.size() : 1;
    }
  };

  // In a column map: a column that this source lacks, and the source's nth constant.
  static constexpr int32_t kAbsent = -1;
  static constexpr int32_t constant(size_t n) { return -2 - static_cast<int32_t>(n); }

  // Empties the batch for records of `source`, which has `width` columns.
  void reset(const Source& source, size_t width);
  // Gives it the rows and columns of another, which must outlive them and have no vectors, but not
  // its accounts.
  void copy_rows_of(const Batch& other);

  // Reading values.

  [[nodiscard]] size_t size() const { return storage.rows.size(); }
  [[nodiscard]] size_t width() const { return map_.size(); }
  [[nodiscard]] const Source& source() const { return *source_; }
  [[nodiscard]] uint64_t line(size_t row) const {
    return storage.first_line + storage.rows[row].line;
  }
  [[nodiscard]] std::string_view raw(size_t row) const {
    const Row& record = storage.rows[row];
    return {storage.raw.data() + record.raw_begin, record.raw_end - record.raw_begin};
  }
  [[nodiscard, gnu::always_inline]] Cell cell(size_t row, size_t column) const {
    return field(row, map_[column]);
  }
  // The same for an entry of a column map, such as the number of one of the source's own fields.
  [[nodiscard]] Cell field(size_t row, int32_t field) const;
  // The bytes that a row's fields take.
  [[nodiscard]] size_t size_of(size_t row) const {
    const Row& record = storage.rows[row];
    return storage.bounds[record.first + record.count] - storage.bounds[record.first];
  }

  // The vector in which a column's values lie, if they do. cell() reads those too, but slowly.
  [[nodiscard]] const Vector* vector(size_t column) const {
    const auto field = static_cast<uint32_t>(map_[column]);
    if (!storage.has_vectors || field >= source_width_) return nullptr;
    return storage.vectors[field].type.kind != Kind::null ? &storage.vectors[field] : nullptr;
  }
  // Turns any vectors into fields, for the rows that are left.
  void spell_vectors();

  // Building, for readers of columns: makes the rows, and returns a vector for each of the source's
  // columns, to be reset and filled.
  std::span<Vector> hold_vectors(size_t rows);

  // Building, for readers whose fields do not lie in `raw`.

  void add(std::string_view text, Kind kind, uint16_t style = 0) {
    storage.text.append(text);
    end_field(kind, style);
  }
  // Ends a field whose text was appended to storage.text.
  void end_field(Kind kind, uint16_t style = 0, Highlight highlight = Highlight::none) {
    storage.text.push_back(',');
    storage.bounds.push_back(static_cast<uint32_t>(storage.text.size()));
    storage.tags.push_back({kind, style, highlight});
  }
  // Makes a row of the fields added since the last one. `raw` lies in storage.raw.
  void end_row(uint32_t line, std::string_view raw = {});

  // Shaping.

  // Column i becomes the source's field map[i], kAbsent or a constant. The caller keeps the
  // constants alive, and their text padded.
  void set_columns(std::span<const int32_t> map, std::span<const Cell> constants);
  [[nodiscard]] std::span<const int32_t> columns() const { return map_; }

  // Adds absent columns, up to this width.
  void widen(size_t width) { map_.resize(width, kAbsent); }

  // Shows only these columns, in this order, until unselect().
  void select(std::span<const size_t> columns);
  void unselect() { map_.swap(unselected_map_); }

  // Gives a column computed values, and returns a cell for each row for the caller to set. They
  // start as the column's present values. Their text must be padded and last until the batch is
  // refilled, as that in `arena` does.
  std::span<Cell> derive(size_t column);

  // Where a column's values are. An absent column counts as a constant.
  [[nodiscard]] bool is_constant(size_t column) const { return map_[column] <= kAbsent; }
  [[nodiscard]] bool is_derived(size_t column) const { return map_[column] >= kFirstDerived; }

  // Whether the columns are still the source's own, so that raw() says the same as the cells.
  [[nodiscard]] bool is_unshaped() const;

  // Makes these rows the batch's, in this order. A row may be named more than once, but one
  // that is rejected not at all.
  void pick_rows(std::span<const uint32_t> rows);

  // Drops the rows for which `keep(row)` is false. It is asked once for each row, in order.
  template <class Keep>
  void keep_rows(Keep keep) {
    size_t kept = 0;
    for (size_t row = 0; row < size(); ++row) {
      const bool stays = keep(row);
      storage.rows[kept] = storage.rows[row];
      for (size_t i = 0; i < derived_count_; ++i) derived_[i][kept] = derived_[i][row];
      kept += stays ? 1 : 0;
    }
    storage.rows.resize(kept);
  }

  // Bad records. A rejected row stays in place, so that stages can keep one result for each row,
  // until remove_rejected(). Only a row's first fault counts.

  void reject(size_t row, std::string_view column, std::string reason);
  [[nodiscard]] bool is_rejected(size_t row) const {
    return row < is_rejected_.size() && is_rejected_[row];
  }
  // The rejected rows, ascending.
  std::span<const uint32_t> rejected();
  void remove_rejected();
  // For a reader: rejects a row, later than any before, unless --where drops it first.
  void defer(size_t row, std::string_view column, std::string reason);
  // Rejects the rows of the `deferred` faults, of those that are still there.
  void raise_deferred();

  Storage storage;
  mutable Arena arena;  // for text that is not in the storage
  std::vector<Fault> faults;
  // Faults of rows that the reader left in place for --where to see, in the order of their lines.
  std::vector<Fault> deferred;
  bool may_defer = false;  // there is such a filter
  Omitted omitted;
  uint64_t padded = 0;  // rows that were short of fields
  uint64_t first_padded_line = 0;
  size_t source_number = 0;  // among those that are read as one table
  // Set by a stage that makes more rows of these than a batch should hold. Each call fills a batch
  // with the next of them, until it returns false.
  std::function<bool(Batch&)> overflow;

 private:
  // In a column map, the nth derived column is this plus n.
  static constexpr int32_t kFirstDerived = 1 << 30;

  Cell unescape(std::string_view field) const;
  Cell spell(size_t row, int32_t field) const;
  [[nodiscard]] Fault fault_at(size_t row, std::string_view column, std::string reason) const;
  [[nodiscard]] std::string describe(size_t row) const;

  const Source* source_ = nullptr;
  size_t source_width_ = 0;
  std::vector<int32_t> map_;
  std::vector<int32_t> unselected_map_;
  std::span<const Cell> constants_;
  std::vector<Buffer<Cell>> derived_;  // those past `derived_count_` wait to be reused
  size_t derived_count_ = 0;
  Buffer<Row> spare_rows_;
  Buffer<Cell> spare_cells_;
  uint32_t next_field_ = 0;
  std::vector<uint32_t> rejected_;
  std::vector<bool> is_rejected_;
};

[[gnu::always_inline]] inline Cell Batch::field(size_t row, int32_t field) const {
  const Row& record = storage.rows[row];
  if (static_cast<uint32_t>(field) >= record.count) [[unlikely]] {
    if (field >= kFirstDerived) return derived_[static_cast<size_t>(field - kFirstDerived)][row];
    if (field < kAbsent) return constants_[static_cast<size_t>(constant(0) - field)];
    return storage.has_vectors ? spell(row, field) : Cell();
  }
  const uint32_t index = record.first + static_cast<uint32_t>(field);
  const uint32_t begin = storage.bounds[index];
  const uint32_t size = storage.bounds[index + 1] - storage.gap() - begin;
  if (storage.dialect == nullptr) {
    const Tag tag = storage.tags[index];
    return {{storage.text.data() + begin, size}, tag.kind, false, tag.style, tag.highlight};
  }
  const char* text = storage.raw.data() + begin;
  if (size == 0) return {{text, text}};
  if (text[0] == storage.dialect->quote && storage.dialect->has_quote()) {
    if (storage.has_escapes) return unescape({text, size});
    return {{text + 1, size - 2}, Kind::untyped, true};
  }
  if (storage.has_escapes && !storage.dialect->is_plain()) return unescape({text, size});
  return {{text, size}, Kind::untyped};
}

}  // namespace riffle
