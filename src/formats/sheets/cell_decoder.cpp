#include "formats/sheets/cell_decoder.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/sheets/grid.h"
#include "formats/sheets/xml_cursor.h"
#include "table/date_format.h"
#include "util/short_copy.h"
#include "util/strings.h"

namespace riffle::sheets {
namespace {

using Shows = Meaning::Shows;
using Stored = StoredCell::Type;

constexpr size_t kLongestSpelling = 64;

// Whether the text is surely the shortest spelling of its double, as most stored numbers are.
bool is_shortest(std::string_view text) {
  constexpr size_t kSafeDigits = 15;
  if (text == "0") return true;
  take(text, '-');
  if (text.size() > kSafeDigits) return false;
  const std::string_view whole = take_digits(text);
  if (whole.empty()) return false;
  if (text.empty()) return whole[0] != '0';
  if (!take(text, '.') || text.empty() || text.back() == '0') return false;
  if (whole[0] == '0' && (whole.size() > 1 || text.starts_with("0000"))) return false;
  take_digits(text);
  return text.empty();
}

bool parse_double(std::string_view text, double& value) {
  text = without_space(text);
  take(text, '+');
  const auto [end, error] = fast_float::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() && std::isfinite(value);
}

// Excel shows 15 digits, which hides the noise of binary arithmetic: 3.3000000000000003 is 3.3.
double as_shown(double value) {
  double shown = 0;
  return parse_double(fmt::format("{:.14e}", value), shown) ? shown : value;
}

// Strict workbooks spell dates out, often with the noise of a double in the seconds.
Kind write_iso_value(std::string_view text, char*& to) {
  constexpr size_t kDateSize = 10;
  text = without_space(text);
  if (text.ends_with('Z')) text.remove_suffix(1);
  DateTime day;
  const bool has_day = DateFormat::iso().parse(text.substr(0, kDateSize), day);
  if (has_day) text.remove_prefix(std::min(text.size(), kDateSize));
  if (!take(text, 'T')) take(text, ' ');
  const std::optional<int64_t> time = has_day && text.empty() ? 0 : parse_clock(text);
  if (!time) return Kind::null;
  if (!has_day) {
    to = write_clock(to, *time);
    return Kind::time;
  }
  const int64_t days = day.days() - DateTime{.year = 1904}.days();
  const std::optional<DateTime> date =
      date_of_serial(days * kMillisInDay + *time, Epoch::year_1904);
  if (!date) return Kind::null;
  to = write_iso(to, *date);
  return Kind::date;
}

}  // namespace

void CellDecoder::load_text(const StoredCell& cell) {
  strings_.load(size_t{cell.index} + 1);
  if (cell.index < strings_.size()) return;
  throw Damage(fmt::format("a cell refers to shared string {}, which is missing",
                           cell.value.empty() ? std::to_string(cell.index) : shown(cell.value)));
}

bool CellDecoder::any_has_value(const Buffer<StoredCell>& cells) {
  // Asking about the others first saves loading strings.
  return std::ranges::any_of(cells, [](const auto& cell) { return cell.type != Stored::shared; }) ||
         std::ranges::any_of(cells, [&](const auto& cell) { return has_value(cell); });
}

// Returns Kind::null, and writes nothing, if the number is no date.
Kind CellDecoder::write_serial(double serial, Shows shows, char*& to) const {
  constexpr double kMostDays = 1e7;
  if (std::abs(serial) > kMostDays) return Kind::null;
  const int64_t millis = std::llrint(serial * kMillisInDay);
  // Day 0 of 1900 is no day, so only the time is meant.
  const bool is_clock =
      shows == Shows::time_of_day || (book_.epoch == Epoch::year_1900 && millis >= 0);
  if (shows == Shows::duration || (is_clock && millis < kMillisInDay)) {
    to = write_clock(to, millis);
    return Kind::time;
  }
  const std::optional<DateTime> date = date_of_serial(millis, book_.epoch);
  if (!date) return Kind::null;
  to = write_iso(to, *date);
  return Kind::date;
}

Kind CellDecoder::write_real(double value, bool is_computed, const Meaning& meaning,
                             char*& to) const {
  if (meaning.shows != Shows::number) {
    if (const Kind kind = write_serial(value, meaning.shows, to); kind != Kind::null) return kind;
  }
  char* const start = to;
  to = write_shortest(to, is_computed ? as_shown(value) : value);
  if (meaning.mask.empty() || !std::all_of(start, to, is_digit)) return Kind::number;
  const std::string digits(start, to);
  const bool is_padding = meaning.mask.find_first_not_of('0') == std::string::npos;
  if (is_padding && digits.size() > meaning.mask.size()) return Kind::number;
  to = write_masked(start, digits, meaning.mask);
  return Kind::untyped;  // a code, whose type is that of its column
}

// Returns Kind::null, and writes nothing, if the cell is text after all.
inline Kind CellDecoder::write_value(const StoredCell& cell, const Meaning& meaning,
                                     char*& to) const {
  if (cell.type == Stored::number) {
    if (meaning.shows == Shows::number && meaning.mask.empty() && is_shortest(cell.value)) {
      to = copy_short(to, cell.value);
      return Kind::number;
    }
    double value = 0;
    if (!parse_double(cell.value, value)) return Kind::null;
    return write_real(value, cell.has_formula, meaning, to);
  }
  if (cell.type == Stored::real) {
    if (std::isfinite(cell.real)) return write_real(cell.real, cell.has_formula, meaning, to);
    to = std::ranges::copy(std::string_view("#NUM!"), to).out;
    return Kind::error;
  }
  if (cell.type == Stored::boolean) {
    const std::string_view value = without_space(cell.value);
    const std::string_view word = value == "0" || is_word(value, "false") ? "FALSE" : "TRUE";
    to = std::ranges::copy(word, to).out;
    return Kind::boolean;
  }
  if (cell.type == Stored::error) {
    to = std::ranges::copy(cell.value, to).out;
    return Kind::error;
  }
  return cell.type == Stored::iso_date ? write_iso_value(cell.value, to) : Kind::null;
}

std::vector<std::string> CellDecoder::texts(const Buffer<StoredCell>& cells) {
  Batch batch;
  batch.storage.bounds.push_back(0);
  add_cells(cells, 0, kSheetColumns, batch);
  const Buffer<uint32_t>& bounds = batch.storage.bounds;
  std::vector<std::string> texts;
  for (size_t i = 1; i < bounds.size(); ++i) {
    texts.emplace_back(&batch.storage.text[bounds[i - 1]], bounds[i] - 1 - bounds[i - 1]);
  }
  while (!texts.empty() && texts.back().empty()) texts.pop_back();
  return texts;
}

void CellDecoder::add_cells(const Buffer<StoredCell>& cells, uint32_t first, size_t width,
                            Batch& batch) {
  Bytes& out = batch.storage.text;
  uint32_t column = first;
  for (const StoredCell& cell : cells) {
    if (cell.column < first) continue;
    if (cell.column - first >= width) break;
    for (; column < cell.column; ++column) batch.end_field(Kind::null);
    ++column;
    const CellFormat& format = book_.formats[cell.format < book_.formats.size() ? cell.format : 0];
    const bool is_shared = cell.type == Stored::shared;
    const std::string_view text = is_shared ? shared_text(cell) : cell.value;
    char* to = out.room(text.size() + kLongestSpelling);
    const Kind kind = is_shared ? Kind::null : write_value(cell, format.meaning, to);
    if (kind != Kind::null) {
      out.set_end(to);
      // A date that is spelled out may have a format that would show it as a number.
      const bool is_misfit = cell.type == Stored::iso_date && format.meaning.shows == Shows::number;
      batch.end_field(kind, is_misfit ? 0 : format.style);
    } else {
      out.set_end(copy_short(to, text));
      batch.end_field(text.empty() ? Kind::null : Kind::untyped, format.text_style);
    }
  }
}

}  // namespace riffle::sheets
