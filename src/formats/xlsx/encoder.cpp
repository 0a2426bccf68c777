#include "formats/xlsx/encoder.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "formats/sheets/grid.h"
#include "formats/sheets/number_format.h"
#include "formats/sheets/serial.h"
#include "formats/xlsx/manual_formatting.h"
#include "formats/xlsx/parts.h"
#include "formats/xlsx/sheet_style.h"
#include "formats/xlsx/writer.h"
#include "formats/xlsx/xml_cursor.h"
#include "formats/xlsx/xml_text.h"
#include "table/utf8.h"
#include "table/values.h"
#include "util/fail.h"

// Cells carry no reference such as r="C17", which the standard allows. So a record does not depend
// on where it lands, and an empty cell is written to hold its place. Text is inline, so that a
// writer keeps no table of strings.

namespace riffle::xlsx {
namespace {

constexpr size_t kUsualMarkup = 32;  // around one cell's value
constexpr size_t kLongestMarkup = 128;
constexpr size_t kExcelDigits = 15;

// Whether Excel would show the number, and save it again, with every digit.
bool survives_excel(const Number& number, const Cell& cell) {
  if (number.kind != Number::Class::finite) return false;
  if (!number.has_exponent && number.whole.size() + number.fraction.size() <= kExcelDigits)
    return true;
  if (!fits_double(number)) return false;
  const Significand significand(number);
  const bool is_whole = !number.has_exponent && number.fraction.empty();
  if (is_whole) return significand.magnitude <= static_cast<int64_t>(kExcelDigits);
  size_t digits = 0;
  significand.for_each_digit([&](char) { ++digits; });
  // The 17 digits of a typed fraction are only the spelling of a double.
  return digits <= kExcelDigits || cell.kind == Kind::number;
}

// Whether it has the standard spelling already, and so few digits that Excel keeps them.
bool is_short_plain_number(std::string_view text, char decimal_mark) {
  return decimal_mark == '.' && text.size() <= kExcelDigits &&
         PlainNumber(text.data(), '.').size == text.size();
}

char* write_text(char* to, std::string_view text, std::string_view attribute, bool needs_escapes) {
  to = write_literal(copy_padded(write_literal(to, "<c"), attribute), " t=\"inlineStr\"><is><t");
  if (needs_escapes || sheets::is_xml_space(text.front()) || sheets::is_xml_space(text.back())) {
    to = write_literal(to, " xml:space=\"preserve\"");
  }
  *to++ = '>';
  return write_literal(needs_escapes ? write_escaped(to, text) : copy_padded(to, text),
                       "</t></is></c>");
}

char* open_value(char* to, std::string_view attribute) {
  return write_literal(copy_padded(write_literal(to, "<c"), attribute), "><v>");
}

char* close_value(char* to) { return write_literal(to, "</v></c>"); }

char* write_serial(char* to, int64_t millis, std::string_view attribute) {
  to = open_value(to, attribute);
  return close_value(
      millis % sheets::kMillisInDay == 0
          ? std::to_chars(to, to + kExcelDigits, millis / sheets::kMillisInDay).ptr
          : sheets::write_shortest(to, static_cast<double>(millis) / sheets::kMillisInDay));
}

// The number behind a code such as 01-23-45.
char* write_unmasked(char* to, std::string_view text) {
  char* const end = std::ranges::copy_if(text, to, is_digit).out;
  const std::string_view digits = without_leading_zeros({to, end});
  std::memmove(to, digits.data(), digits.size());
  return to + std::max<size_t>(digits.size(), 1);
}

std::string too_long(std::string_view text) {
  return fmt::format(
      "{} has {}, and a cell holds at most 32,767. Shorten it, or write another format.",
      shown(text), counted(utf16_length(text), "character"));
}

bool fits_cell(std::string_view text) {
  return text.size() <= sheets::kLongestCell || utf16_length(text) <= sheets::kLongestCell;
}

// The type that a user declares overrules what a cell was in another workbook.
void retype(Cell& cell, Kind declared) {
  if (cell.kind == Kind::untyped && declared != Kind::string) cell.style = 0;
  if (cell.kind == Kind::number && declared == Kind::string)
    cell = {.text = cell.text, .kind = Kind::string, .highlight = cell.highlight};
}

const sheets::SheetSource* appended_sheet(const WriteRequest& request) {
  return request.appending ? dynamic_cast<const sheets::SheetSource*>(request.like) : nullptr;
}

// A column of a sheet that is appended to may grow, but is never narrowed.
std::vector<size_t> least_widths(const WriteRequest& request) {
  const sheets::SheetSource* old = appended_sheet(request);
  if (old == nullptr) return std::vector<size_t>(request.schema.size());
  return old->book->guard(nullptr, [&] { return column_widths(*old); });
}

std::string sheet_name(const WriteRequest& request) {
  if (!request.options.sheet.empty() && !request.appending) return request.options.sheet;
  return request.like != nullptr ? request.like->sheet : "Sheet1";
}

// Of a time that Excel can hold. It shows a negative one as ####.
std::optional<int64_t> exact_millis(std::string_view time) {
  constexpr size_t kMilliDigits = 3;
  const std::optional<int64_t> millis = sheets::parse_clock(time);
  const size_t point = time.find('.');
  const bool is_finer = point != time.npos && time.find_last_not_of('0') > point + kMilliDigits;
  return millis && *millis >= 0 && !is_finer ? millis : std::nullopt;
}

class BookEncoder final : public Encoder {
 public:
  BookEncoder(const WriteRequest& request, Context& context)
      : schema_(request.schema), context_(context), style_(schema_, context.styles()) {
    std::vector<size_t> widths = least_widths(request);
    for (const Column& column : schema_) {
      widths[columns_.size()] = std::max(widths[columns_.size()], style_.width(column));
      const Kind kind = is_number(column.type)         ? Kind::number
                        : is_date(column.type)         ? Kind::date
                        : column.type == Type::boolean ? Kind::boolean
                                                       : Kind::string;
      columns_.push_back({ValueParser(column, request.input.nulls), kind,
                          style_.defaults(columns_.size()), column.is_declared});
    }
    if (const sheets::SheetSource* old = appended_sheet(request))
      follow_formats(*old, context.styles());
    const bool has_header =
        !schema_.empty() && !request.is_headless() && !request.options.no_header;
    design_ = {.sheet_name = sheet_name(request),
               .sheet_opening = sheet_opening(widths, has_header),
               .header = has_header ? header_record() : "",
               .filtered_columns = has_header ? schema_.size() : 0,
               .styles = styles_part(style_.number_formats(), request.has_highlights)};
  }

  void encode(Batch& batch, Records& out) const override {
    reject_invalid_utf8(batch, schema_);
    const std::string_view fields = batch.storage.fields();
    const Marks marks(fields, bytes_to_escape(fields));
    Bytes& bytes = out.bytes();
    for (size_t row = 0; row < batch.size(); ++row) {
      for (size_t i = 0; i < columns_.size(); ++i) {
        Cell cell = batch.cell(row, i);
        if (columns_[i].is_declared) retype(cell, columns_[i].kind);
        if (!fits_cell(cell.text)) [[unlikely]] {
          batch.reject(row, schema_[i].name, too_long(cell.text));
          break;
        }
        char* const to = bytes.room(cell.text.size() * kEscapeGrowth + kLongestMarkup);
        bytes.set_end(write_cell(to, cell, columns_[i], marks, fields));
      }
      bytes.append("</row>");
      out.end_record();
    }
  }

  [[nodiscard]] size_t overhead() const override { return kUsualMarkup * columns_.size(); }

  [[nodiscard]] InputOptions read_back() const override {
    return {.skip = 0, .no_header = design_.header.empty(), .keep_empty_rows = true};
  }

  [[nodiscard]] std::unique_ptr<Writer> open(Sink& sink) const override {
    return make_writer(design_, sink, context_);
  }

 private:
  struct ColumnPlan {
    ValueParser parser;
    Kind kind;  // that its untyped cells are given
    SheetStyle::Defaults formats;
    bool is_declared;
  };

  // Appended cells look like those above them, unless that would hide a part of their values.
  void follow_formats(const sheets::SheetSource& old, const Styles& styles) {
    const std::vector<ColumnStyles> found = column_styles(old);
    for (size_t i = 0; i < columns_.size(); ++i) {
      SheetStyle::Defaults& formats = columns_[i].formats;
      // A plain format tells only how many decimals the old values had.
      const std::string code = styles.format(found[i].number);
      if (code != sheets::kGeneral && code.find_first_not_of("0.") != code.npos)
        formats.number = style_.carried(found[i].number);
      if (found[i].date == 0) continue;
      formats.date = style_.carried(found[i].date);
      if (styles.format(found[i].date).find(':') != code.npos && schema_[i].scale == 0)
        formats.timestamp = formats.date;
    }
  }

  [[nodiscard]] std::string header_record() const {
    require_utf8_names(schema_);
    Bytes attribute;
    attribute.append(fmt::format(R"( s="{}")", kHeaderFormat));
    Bytes xml;
    for (const Column& column : schema_) {
      if (!fits_cell(column.name))
        fail_at({.column = column.name}, "the column name {}", too_long(column.name));
      if (column.name.empty()) {
        xml.append(fmt::format("<c{}/>", attribute.view()));
        continue;
      }
      char* const to = xml.room(column.name.size() * kEscapeGrowth + kLongestMarkup);
      xml.set_end(write_text(to, column.name, attribute.view(), true));
    }
    return std::string(xml.view()) + "</row>";
  }

  char* write_cell(char* to, const Cell& cell, const ColumnPlan& column, const Marks& marks,
                   std::string_view fields) const {
    const SheetStyle::Format& carried = style_.carried(cell.style);
    Kind kind = cell.kind;
    if (kind == Kind::untyped) {
      // From a workbook, what is untyped is text or a number as a mask shows it.
      kind = cell.style == 0 ? column.kind : carried.is_text ? Kind::string : Kind::number;
    }
    if (cell.text.empty() ||
        (kind == Kind::string || kind == Kind::error ? column.parser.is_null(cell)
                                                     : column.parser.is_missing(cell))) {
      return write_literal(copy_padded(write_literal(to, "<c"), style_.carried(0).attribute(cell)),
                           "/>");
    }
    if (char* const end = write_typed(to, cell, kind, column)) return end;
    // The marks know of U+FFFF only where it lies in the batch's own bytes.
    const bool is_outside =
        cell.text.data() < fields.data() || cell.text.data() >= fields.data() + fields.size();
    return write_text(
        to, cell.text, carried.attribute(cell),
        marks.any_in(cell.text) || (is_outside && bytes_to_escape(cell.text).non_ascii));
  }

  // Returns null for text, and for a value that Excel would damage.
  char* write_typed(char* to, const Cell& cell, Kind kind, const ColumnPlan& column) const {
    const auto format = [&](const SheetStyle::Format& usual) {
      return (cell.style == 0 ? usual : style_.carried(cell.style)).attribute(cell);
    };
    if (kind == Kind::number) {
      to = open_value(to, format(column.formats.number));
      if (cell.style != 0 && cell.kind == Kind::number)
        return close_value(copy_padded(to, cell.text));
      if (cell.style != 0) return close_value(write_unmasked(to, cell.text));
      if (is_short_plain_number(cell.text, column.parser.decimal_mark(cell.kind)))
        return close_value(copy_padded(to, cell.text));
      Number number;
      if (!column.parser.number(cell, number) || !survives_excel(number, cell)) return nullptr;
      return close_value(write_number(to, number));
    }
    if (kind == Kind::date) {
      DateTime date;
      const auto millis =
          column.parser.date(cell, date) ? sheets::serial_of_date(date) : std::nullopt;
      if (!millis) return nullptr;
      return write_serial(to, *millis,
                          format(date.has_time ? column.formats.timestamp : column.formats.date));
    }
    if (kind == Kind::time) {
      const std::optional<int64_t> millis = exact_millis(cell.text);
      if (!millis) return nullptr;
      const bool is_of_day = *millis < sheets::kMillisInDay;
      return write_serial(to, *millis,
                          format(is_of_day ? column.formats.time : column.formats.duration));
    }
    if (kind != Kind::boolean && kind != Kind::error) return nullptr;
    to = copy_padded(write_literal(to, "<c"), style_.carried(cell.style).attribute(cell));
    if (kind == Kind::error)
      return close_value(write_escaped(write_literal(to, " t=\"e\"><v>"), cell.text));
    const std::optional<bool> truth = ValueParser::boolean(cell);
    if (!truth) return nullptr;
    to = write_literal(to, " t=\"b\"><v>");
    *to++ = *truth ? '1' : '0';
    return close_value(to);
  }

  Schema schema_;
  const Context& context_;
  SheetStyle style_;
  std::vector<ColumnPlan> columns_;
  BookDesign design_;
};

}  // namespace

std::unique_ptr<Encoder> make_encoder(const WriteRequest& request, Context& context) {
  if (request.schema.size() > sheets::kSheetColumns) {
    fail("the table has {}, and a sheet holds at most 16,384. Choose some with --select.",
         counted(request.schema.size(), "column"));
  }
  return std::make_unique<BookEncoder>(request, context);
}

}  // namespace riffle::xlsx
