#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "finder/header.h"
#include "finder/subtotals.h"
#include "formats/sheets/extent.h"
#include "riffle/format.h"

namespace riffle::sheets {

// A sheet, with those that continue it.
class SheetSource final : public Source, public finder::FoundTable {
 public:
  using Source::Source;

  [[nodiscard]] std::unique_ptr<Reader> open(const ReadRequest& request) const override;
  // Such as "orders.xlsx, Orders!C17, column Amount".
  [[nodiscard]] std::string locate(uint64_t line, std::string_view column) const override;
  void find_losses() const override;

  std::shared_ptr<Workbook> book;
  std::vector<Body> bodies;
  uint32_t margin = 0;  // the empty columns to the left of the table
  Omitted outside_bodies;
  finder::RepeatedHeader repeated_header;
  std::vector<finder::Range> merges;  // those to fill, as fill_down() takes them
  std::optional<Fault> refusal;       // waits until the source is read, so that `sniff` answers
  bool is_last_of_book = true;
};

}  // namespace riffle::sheets
