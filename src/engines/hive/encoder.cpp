#include "engines/hive/encoder.h"

#include <fmt/format.h>

#include <algorithm>

#include "engines/hive/values.h"
#include "infer/poll.h"
#include "simd/marks.h"
#include "table/cell_loop.h"
#include "table/dump_text.h"
#include "table/utf8.h"
#include "util/short_copy.h"

namespace riffle::hive_sql {
namespace {

constexpr char kSeparator = '\x01';
// What needs an escape, and what starts a BOM.
constexpr ByteSet kNotPlainText{.bytes = {'\\', '\\', '\\', kBom[0]}, .controls = true};
// What a number may have besides its digits, sign and point, and what is in \N.
constexpr ByteSet kNotPlainNumber{
    .bytes = {'\\', ',', ' ', '\''}, .controls = true, .non_ascii = true};

}  // namespace

TextEncoder::TextEncoder(const Fields& fields, HiveOptions::Storage storage,
                         const InputOptions& options)
    : dialect_(dialect_of(Dump::hive)), storage_(storage), tallies_(fields.size()) {
  for (const Field& field : fields) {
    slots_.push_back({field, ValueCheck(field.column, options.nulls)});
    shortcuts_.push_back(shortcut_for(field, options));
    schema_.push_back(field.column);
  }
  if (storage == HiveOptions::Storage::text && std::ranges::any_of(fields, &Field::is_partition)) {
    slots_[std::ranges::find(fields, false, &Field::is_partition) - fields.begin()].starts_rows =
        true;
  }
}

TextEncoder::Shortcut TextEncoder::shortcut_for(const Field& field, const InputOptions& options) {
  const Column& column = field.column;
  if (!options.nulls.empty() || field.is_partition || field.size > 0) return Shortcut::none;
  if (column.type == Type::string) return Shortcut::text;
  if (field.is_declared) return Shortcut::none;
  if (is_number(column.type) && column.decimal_mark == '.') return Shortcut::number;
  if (column.type == Type::boolean) return Shortcut::boolean;
  const bool is_iso = column.date_format == DateFormat::iso().pattern();
  return column.type == Type::date && is_iso ? Shortcut::date : Shortcut::none;
}

// For encode_cells().
struct TextEncoder::Speller {
  [[nodiscard]] size_t margin() const { return most_added; }

  [[nodiscard, gnu::always_inline]] bool is_ready(Shortcut shortcut, std::string_view text) const {
    constexpr size_t kDateSize = 10;
    if (shortcut == Shortcut::text) return !in_text.any_in(text);
    if (shortcut == Shortcut::number) return is_digit(text.back()) && !in_number.any_in(text);
    // Hive reads any case, and no blanks. To ask which word it is would be a mispredicted branch.
    if (shortcut == Shortcut::boolean) return text.back() == 'e' && text.front() >= 'f';
    // Years from 1600 need no look at the calendar.
    return shortcut == Shortcut::date && text.size() == kDateSize &&
           text[0] * 256 + text[1] > '1' * 256 + '5' && !in_number.any_in(text);
  }

  [[gnu::always_inline]] char* copy(char* to, size_t column, std::string_view text,
                                    Kind kind) const {
    const Shortcut shortcut = shortcuts[column];
    if (!text.empty()) [[likely]] {
      if (!is_ready(shortcut, text)) return nullptr;
      to = copy_short(to, text);
    } else {
      if (kind != Kind::null || shortcut == Shortcut::none) return nullptr;
      to = std::ranges::copy(kDumpedNull, to).out;
    }
    *to = kSeparator;
    return to + 1;
  }

  void append(size_t row, size_t column, Bytes& out) const {
    const Cell cell = batch->cell(row, column);
    char* to = out.room(2 * cell.text.size() + kLongestIso);
    if (const char* end = copy(to, column, cell.text, cell.kind)) return out.set_end(end);
    Sighting sighting{.row = static_cast<uint32_t>(row), .column = static_cast<uint32_t>(column)};
    to = encoder->write_cell(to, cell, *batch, sighting);
    if (sighting.minutes > 0 || sighting.is_changed || sighting.lacks_partition) {
      sightings->push_back(sighting);
    }
    *to = kSeparator;
    out.set_end(to + 1);
  }

  static char* end_record(char* to) {
    to[-1] = '\n';
    return to;
  }

  size_t most_added;
  const TextEncoder* encoder;
  const Shortcut* shortcuts;
  Batch* batch;
  MarkedText in_text;
  MarkedText in_number;
  Buffer<Sighting>* sightings;
};

void TextEncoder::encode(Batch& batch, Records& out) const {
  reject_invalid_utf8(batch, schema_);
  const std::string_view fields = batch.storage.fields();
  const Marks in_text(fields, kNotPlainText);
  const Marks in_number(fields, kNotPlainNumber);
  Buffer<Sighting> sightings;
  encode_cells(batch,
               Speller{slots_.size() * (kDumpedNull.size() + 1), this, shortcuts_.data(), &batch,
                       MarkedText(in_text, fields), MarkedText(in_number, fields), &sightings},
               out);
  if (!sightings.empty()) record(batch, sightings);
}

char* TextEncoder::write_cell(char* to, const Cell& cell, Batch& batch, Sighting& sighting) const {
  const Slot& slot = slots_[sighting.column];
  const Field& field = slot.field;
  const bool is_text = field.column.type == Type::string;
  if (is_text ? slot.check.parser().is_null(cell) : slot.check.parser().is_missing(cell)) {
    sighting.lacks_partition = field.is_partition;
    return std::ranges::copy(kDumpedNull, to).out;
  }
  if (field.is_declared || field.is_partition || slot.starts_rows) {
    if (std::string reason = objection(slot, cell, batch.source()); !reason.empty()) {
      batch.reject(sighting.row, field.column.name, std::move(reason));
      return to;
    }
  }
  if (is_text) return write_escaped(to, cell.text, dialect_);
  if (char* end = write_typed(to, cell, sighting)) return end;
  batch.reject(sighting.row, field.column.name, slot.check.complaint(cell));
  return to;
}

std::string TextEncoder::objection(const Slot& slot, const Cell& cell, const Source& source) {
  const Field& field = slot.field;
  if (field.is_partition && field.column.type == Type::string) {
    const std::string_view why = partition_objection(field, cell.text);
    return why.empty() ? "" : fmt::format("the partition value {} {}.", shown(cell.text), why);
  }
  if (slot.starts_rows && cell.text.starts_with(kBom)) {
    return "the value starts with a byte order mark, which Hadoop drops at the start of a "
           "partition's file. Remove it, or add --stored-as parquet.";
  }
  if (Number number; field.lacks_mark && parse_number(cell.text, '.', number) &&
                     parse_number(cell.text, ',', number) &&
                     is_mark_in_doubt(cell.text, source.dialect.delimiter == ';')) {
    return describe_mark_doubt(field.column.name, cell.text);
  }
  if (!slot.check.fits(cell)) return slot.check.complaint(cell);
  if (is_within_size(field, cell.text)) return "";
  return fmt::format("{} does not fit {}. Correct it, or change the column's type.",
                     shown(cell.text), field.type);
}

char* TextEncoder::write_typed(char* to, const Cell& cell, Sighting& sighting) const {
  const Slot& slot = slots_[sighting.column];
  const Field& field = slot.field;
  const Type type = field.column.type;
  if (is_number(type)) {
    Number number;
    if (!slot.check.parser().number(cell, number)) return nullptr;
    sighting.is_changed = type == Type::floating && field.size > 0 && !fits_float(number);
    return write_number(to, number);
  }
  if (is_date(type)) {
    DateTime value;
    if (!slot.check.parser().date(cell, value)) return nullptr;
    if (type == Type::timestamp) {
      value.has_time = true;
      sighting.minutes = (value.day * 24 + value.hour) * 60 + value.minute;
    }
    sighting.is_changed = !holds_date(storage_, value);
    return write_iso(to, value, ' ');
  }
  const std::optional<bool> value = ValueParser::boolean(cell);
  return value ? std::ranges::copy(std::string_view(*value ? "true" : "false"), to).out : nullptr;
}

void TextEncoder::record(Batch& batch, const Buffer<Sighting>& sightings) const {
  const std::span<const uint32_t> rejected = batch.rejected();
  const std::scoped_lock lock(mutex_);
  for (const Sighting& sighting : sightings) {
    if (std::ranges::binary_search(rejected, sighting.row)) continue;
    ColumnTally& tally = tallies_[sighting.column];
    tally.clock_sum += sighting.minutes;
    tally.without_partition += sighting.lacks_partition ? 1 : 0;
    if (!sighting.is_changed) continue;
    const std::string_view text = batch.cell(sighting.row, sighting.column).text;
    if (tally.changed.empty() || text < tally.changed) tally.changed = text;
  }
}

Fields TextEncoder::conclude(Fields fields, Context& context) const {
  for (size_t i = 0; i < slots_.size(); ++i) {
    Field& field = fields[i];
    field.clock_sum = tallies_[i].clock_sum;
    const auto make_string = [&](const std::string& reason) {
      context.note(fmt::format("column {} is a string, as {}.", shown(field.name), reason));
      field.column.type = Type::string;
      field.type = type_name(field.column);
    };
    if (const uint64_t count = tallies_[i].without_partition; count > 0) {
      context.note(fmt::format(
          "column {} is null in {}. Hive may show that partition as __HIVE_DEFAULT_PARTITION__.",
          shown(field.name), counted(count, "row")));
    }
    const std::string& changed = tallies_[i].changed;
    if (tallies_[i].without_partition > 0 && storage_ == HiveOptions::Storage::text &&
        field.column.type != Type::string) {
      make_string(fmt::format("Spark cannot read a text table's null {} partition", field.type));
    } else if (!changed.empty() && field.column.type == Type::floating) {
      context.note(fmt::format("column {} is a double, as a float would round values such as {}.",
                               shown(field.name), shown(changed)));
      field.type = type_name(field.column);
    } else if (!changed.empty()) {
      make_string(
          fmt::format("Hive's {} would change values such as {}", field.type, shown(changed)));
    }
  }
  return fields;
}

}  // namespace riffle::hive_sql
