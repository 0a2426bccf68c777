#include "infer/profile.h"

#include <algorithm>
#include <utility>

#include "riffle/format.h"
#include "table/column_chunk.h"
#include "table/fields.h"
#include "table/plain_day.h"
#include "table/units.h"
#include "table/values.h"

namespace riffle {
namespace {

// The first row from `row` up to `rows` whose field is not null and is either longer than `longest`
// or unknown.
template <class IsKnown>
size_t find_news(const Batch& batch, size_t column, size_t row, size_t rows, size_t longest,
                 IsKnown is_known) {
  const Fields fields(batch, column);
  const auto is_old = [&](Fields::Field field) {
    return field.text.size() <= longest && is_known(field);
  };
  while ((row = fields.skip_passing(row, rows, is_old)) < rows) {
    const Fields::Field field = fields[row];
    if (field.kind != Kind::null && !is_old(field)) break;
    ++row;
  }
  return row;
}

// The same where every value is known.
size_t find_longer(const Batch& batch, size_t column, size_t row, size_t longest) {
  const Fields fields(batch, column);
  while ((row = fields.skip_short(row, batch.size(), longest)) < batch.size() &&
         fields[row].text.size() <= longest) {
    ++row;
  }
  return row;
}

// The same for untyped numbers that `range` covers, a chunk at a time. Empty fields are known too.
size_t find_new_number(const Batch& batch, size_t column, size_t row, size_t longest,
                       const NumberRange& range, char mark) {
  ColumnChunk chunk;
  ShortNumbers numbers;
  while (row < batch.size()) {
    const size_t count = std::min(ColumnChunk::kUsualSize, batch.size() - row);
    chunk.read(batch, column, row, count);
    numbers.read(chunk.texts(), mark);
    for (size_t i = 0; i < count; ++i, ++row) {
      const std::string_view text = chunk.texts()[i];
      const ShortNumbers::Number number = numbers[i];
      const bool is_known =
          number.whole > 0 && text.size() <= longest &&
          range.covers(number.whole, number.scale, text[number.is_negative ? 1 : 0]);
      if (!is_known && !text.empty()) return row;
    }
  }
  return row;
}

// Whether a text is neither a number nor a date, by a look at its start.
bool is_surely_word(std::string_view text) {
  constexpr size_t kLongestName = 9;
  text = trim(text);
  if (text.empty() || text.front() < 'A' || !is_ascii(text.front())) return false;
  if (text.size() <= kLongestName && std::ranges::none_of(text, is_digit)) return true;
  // No currency has one letter, or four.
  if (text.size() > 1 && is_digit(text[1])) return true;
  const bool may_have_unit =
      text.size() < 4 ||
      !std::ranges::all_of(text.substr(0, 4), [](char c) { return is_ascii(c) && c >= 'A'; });
  return !starts_with_date_name(text) && (!may_have_unit || take_leading_unit(text).empty());
}

// A number that is meant as text.
bool is_code(const Cell& cell) {
  Number number;
  return (parse_amount(cell.text, '.', number) || parse_amount(cell.text, ',', number)) &&
         (cell.kind == Kind::string || number.plus || number.has_leading_zero());
}

}  // namespace

void ColumnFacts::admit(const Column& declared) {
  if (declared.type == Type::unknown) return;
  has_values = true;
  has_numbers |= is_number(declared.type);
  has_dates |= is_date(declared.type);
  may_be_boolean &= declared.type == Type::boolean;
  numbers.admit(declared);
  dates.admit(declared);
}

void ColumnFacts::merge(const ColumnFacts& other) {
  longest = std::max(longest, other.longest);
  has_values |= other.has_values;
  has_numbers |= other.has_numbers;
  has_dates |= other.has_dates;
  has_words |= other.has_words;
  has_markers |= other.has_markers;
  may_be_boolean &= other.may_be_boolean;
  if (numbers.fits) not_number = other.not_number;
  if (dates.fits) not_date = other.not_date;
  numbers.merge(other.numbers);
  dates.merge(other.dates);
}

ColumnProfile::ColumnProfile(const Column& column, const InputOptions& options, Typing typing)
    : options_(&options),
      typing_(typing),
      ignores_values_(is_settled(column)),
      numbers_(options.decimal_mark) {
  facts_.admit(column);
}

bool ColumnProfile::is_text() const {
  return ignores_values_ || (!facts_.may_be_boolean && !may_be_number() && !may_be_date());
}

bool ColumnProfile::belies(const Column& inferred) const {
  if (ignores_values_) return false;
  if (inferred.type != Type::string) return is_text();
  return inferred.longest == 0 && facts_.has_values && !is_text();
}

// Nearly every value is like one before it. Tight loops pass over those, and only the rest are
// examined.
void ColumnProfile::add(const Batch& batch, size_t column, const ValueParser* declared) {
  const bool expects_comma = expects_decimal_comma(batch.source(), *options_);
  for (size_t row = 0; row < batch.size();) {
    const Cell cell = batch.cell(row, column);
    facts_.longest = std::max(facts_.longest, static_cast<uint32_t>(cell.text.size()));
    if (declared != nullptr) {
      add_declared(cell, *declared);
    } else {
      add(cell, expects_comma);
    }
    if (batch.is_constant(column)) return;
    row = skip_known(batch, column, row + 1, cell.kind, declared);
  }
}

// Returns the first row from `row` that might change the profile. It expects cells of one `kind`.
size_t ColumnProfile::skip_known(const Batch& batch, size_t column, size_t row, Kind kind,
                                 const ValueParser* declared) const {
  using Field = Fields::Field;
  const auto skip = [&](auto is_known) {
    return find_news(batch, column, row, batch.size(), facts_.longest, is_known);
  };
  if (is_text()) return find_longer(batch, column, row, facts_.longest);
  if (!facts_.has_values) return skip([](Field) { return false; });
  if (facts_.may_be_boolean) {
    return skip([](Field field) { return field.kind != Kind::string && is_boolean(field.text); });
  }
  const bool is_typed = declared != nullptr || (kind != Kind::untyped && kind != Kind::string);
  if (may_be_number() && (is_typed ? facts_.has_numbers : spells_numbers_) &&
      (kind == Kind::number || kind == Kind::untyped)) {
    const NumberRange range = is_typed ? facts_.numbers : numbers_.common_range();
    char mark = is_typed ? '.' : numbers_.mark();
    if (declared != nullptr) mark = declared->decimal_mark(kind);
    const auto is_known = [=](Field field) {
      const PlainNumber number(field.text.data(), mark);
      return field.kind == kind && number.size == field.text.size() &&
             range.covers(number.whole, number.fraction, field.text.data()[number.sign]);
    };
    if (batch.storage.dialect == nullptr || batch.is_derived(column)) return skip(is_known);
    // A chunk pays only where news is rare, which the first rows show.
    constexpr size_t kFirstRows = 64;
    const size_t end = std::min(row + kFirstRows, batch.size());
    row = find_news(batch, column, row, end, facts_.longest, is_known);
    return row < end ? row : find_new_number(batch, column, row, facts_.longest, range, mark);
  }
  if (may_be_date() && (is_typed ? facts_.has_dates : spells_dates_)) {
    return skip_known_dates(batch, column, row, kind, declared);
  }
  if (!facts_.has_words) return row;
  return skip([has_markers = facts_.has_markers](Field field) {
    return is_surely_word(field.text) && (has_markers || !is_marker(field.text));
  });
}

size_t ColumnProfile::skip_known_dates(const Batch& batch, size_t column, size_t row, Kind kind,
                                       const ValueParser* declared) const {
  const bool is_typed = declared != nullptr || (kind != Kind::untyped && kind != Kind::string);
  const DateRange range = is_typed ? facts_.dates : dates_.range();
  const DateFormat* format = is_typed ? &DateFormat::iso() : dates_.format();
  if (declared != nullptr) format = &declared->date_format(kind);
  if (format == nullptr || (is_typed && declared == nullptr && kind != Kind::date)) return row;
  const bool knows_plain_days = format == &DateFormat::iso() && range.covers(DateTime());
  const auto is_covered = [&](std::string_view text) {
    DateTime date;
    return format->parse(text, date) && range.covers(date) && !has_doubtful_year(date);
  };
  return find_news(batch, column, row, batch.size(), facts_.longest, [&](Fields::Field field) {
    return field.kind == kind &&
           ((knows_plain_days && is_plain_day(field.text)) || is_covered(field.text));
  });
}

void ColumnProfile::add(const Cell& cell, bool expects_comma) {
  const bool is_string = cell.kind == Kind::string;
  const std::span<const std::string> nulls = options_->nulls;
  if (is_text() || (is_string ? is_null(cell, nulls) : is_missing(cell, nulls))) return;
  // From one workbook to another, a marker stays what it is.
  if (is_marker(cell.text) && (typing_ == Typing::by_column || cell.style == 0)) {
    facts_.has_markers = true;
    facts_.may_be_boolean = false;
    return;
  }
  facts_.has_values = true;
  facts_.may_be_boolean =
      facts_.may_be_boolean && !is_string && ValueParser::boolean(cell).has_value();
  if (typing_ == Typing::cell_by_cell) return add_alone(cell, expects_comma);
  if (may_be_number()) add_number(cell, expects_comma);
  if (may_be_date()) add_date(cell);
}

// A number says nothing against the dates beside it, nor a word against either.
void ColumnProfile::add_alone(const Cell& cell, bool expects_comma) {
  const bool is_open = cell.kind == Kind::untyped && cell.style == 0;
  const KeyType type = is_open ? apparent_type(cell.text) : KeyType::text;
  if (cell.kind == Kind::number || type == KeyType::number) {
    if (may_be_number()) add_number(cell, expects_comma);
    facts_.dates.fits &= may_be_number();
  } else if (cell.kind == Kind::date ||
             (type == KeyType::date &&
              DateFormat::usual_that_read(cell.text, complete_formats()) != 0)) {
    if (may_be_date()) add_date(cell);
  } else {
    facts_.has_words = true;
  }
}

// Where a column is declared to hold numbers, 007 and +7 are just ways to write 7.
void ColumnProfile::add_declared(const Cell& cell, const ValueParser& parser) {
  if (Number number; may_be_number() && parser.number(cell, number)) {
    number.plus = false;
    number.whole = without_leading_zeros(number.whole);
    facts_.numbers.add(number);
    facts_.numbers.separator = 0;
  }
  if (DateTime date; may_be_date() && parser.date(cell, date)) facts_.dates.add(date);
}

void ColumnProfile::add_number(const Cell& cell, bool expects_comma) {
  if (cell.kind == Kind::untyped) {
    facts_.has_numbers = facts_.has_numbers || std::ranges::any_of(cell.text, is_digit);
    spells_numbers_ = true;
    numbers_.add(cell.text, expects_comma);
  } else if (Number number; cell.kind == Kind::number && parse_number(cell.text, '.', number)) {
    facts_.has_numbers = true;
    facts_.numbers.add(number);
  } else {
    facts_.numbers.fits = false;
  }
  if (may_be_number()) return;
  facts_.numbers.fits = false;
  if (!is_code(cell)) facts_.not_number = cell.text;
}

// A string may be a date, as JSON has no other way to write one.
void ColumnProfile::add_date(const Cell& cell) {
  facts_.has_dates = true;
  if (cell.kind == Kind::untyped || cell.kind == Kind::string) {
    spells_dates_ = true;
    dates_.add(cell.text);
  } else if (DateTime date; cell.kind == Kind::date && DateFormat::iso().parse(cell.text, date)) {
    facts_.dates.add(date);
  } else {
    facts_.dates.fits = false;
  }
  if (may_be_date()) return;
  facts_.dates.fits = false;
  facts_.not_date = cell.text;
}

bool ColumnProfile::merge_if_alike(const ColumnProfile& other) {
  if (!may_be_number() && !may_be_date()) {
    merge(other);
    return true;
  }
  ColumnProfile merged = *this;
  merged.merge(other);
  if (merged.may_be_number() != may_be_number() || merged.may_be_date() != may_be_date())
    return false;
  *this = std::move(merged);
  return true;
}

void ColumnProfile::merge(const ColumnProfile& other) {
  facts_.merge(other.facts_);
  spells_numbers_ |= other.spells_numbers_;
  spells_dates_ |= other.spells_dates_;
  numbers_.merge(other.numbers_);
  dates_.merge(other.dates_);
}

void ColumnProfile::forget_spellings() {
  if (std::exchange(spells_numbers_, false)) numbers_ = NumberProfile(options_->decimal_mark);
  if (std::exchange(spells_dates_, false)) dates_ = {};
}

}  // namespace riffle
