#include "formats/xlsx/row_scanner.h"

#include <utility>

#include "formats/sheets/grid.h"
#include "formats/xlsx/xml_cursor.h"
#include "io/damage.h"
#include "util/strings.h"

namespace riffle::xlsx {
namespace {

using sheets::StoredCell;
using Stored = StoredCell::Type;

Stored type_named(std::string_view name) {
  if (name == "s") return Stored::shared;
  if (name == "n" || name.empty()) return Stored::number;
  if (name == "b") return Stored::boolean;
  if (name == "e") return Stored::error;
  return name == "d" ? Stored::iso_date : Stored::text;
}

// Reads a reference such as C17, and returns its row, or 0 if it has none.
uint32_t read_reference(std::string_view reference, uint32_t& column) {
  uint32_t letters = 0;
  for (; !reference.empty() && !is_digit(reference[0]); reference.remove_prefix(1)) {
    const char letter = ascii_lower(reference[0]);
    if (letter < 'a' || letter > 'z' || letters > sheets::kSheetColumns) continue;
    letters = letters * 26 + static_cast<uint32_t>(letter - 'a' + 1);
  }
  if (letters > 0) column = letters - 1;
  return sheets::parse_index(reference);
}

class XmlScanner final : public sheets::RowScanner {
 public:
  explicit XmlScanner(std::optional<uint32_t> previous_row) : RowScanner(previous_row) {}

  void require_end() const override {
    if (!is_past_rows()) throw Damage("its XML is cut short");
  }

 private:
  void start_block(Bytes& block) override { xml_ = Cursor(block); }
  [[nodiscard]] const char* position() const override { return xml_.at; }
  bool read_row() override;

  bool open_usual_row(uint32_t& number);
  bool find_row(Tag& tag);
  void read_cells(uint32_t& number);
  bool read_usual_cell(StoredCell& cell);
  void read_cell(const Tag& tag, StoredCell& cell, uint32_t& number);
  void read_content(StoredCell& cell);

  Cursor xml_;
};

bool XmlScanner::read_row() {
  if (uint32_t number = 0; place_ == Place::in_rows && open_usual_row(number)) {
    read_cells(number);
    set_number(number);
    return true;
  }
  Tag tag;
  if (!find_row(tag)) return false;
  row_start_ = tag.start;
  uint32_t number = sheets::parse_index(tag.attribute("r").value_or(""));
  if (!tag.is_empty) read_cells(number);
  set_number(number);
  return true;
}

// A tag such as <row r="17" spans="1:9">, as nearly all programs spell it.
inline bool XmlScanner::open_usual_row(uint32_t& number) {
  Cursor xml = xml_;
  if (!xml.take("<row r=\"")) return false;
  const char* const digits = xml.at;
  xml.at = xml.find('"');
  number = sheets::parse_index({digits, xml.at});
  if (number == UINT32_MAX) return false;
  while (xml.take("\" ")) {
    xml.at = xml.find('=', '>');
    if (!xml.take("=\"")) return false;
    xml.at = xml.find('"');
  }
  if (!xml.take("\">")) return false;
  row_start_ = std::exchange(xml_.at, xml.at);
  return true;
}

bool XmlScanner::find_row(Tag& tag) {
  while (place_ != Place::after_rows && xml_.next_tag(tag)) {
    if (place_ == Place::in_rows && tag.name == kRow && !tag.closes) return true;
    if (tag.name == kRowList) {
      place_ = tag.closes || tag.is_empty ? Place::after_rows : Place::in_rows;
    } else if (tag.name == "pane") {
      features.has_frozen_pane =
          tag.attribute("state") == "frozen" && tag.attribute("ySplit").value_or("0") != "0";
    }
  }
  return false;
}

void XmlScanner::read_cells(uint32_t& number) {
  bool is_ordered = true;
  for (uint32_t column = 0; !xml_.take("</row>");) {
    StoredCell& cell = *cells_.room(1);
    cell = {.column = column};
    char* const start = xml_.at;
    // A row with no number takes that of its first cell's reference.
    if ((number == 0 && column == 0) || !read_usual_cell(cell)) {
      xml_.at = start;
      Tag tag;
      if (!xml_.next_child(tag)) break;
      if (tag.name != "c") {
        xml_.skip(tag);
        continue;
      }
      read_cell(tag, cell, number);
    }
    is_ordered &= cell.column >= column;
    column = cell.column + 1;
    if (cell.type == Stored::shared) {
      cell.value = sheets::without_space(cell.value);
      cell.index = sheets::parse_index(cell.value);
    }
    if (cell.value.empty()) continue;
    if (column > sheets::kSheetColumns) fail_past_last_column();
    cells_.set_end(&cell + 1);
  }
  if (!is_ordered) sort_cells(cells_);
}

// A cell spelled as nearly all programs spell it. Nothing is overwritten if this returns false.
inline bool XmlScanner::read_usual_cell(StoredCell& cell) {
  Cursor xml = xml_;
  if (xml.take("<c r=\"")) {
    uint32_t letters = 0;
    for (; *xml.at >= 'A' && *xml.at <= 'Z' && letters <= sheets::kSheetColumns; ++xml.at) {
      letters = letters * 26 + static_cast<uint32_t>(*xml.at - 'A' + 1);
    }
    while (is_digit(*xml.at)) ++xml.at;
    if (letters == 0 || !xml.take("\"")) return false;
    cell.column = letters - 1;
  } else if (!xml.take("<c")) {
    return false;
  }
  if (xml.take(" s=\"")) {
    for (; is_digit(*xml.at); ++xml.at) {
      cell.format = cell.format * 10 + static_cast<uint32_t>(*xml.at - '0');
    }
    if (!xml.take("\"")) return false;
  }
  if (xml.take(" t=\"s\"")) {
    cell.type = Stored::shared;
  } else if (xml.take(" t=\"b\"")) {
    cell.type = Stored::boolean;
  } else if (xml.take(" t=\"inlineStr\"") || xml.take(" t=\"str\"")) {
    cell.type = Stored::text;
  } else {
    xml.take(" t=\"n\"");
  }
  const bool is_empty = xml.take("/>");
  if (!is_empty && !xml.take(">")) return false;
  xml_.at = xml.at;
  if (is_empty) return true;
  if (xml_.take("<v>")) {
    cell.value = xml_.text();
  } else if (xml_.take("<is>")) {
    cell.value = xml_.rich_text();
    cell.type = Stored::text;
  }
  if (!xml_.take("</c>")) read_content(cell);
  return true;
}

void XmlScanner::read_cell(const Tag& tag, StoredCell& cell, uint32_t& number) {
  const uint32_t row = read_reference(tag.attribute("r").value_or(""), cell.column);
  if (number == 0) number = row;
  cell.format = sheets::parse_index(tag.attribute("s").value_or(""));
  cell.type = type_named(tag.attribute("t").value_or(""));
  if (!tag.is_empty) read_content(cell);
}

void XmlScanner::read_content(StoredCell& cell) {
  bool has_value = false;
  for (Tag tag; xml_.next_child(tag);) {
    cell.has_formula |= tag.name == "f";
    has_value |= tag.name == "v" || tag.name == "is";
    if (tag.name == "is" && !tag.is_empty) {
      const std::string_view text = xml_.rich_text();
      if (text.empty()) continue;
      cell.value = text;
      cell.type = Stored::text;
    } else if (tag.name == "v" && !tag.is_empty && cell.value.empty()) {
      cell.value = xml_.text();
    } else {
      xml_.skip(tag);
    }
  }
  features.has_formulas |= cell.has_formula;
  // The empty text is a value that a formula can have.
  if (cell.has_formula && cell.value.empty() && (!has_value || cell.type != Stored::text)) {
    ++features.formulas_without_value;
  }
}

}  // namespace

std::unique_ptr<sheets::RowScanner> make_row_scanner(std::optional<uint32_t> previous_row) {
  return std::make_unique<XmlScanner>(previous_row);
}

}  // namespace riffle::xlsx
