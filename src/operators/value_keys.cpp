#include "operators/value_keys.h"

#include <algorithm>

#include "nested/syntax.h"
#include "sort/key_bytes.h"
#include "table/plain_day.h"

namespace riffle {
namespace {

template <class Test>
bool any_format(const JointReading& reading, Test test) {
  return std::ranges::any_of(reading.parts, [&](const JointReading::Part& part) {
    for (size_t i = 0; i < part.table->source_count(); ++i) {
      if (test(part.table->source(i).format.traits)) return true;
    }
    return false;
  });
}

}  // namespace

std::vector<ValueKeys> ValueKeys::of(std::span<JointReading> readings) {
  read_jointly(readings);
  // A workbook has numbers even among words, and does not keep their text.
  const auto may_hide_numbers = [](const JointReading& reading) {
    return reading.type == KeyType::text &&
           any_format(reading, [](const Format::Traits& traits) { return traits.sheets; });
  };
  std::vector<JointReading> as_numbers;
  for (const JointReading& reading : readings) {
    if (may_hide_numbers(reading)) as_numbers.push_back({reading.parts, KeyType::number});
  }
  read_jointly(as_numbers);

  std::vector<ValueKeys> keys;
  auto next = as_numbers.begin();
  for (const JointReading& reading : readings) {
    if (!reading.doubt.empty() && reading.has_typed_values) {
      const JointReading::Part& part = reading.parts.front();
      throw Error(reading.doubt, {.column = part.table->columns()[part.column].name});
    }
    keys.push_back(may_hide_numbers(reading) ? ValueKeys(*next++, true)
                                             : ValueKeys(reading, false));
  }
  return keys;
}

ValueKeys::ValueKeys(const JointReading& reading, bool is_mostly_text)
    : is_mostly_text_(is_mostly_text),
      has_booleans_(any_format(reading, [](const Format::Traits& traits) { return traits.typed; })),
      has_json_(any_format(reading, [](const Format::Traits& traits) {
        return traits.nests || (traits.kinds && !traits.sheets);
      })) {
  const KeyType type = reading.doubt.empty() ? *reading.type : KeyType::text;
  for (const JointReading::Part& part : reading.parts) {
    const Parsers& own = parsers_.emplace_back(type, part.spellings, part.table->options.nulls);
    for (const ValueParser& parser : own.all()) {
      is_spelled_alike_ &=
          type == KeyType::text || parser.spelling() == parsers_[0].all()[0].spelling();
      const bool is_as_typed = type == KeyType::number && parser.spelling().decimal_mark == '.';
      has_iso_dates_ &= type == KeyType::date && parser.nulls().empty() &&
                        parser.date_format(Kind::untyped).pattern() == DateFormat::iso().pattern();
      ignores_kinds_ &= parser.nulls().empty() && (type == KeyType::text || is_as_typed);
    }
    is_spelled_alike_ &= part.table->options.nulls == reading.parts[0].table->options.nulls;
  }
}

bool ValueKeys::differ_in_separator(std::string_view a, std::string_view b) {
  constexpr size_t kAt = DateFormat::kFixedLength;
  if (a.size() <= kAt || b.size() <= kAt || std::minmax(a[kAt], b[kAt]) != std::minmax(' ', 'T')) {
    return false;
  }
  DateTime date;
  return is_plain_day(a.substr(0, kAt)) && equal_padded(a.substr(0, kAt), b.substr(0, kAt)) &&
         equal_padded(a.substr(kAt + 1), b.substr(kAt + 1)) && DateFormat::iso().parse(a, date);
}

void ValueKeys::append(Cell cell, const ValueParser& parser, Bytes& out) const {
  const bool is_text = parser.type() == KeyType::text || is_mostly_text_;
  if (is_text ? cell.text.empty() || parser.is_null(cell) : parser.is_missing(cell)) {
    return out.push_back(kEmptyLast);
  }
  Bytes compact;
  if (has_json_ && cell.text.find(' ') != cell.text.npos && nested::is_nested_value(cell.text)) {
    compact.set_end(nested::write_compact(compact.room(cell.text.size()), cell.text));
    cell.text = compact.view();
  }
  char* const start = out.room(key_room(cell.text.size()));
  char* const end = write_identity(start, cell, parser);
  if (has_booleans_ && is_boolean(cell.text)) std::transform(start, end, start, ascii_lower);
  out.set_end(end);
}

void encode_values(const Batch& batch, std::span<const size_t> columns,
                   std::span<const ValueKeys> keys, size_t part, Records& out) {
  std::vector<const ValueParser*> parsers;
  for (const ValueKeys& column : keys) parsers.push_back(&column.parser(part, batch.source()));
  for (size_t row = 0; row < batch.size(); ++row) {
    for (size_t i = 0; i < keys.size(); ++i) {
      keys[i].append(batch.cell(row, columns[i]), *parsers[i], out.bytes());
    }
    out.end_record();
  }
}

}  // namespace riffle
