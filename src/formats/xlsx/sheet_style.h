#pragma once

#include <array>
#include <string>
#include <vector>

#include "formats/xlsx/parts.h"
#include "riffle/format/batch.h"
#include "riffle/format/context.h"
#include "riffle/records.h"
#include "riffle/schema.h"

namespace riffle::xlsx {

// How a workbook's cells are shown: their number formats, and their columns' widths. Thread-safe.
class SheetStyle {
 public:
  struct Format {
    // The attribute that asks for it. It is padded.
    [[nodiscard]] std::string_view attribute(const Cell& cell) const {
      return attributes[static_cast<size_t>(cell.highlight)];
    }

    std::array<std::string_view, kHighlights> attributes;
    bool is_text = false;  // the cell was text in the workbook that it came from
  };

  // For cells that bring no format of their own.
  struct Defaults {
    Format number;
    Format date;
    Format timestamp;
    Format time;
    Format duration;
  };

  // Takes in all the number formats that the job's inputs have.
  SheetStyle(const Schema& schema, const Styles& styles);

  [[nodiscard]] const Format& carried(uint16_t style) const { return carried_[style]; }
  [[nodiscard]] const Defaults& defaults(size_t column) const { return defaults_[column]; }

  [[nodiscard]] const std::vector<std::string>& number_formats() const { return codes_; }
  [[nodiscard]] size_t width(const Column& column) const;

 private:
  std::vector<std::string> codes_;  // sorted, as the order of styles depends on threads
  Records attributes_;
  std::vector<Format> carried_;
  std::vector<Defaults> defaults_;
  size_t widest_carried_date_ = 0;
  bool carries_number_formats_ = false;
};

}  // namespace riffle::xlsx
