#include "finder/cells.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "table/number.h"
#include "util/strings.h"

namespace riffle::finder {
namespace {

using Words = std::span<const std::string_view>;

constexpr auto kMarkers = std::to_array<std::string_view>(
    {"na", "n/a", "#n/a", "n.a.", "null", "none", "nan", "-", "\\n", "?", ".", "..", "tbc", "tbd"});

constexpr auto kMonths = std::to_array<std::string_view>(
    {"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"});

constexpr auto kTotals = std::to_array<std::string_view>(
    {"total",  "totals", "subtotal", "sum",         "totale",    "totales", "totaal", "totalt",
     "totaux", "summe",  "gesamt",   "gesamtsumme", "insgesamt", "summa",   "suma",   "somme",
     "razem",  "Итого",  "ИТОГО",    "Всего",       "合計",      "合计",    "总计",   "합계"});

constexpr auto kTotalQualifiers =
    std::to_array<std::string_view>({"grand", "sub", "overall", "general", "général", "all"});

constexpr auto kMetadataWords = std::to_array<std::string_view>(
    {"account",    "author",       "balance",      "bank",       "branch",    "client",   "closing",
     "company",    "contact",      "created",      "currency",   "customer",  "dataset",  "date",
     "department", "description",  "device",       "downloaded", "elevation", "end",      "entity",
     "experiment", "export",       "exported",     "file",       "filter",    "format",   "from",
     "generated",  "iban",         "instrument",   "interval",   "last",      "latitude", "ledger",
     "location",   "longitude",    "manager",      "model",      "month",     "name",     "opening",
     "operator",   "organisation", "organization", "owner",      "period",    "prepared", "printed",
     "project",    "quarter",      "query",        "rate",       "region",    "report",   "run",
     "sample",     "sensor",       "serial",       "shop",       "site",      "software", "sort",
     "source",     "start",        "statement",    "station",    "status",    "store",    "subject",
     "time",       "timezone",     "title",        "to",         "type",      "unit",     "units",
     "updated",    "user",         "version",      "year"});

constexpr auto kColumnWords = std::to_array<std::string_view>(
    {"address",  "amount", "area",     "brand",    "category", "city",     "class",    "code",
     "color",    "colour", "comment",  "comments", "country",  "email",    "employee", "field",
     "gender",   "grade",  "group",    "id",       "item",     "key",      "kind",     "label",
     "language", "level",  "material", "meaning",  "note",     "notes",    "number",   "office",
     "person",   "phone",  "place",    "position", "price",    "priority", "product",  "reason",
     "role",     "size",   "sku",      "state",    "street",   "supplier", "surname",  "task",
     "team",     "town",   "value",    "vendor"});

bool is_letter(char c) { return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z'; }

bool is_among(std::string_view word, Words words) {
  return std::ranges::any_of(words, [&](std::string_view known) { return is_word(word, known); });
}

// Removes the next run of letters from `text`, and returns it. Empty if there is none.
std::string_view take_word(std::string_view& text) {
  const auto is_in_word = [](char c) { return is_letter(c) || !is_ascii(c); };
  const auto* const begin = std::ranges::find_if(text, is_in_word);
  const auto* const end = std::find_if_not(begin, text.end(), is_in_word);
  text = {end, text.end()};
  return {begin, end};
}

// Whether the text on one side of a number holds only signs, brackets and a currency.
bool is_affix(std::string_view text) {
  constexpr size_t kLongest = 8;
  if (text.empty() || text.size() > kLongest) return text.empty();
  const bool is_spaced = text.find(' ') != text.npos;
  const auto capitals = std::ranges::count_if(text, [](char c) { return c >= 'A' && c <= 'Z'; });
  const bool has_code = (capitals == 3 && is_spaced) || text.find('$') != text.npos;
  // UTF-8 has the currency signs, the minus and the no-break spaces behind these two bytes.
  const auto is_sign = [](char c) {
    const bool continues = (static_cast<unsigned char>(c) & 0xC0) == 0x80;
    return continues || std::string_view(" +-()$%.\xC2\xE2").find(c) != std::string_view::npos;
  };
  return std::ranges::all_of(text, [&](char c) { return is_letter(c) ? has_code : is_sign(c); });
}

// Reads a number with any sign, brackets and currency around it.
bool parse_decorated(std::string_view cell, char decimal_mark, Number& number) {
  auto begin = static_cast<size_t>(std::ranges::find_if(cell, is_digit) - cell.begin());
  if (begin == cell.size()) return false;
  size_t end = cell.size();
  while (!is_digit(cell[end - 1])) --end;
  if (begin > 0 && cell[begin - 1] == decimal_mark) --begin;
  const std::string_view before = cell.substr(0, begin);
  const std::string_view after = cell.substr(end);
  if (!is_affix(before) || !is_affix(after)) return false;
  if (!parse_number(cell.substr(begin, end - begin), decimal_mark, number)) return false;
  number.negative = before.find_first_of("-(") != cell.npos || before.find("−") != cell.npos ||
                    after.find('-') != cell.npos;
  return true;
}

bool is_date(std::string_view cell) {
  constexpr size_t kLongest = 40;
  if (cell.size() > kLongest) return false;
  size_t groups = 0;
  for (size_t at = 0; at < cell.size(); ++at) {
    groups += is_digit(cell[at]) && (at == 0 || !is_digit(cell[at - 1])) ? 1 : 0;
  }
  const bool is_month = cell.size() == 7 && is_year(cell.substr(0, 4)) && cell[4] == '-';
  if ((groups > 2 || is_month || (groups == 2 && cell.find(':') != cell.npos)) &&
      is_mostly_digits(cell)) {
    return true;
  }
  // A month's name comes first, or after the day of the week where a time follows.
  constexpr size_t kLongestMonth = 9;
  const auto is_month_name = [](std::string_view word) {
    return word.size() <= kLongestMonth && is_among(word.substr(0, 3), kMonths);
  };
  const std::string_view first = take_word(cell);
  const std::string_view second = take_word(cell);
  if (groups > 2) return is_month_name(first) || (first.size() == 3 && is_month_name(second));
  return second.empty() && is_month_name(first) && (groups == 2 || first.size() == 3);
}

}  // namespace

Content content_of(std::string_view cell) {
  constexpr size_t kLongestMarker = 4;
  constexpr size_t kLongestValue = 64;
  cell = trim(cell);
  if (cell.empty()) return Content::blank;
  if (std::ranges::all_of(cell, is_digit)) return Content::number;
  if (cell.size() > kLongestValue || std::ranges::none_of(cell, is_digit)) {
    return cell.size() <= kLongestMarker && is_among(cell, kMarkers) ? Content::marker
                                                                     : Content::text;
  }
  Number number;
  if (parse_decorated(cell, '.', number) || parse_decorated(cell, ',', number)) {
    return Content::number;
  }
  return is_date(cell) ? Content::date : Content::text;
}

std::optional<Amount> parse_amount(std::string_view cell, char decimal_mark) {
  Number number;
  if (!parse_decorated(trim(cell), decimal_mark, number)) return std::nullopt;
  const double place =
      static_cast<double>(number.exponent) - static_cast<double>(number.fraction.size());
  return Amount{to_double(number), std::pow(10.0, place)};
}

bool is_mostly_digits(std::string_view cell) {
  cell = trim(cell);
  if (cell.empty() || is_letter(cell.front())) return false;
  const auto digits = std::ranges::count_if(cell, is_digit);
  const auto other_bytes = std::ssize(cell) - std::ranges::count_if(cell, is_ascii);
  return digits > 0 && digits >= std::ranges::count_if(cell, is_letter) + other_bytes / 2;
}

bool is_year(std::string_view cell) {
  cell = trim(cell);
  return cell.size() == 4 && (cell.starts_with("19") || cell.starts_with("20")) &&
         std::ranges::all_of(cell, is_digit);
}

TotalLabel total_label(std::string_view cell) {
  constexpr size_t kLongest = 48;
  if (cell.size() > kLongest) return TotalLabel::none;
  bool has_total = false;
  bool has_other = false;
  for (std::string_view word; !(word = take_word(cell)).empty();) {
    const bool is_total = is_among(word, kTotals);
    has_total |= is_total;
    has_other |= !is_total && !is_among(word, kTotalQualifiers);
  }
  if (!has_total) return TotalLabel::none;
  return has_other ? TotalLabel::partial : TotalLabel::exact;
}

bool is_metadata_key(std::string_view cell) {
  cell = trim(cell);
  if (cell.ends_with(':') || cell.ends_with('=')) return true;
  if (std::ranges::any_of(cell, is_digit)) return false;  // "Branch 12" names a record
  return is_among(take_word(cell), kMetadataWords);
}

bool is_usual_column_name(std::string_view cell) {
  if (std::ranges::any_of(cell, is_digit)) return false;
  std::string_view last;
  for (std::string_view word; !(word = take_word(cell)).empty();) last = word;
  return is_among(last, kColumnWords) || is_among(last, kMetadataWords);
}

}  // namespace riffle::finder
