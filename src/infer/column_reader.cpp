#include "infer/column_reader.h"

#include <algorithm>

#include "infer/first_month.h"
#include "infer/survey.h"
#include "util/fail.h"

namespace riffle {
namespace {

using Reading = InferenceCache::Reading;

// Asks the values themselves. `reading.spellings` has what all sources share.
void survey(const Table& table, std::optional<KeyType> type, Reading& reading) {
  const std::string& name = table.columns()[reading.column].name;
  ColumnSurvey found{.column = reading.column, .type = type};
  survey_columns(table, {&found, 1}, Depth::thorough);
  reading.type = *found.type;
  if (!type && reading.type == KeyType::number && !found.style.other_unit.empty()) {
    table.context.note(fmt::format("column {} is compared as text, as it has both {} and {}.",
                                   shown(name), found.style.unit, found.style.other_unit));
    reading.type = KeyType::text;
    return;
  }
  Spelling common = reading.spellings.usual;
  common.unit = found.style.unit;
  reading.spellings = found.poll.spellings(common);
  reading.doubt = found.poll.doubt(name);
  if (!reading.doubt.empty()) return;
  found.poll.note_followers(name, table.context);
  if (found.has_markers) note_markers(name, reading.type, table.context);
}

void settle_first_month(const Table& table, Reading& reading) {
  const Parsers parsers(reading.type, reading.spellings, table.options.nulls);
  const auto has_year = [](const ValueParser& parser) {
    return parser.date_format(Kind::untyped).has_year();
  };
  if (std::ranges::all_of(parsers.all(), has_year)) return;
  const int month = find_first_month(table, reading.column, parsers);
  reading.spellings.usual.first_month = month;
  for (auto& exception : reading.spellings.exceptions) exception.spelling.first_month = month;
}

Reading infer_reading(const Table& table, Reading reading) {
  const Column& column = table.columns()[reading.column];
  const KeyType own = key_type_of(column.type);
  const bool is_known = column.type != Type::unknown && reading.given.value_or(own) == own;
  const std::optional<KeyType> type = is_known ? own : reading.given;
  Spelling& spelling = reading.spellings.usual;
  if (is_known && !column.spelling_varies) spelling = spelling_of(column);
  spelling.first_year = table.options.first_year.value_or(0);
  if (!reading.date_format.empty()) spelling.date_format = reading.date_format;
  if (type == KeyType::text || type == KeyType::time || !reading.date_format.empty() ||
      (is_known && !column.spelling_varies)) {
    reading.type = *type;
  } else {
    survey(table, type, reading);
  }
  if (reading.type == KeyType::date) settle_first_month(table, reading);
  return reading;
}

Reading find_reading(Table& table, size_t column, std::optional<KeyType> given,
                     const std::string& date_format) {
  const Column& known = table.columns()[column];
  const Reading asked{.column = column, .given = given, .date_format = date_format};
  // A table may declare very many columns, and most need no look at the inputs.
  if (known.type != Type::unknown && !known.spelling_varies && date_format.empty() &&
      given.value_or(key_type_of(known.type)) == key_type_of(known.type) &&
      DateFormat(known.date_format).has_year()) {
    return infer_reading(table, asked);
  }
  std::vector<Reading>& readings = table.inferred.readings;
  const auto found = std::ranges::find_if(readings, [&](const Reading& reading) {
    return reading.column == column && reading.date_format == date_format &&
           (reading.given == given || (!reading.given && reading.type == given));
  });
  return found != readings.end() ? *found : readings.emplace_back(infer_reading(table, asked));
}

}  // namespace

ColumnReader::ColumnReader(Table& table, size_t column, std::optional<KeyType> type)
    : ColumnReader(table, find_reading(table, column, type, "")) {}

ColumnReader::ColumnReader(Table& table, size_t column, const DateFormat& format)
    : ColumnReader(table, find_reading(table, column, KeyType::date, format.pattern())) {}

ColumnReader::ColumnReader(Table& table, const Reading& reading)
    : column_(reading.column),
      name_(table.columns()[column_].name),
      type_(reading.type),
      spellings_(reading.spellings),
      nulls_(table.options.nulls),
      parsers_(type_, spellings_, nulls_),
      context_(&table.context) {
  if (!reading.doubt.empty()) throw Error(reading.doubt, {.column = name_});
}

KeyType ColumnReader::type_of(Table& table, size_t column) {
  return find_reading(table, column, std::nullopt, "").type;
}

bool ColumnReader::is_nan(const Cell& cell, const ValueParser& parser) const {
  Number number;
  return type_ == KeyType::number && parser.number(cell, number) &&
         number.kind == Number::Class::nan;
}

void ColumnReader::reject(Batch& batch, size_t row, std::string_view remedy) const {
  reject_unreadable(batch, row, name_, batch.cell(row, column_), parser(batch), remedy);
}

void ColumnReader::note_marker() const {
  *has_marker_ = true;
  note_markers(name_, type_, *context_);
}

}  // namespace riffle
