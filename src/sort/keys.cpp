#include "sort/keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "sort/key_bytes.h"
#include "sort/vector_keys.h"
#include "table/column_chunk.h"
#include "table/fields.h"
#include "util/short_copy.h"

namespace riffle {
namespace {

// Moves each part's first record into one of `out`, then each one's second, and so on.
void join_parts(std::span<Records> parts, size_t count, Records& out) {
  size_t room = 0;
  for (const Records& part : parts) room += part.view().size();
  char* to = out.bytes().room(room);
  const char* const base = out.bytes().data();
  for (size_t i = 0; uint32_t& offset : out.add_ends(count)) {
    for (const Records& part : parts) to = copy_short(to, part[i]);
    offset = static_cast<uint32_t>(to - base);
    ++i;
  }
  out.bytes().set_end(to);
  for (Records& part : parts) part.clear();
}

}  // namespace

Keys::Key::Key(const KeySpec& spec, size_t column, Table& table)
    : spec(spec),
      reader(spec.date_format.empty() ? ColumnReader(table, column, spec.type)
                                      : ColumnReader(table, column, DateFormat(spec.date_format))),
      is_declared((spec.type && !spec.is_type_inferred) ||
                  (table.columns()[column].type != Type::unknown &&
                   key_type_of(table.columns()[column].type) == reader.type())) {}

[[gnu::always_inline]] inline Cell Keys::Key::cell(const Batch& batch, size_t row) const {
  Cell cell = batch.cell(row, reader.column());
  if (spec.trim) cell.text = trim(cell.text);
  return cell;
}

bool Keys::Key::has_identity() const {
  return reader.type() == KeyType::text ? spec.natural
                                        : reader.type() == KeyType::number && !is_declared;
}

// Returns null for a misfit or NaN.
[[gnu::always_inline]] inline char* Keys::Key::write_value(char* to, const Cell& cell,
                                                           const ValueParser& parser,
                                                           Bytes& scratch) const {
  if (reader.type() != KeyType::text) return write_value_key(to, reader.type(), cell, parser);
  std::string_view text = cell.text;
  if (spec.nocase) {
    scratch.clear();
    append_folded(text, scratch);
    text = scratch.view();
  }
  return spec.natural ? write_natural_key(to, text) : write_text_key(to, text);
}

// In either direction, misfits follow the values, and NaN follows them.
char* Keys::Key::write_other(char* to, Batch& batch, size_t row, const ValueParser& parser) const {
  const Cell value = cell(batch, row);
  *to++ = kMisfit;
  if (reader.is_nan(value, parser)) {
    *to++ = kEmptyLast;
    return to;
  }
  if (is_declared || !parser.doubt(value, reader.name()).empty()) {
    reader.reject(batch, row, "sort the column as text");
  }
  ++misfits;
  char* const end = write_text_key(to, value.text);
  if (spec.descending) invert(to, end);
  return end;
}

Keys::Keys(std::span<const KeySpec> specs, Table& table) {
  if (table.columns().empty()) return;
  has_preambles_ = !table.options.record_start.empty();
  // Every name is checked before any input is read for a type.
  std::vector<size_t> columns;
  for (const KeySpec& spec : specs) columns.push_back(table.use(spec.column));
  for (size_t i = 0; i < specs.size(); ++i) keys_.emplace_back(specs[i], columns[i], table);
}

// One key's values in a few rows. Most need no look at their cells.
class Keys::Chunk {
 public:
  Chunk(const Key& key, Batch& batch, bool has_preambles)
      : key_(key),
        batch_(batch),
        parser_(key.reader.parser(batch)),
        has_preambles_(has_preambles),
        stored_(stored_values(batch, key.reader.column(), parser_)) {}

  // Appends their keys.
  void write(size_t first_row, size_t count, Records& out) {
    first_row_ = first_row;
    if (stored_) {
      read_stored(count);
      return write_each(count, count * key_room(kLongestStored), out,
                        [this](char* to, size_t i) { return write_stored(to, i); });
    }
    values_.read(batch_, key_.reader.column(), first_row, count);
    const std::string_view* const texts = values_.texts().data();
    size_t room = 0;
    for (const std::string_view text : values_.texts()) room += key_room(text.size());
    const KeySpec& spec = key_.spec;
    const KeyType type = key_.reader.type();
    const bool is_as_it_stands = !spec.trim && parser_.nulls().empty();
    const ShortNumbers* const numbers =
        type == KeyType::number ? values_.numbers(parser_, ShortNumbers::Base::sixteen) : nullptr;
    if (numbers != nullptr) {
      write_each(count, room, out,
                 [numbers](char* to, size_t i) { return write_number_key(to, (*numbers)[i]); });
    } else if (type == KeyType::text && is_as_it_stands && !spec.nocase && !spec.natural) {
      write_each(count, room, out, [texts](char* to, size_t i) {
        return texts[i].empty() || texts[i][0] == '\\' ? nullptr : write_text_key(to, texts[i]);
      });
    } else if (type == KeyType::date && is_as_it_stands && values_.is_untyped()) {
      write_each(count, room, out, [texts, &parser = parser_](char* to, size_t i) {
        DateTime date;
        return parser.date({texts[i], Kind::untyped}, date) ? write_date_key(to, date) : nullptr;
      });
    } else {
      write_each(count, room, out, [](char*, size_t) -> char* { return nullptr; });
    }
  }

 private:
  // `write_plain` returns null for a value that needs a look at its cell.
  template <class WritePlain>
  [[gnu::flatten, gnu::noinline]] void write_each(size_t count, size_t room, Records& out,
                                                  WritePlain write_plain) {
    char* const start = out.bytes().room(room);
    char* to = start;
    const char* const base = out.bytes().data();
    for (size_t i = 0; uint32_t& offset : out.add_ends(count)) {
      char* end = write_plain(to, i);
      if (end == nullptr) [[unlikely]]
        end = write_any(to, first_row_ + i);
      to = end;
      offset = static_cast<uint32_t>(to - base);
      ++i;
    }
    if (key_.spec.descending) invert(start, to);
    out.bytes().set_end(to);
  }

  // Digits are worked out first, as no row's then wait for the length of the key before.
  [[gnu::flatten]] void read_stored(size_t count) {
    const Vector::Type type = stored_->type();
    digits_.resize(type.form == Vector::Form::decimal ? count : 0);
    for (size_t row = first_row_; ShortNumbers::Number& digits : digits_) {
      if (const std::optional<int64_t> units = stored_->number(row++)) {
        std::construct_at(&digits, in_base_sixteen(*units, type.scale));
      } else {
        digits.whole = 0;
      }
    }
  }

  char* write_stored(char* to, size_t index) const {
    if (!digits_.empty() && digits_[index].whole > 0) return write_number_key(to, digits_[index]);
    const std::optional<int64_t> number = stored_->number(first_row_ + index);
    return number ? write_stored_key(to, stored_->type(), *number) : nullptr;
  }

  [[gnu::noinline]] char* write_any(char* to, size_t row) {
    const Cell cell = key_.cell(batch_, row);
    char* end = to + 1;
    if (key_.reader.is_empty(cell)) {
      const bool is_first =
          key_.spec.empty_first || (has_preambles_ && batch_.source().is_preamble(batch_, row));
      *to = is_first ? kEmptyFirst : kEmptyLast;
    } else if (char* const value_end = key_.write_value(to, cell, parser_, scratch_)) {
      return value_end;
    } else {
      end = key_.write_other(to, batch_, row, parser_);
    }
    // These keys are final, so they are to come out of the chunk's inversion as they are now.
    if (key_.spec.descending) std::transform(to, end, to, std::bit_not<char>());
    return end;
  }

  const Key& key_;
  Batch& batch_;
  const ValueParser& parser_;
  bool has_preambles_;
  std::optional<VectorColumn> stored_;
  Buffer<ShortNumbers::Number> digits_;  // of those, if they are decimals
  size_t first_row_ = 0;
  ColumnChunk values_;
  Bytes scratch_;
};

void Keys::encode(Batch& batch, Records& out) const {
  std::vector<Chunk> chunks;
  chunks.reserve(keys_.size());
  for (const Key& key : keys_) chunks.emplace_back(key, batch, has_preambles_);
  std::vector<Records> parts(chunks.size() == 1 ? 0 : chunks.size());
  for (size_t first = 0; first < batch.size(); first += ColumnChunk::kUsualSize) {
    const size_t count = std::min(ColumnChunk::kUsualSize, batch.size() - first);
    if (chunks.size() == 1) {
      chunks.front().write(first, count, out);
      continue;
    }
    for (size_t i = 0; i < chunks.size(); ++i) chunks[i].write(first, count, parts[i]);
    join_parts(parts, count, out);
  }
}

Keyer Keys::keyer() const {
  return [this](Batch& batch, Records& out) { encode(batch, out); };
}

bool Keys::is_wholly_empty(std::string_view key) {
  return std::ranges::all_of(key, [](char c) { return c == kEmptyFirst || c == kEmptyLast; });
}

bool Keys::has_empty_value(const Batch& batch, size_t row) const {
  return std::ranges::any_of(
      keys_, [&](const Key& key) { return key.reader.is_empty(key.cell(batch, row)); });
}

bool Keys::has_identity() const { return std::ranges::any_of(keys_, &Key::has_identity); }

void Keys::append_identity(const Batch& batch, size_t row, Bytes& out) const {
  char place = 0;
  for (const Key& key : keys_) {
    ++place;
    if (!key.has_identity()) continue;
    const Cell cell = key.cell(batch, row);
    if (key.reader.is_empty(cell)) continue;
    const std::string_view text = trim(cell.text);
    if (key.reader.type() == KeyType::number) {
      if (code_prefix(text).empty()) continue;
      out.append(code_prefix(text));
    } else if (key.spec.nocase) {
      append_folded(text, out);
    } else {
      out.append(text);
    }
    out.push_back('\0');
    out.push_back(place);
  }
}

std::vector<uint32_t> Keys::rows_with_identity(const Batch& batch) const {
  std::vector<uint32_t> rows;
  for (const Key& key : keys_) {
    if (!key.has_identity()) continue;
    // A stored number has no leading zero.
    if (stored_values(batch, key.reader.column(), key.reader.parser(batch))) continue;
    const Fields fields(batch, key.reader.column());
    for (uint32_t row = 0; row < batch.size(); ++row) {
      const bool may_have =
          key.reader.type() == KeyType::text || !code_prefix(fields[row].text).empty();
      if (may_have && !key.reader.is_empty(key.cell(batch, row))) rows.push_back(row);
    }
  }
  return rows;
}

std::string Keys::explain(const Batch& batch, size_t row) const {
  std::string values;
  std::string remedy;
  for (const Key& key : keys_) {
    values += fmt::format("{}{} is {}, compared as {}", values.empty() ? "" : "; ",
                          shown(key.reader.name()), shown(key.cell(batch, row).text),
                          name_of(key.reader.type()));
    if (remedy.empty() && !key.is_declared) {
      remedy = fmt::format(
          ", or if it is sorted in another way, say so, as in -k {}:{}", printable(key.spec.column),
          name_of(key.reader.type() == KeyType::text ? KeyType::number : KeyType::text));
    }
  }
  return fmt::format("({}). Sort the file first{}.", values, remedy);
}

std::vector<uint64_t> Keys::misfits() const {
  std::vector<uint64_t> counts;
  for (const Key& key : keys_) counts.push_back(key.misfits);
  return counts;
}

void Keys::add_misfits(std::span<const uint64_t> counts) {
  for (size_t i = 0; i < counts.size(); ++i) keys_[i].misfits += counts[i];
}

void Keys::note_misfits(Context& context) const {
  for (const Key& key : keys_) {
    if (key.is_declared || key.misfits == 0) continue;
    context.note(
        fmt::format("column {0} is sorted as {1}s, followed by {2} of another kind in text order; "
                    "-k {3}:text sorts all as text.",
                    shown(key.reader.name()), name_of(key.reader.type()),
                    counted(key.misfits, "value"), printable(key.spec.column)));
  }
}

}  // namespace riffle
