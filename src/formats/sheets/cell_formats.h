#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "formats/sheets/number_format.h"
#include "riffle/format/context.h"

namespace riffle::sheets {

// What a cell's format index stands for.
struct CellFormat {
  Meaning meaning;
  uint16_t style = 0;  // in Context::styles()
  uint16_t text_style = 0;
};

// Gathers a workbook's formats, which may come in any order. Throws Damage if they are absurdly
// many.
class FormatTable {
 public:
  // A number format. One that is not defined is a built-in one.
  void define(uint32_t id, std::string code);
  // The next cell format, by the id of its number format.
  void add(uint32_t id);

  // Never empty. The number formats are added to `styles`.
  [[nodiscard]] std::vector<CellFormat> cell_formats(Styles& styles) const;

 private:
  void check_size() const;

  std::map<uint32_t, std::string> codes_;
  std::vector<uint32_t> ids_;
};

}  // namespace riffle::sheets
