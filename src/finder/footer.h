#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "finder/row.h"

// The total rows and the notes below a table.

namespace riffle::finder {

// A footer has at most this many rows that are not empty.
inline constexpr size_t kMostFooterRows = 100;

// What Input::losses() has once a footer of text is left out.
inline constexpr const char* kFooterLoss = "its footer";

// The label of a row that has no other text and no date.
TotalLabel label_of(const Row& row);

// Whether the row has the shape of a total or a note.
bool may_be_footer(const Row& row);

// The last rows that all have that shape, up to kMostFooterRows. Only they need be judged.
Rows tail_of(Rows rows);

struct Footer {
  size_t rows = 0;      // at the end of the tail
  std::string message;  // a note on them, or a question; it follows the name of the input
  bool has_subtotals_above = false;
  // Set if a row may be a total or a record, which only the user can tell: its line.
  std::optional<uint64_t> doubtful_line;
};

// What a table's records are like, as far as its footer is judged by that. Small, as it is kept
// until the end of a long table is read.
class RecordProfile {
 public:
  // `is_complete` says that the records are all that stand above the tail.
  RecordProfile(Rows records, size_t width, bool is_complete);

  [[nodiscard]] Footer find_footer(Rows tail) const;
  [[nodiscard]] bool has_subtotals() const { return !subtotal_.empty(); }

 private:
  struct Sum {
    void add(const Amount& amount);
    [[nodiscard]] bool agrees_with(const Amount& total) const;

    double value = 0;
    double rounding = 0;  // how far the rounding of its terms may have moved it
    bool has_negative = false;
  };
  // With a point as the decimal mark, and with a comma.
  using Sums = std::array<Sum, 2>;

  struct Column {
    size_t texts = 0;
    size_t values = 0;
    Sums all;
    Sums section;  // since the last total or blank row
  };

  // How the numbers of a row compare with the sums.
  struct Comparison {
    [[nodiscard]] bool adds_up() const { return is_telling && agreeing == numbers; }

    size_t numbers = 0;
    size_t agreeing = 0;
    bool is_telling = false;  // one agrees, and is not zero
    bool is_large = false;    // one is at least the sum of the records that were seen
    bool may_cancel = false;  // one is below records of both signs, which may have any sum
  };

  enum class Verdict : uint8_t { record, footer, doubtful };

  void add(const Row& record);
  void end_section();
  void compare(std::string_view number, const Column& column, Comparison& found) const;
  [[nodiscard]] Comparison compare(const Row& row) const;
  [[nodiscard]] Verdict judge_total(const Row& row, TotalLabel label) const;
  [[nodiscard]] bool lacks_values(const Row& row) const;
  [[nodiscard]] bool is_note(const Row& row, bool follows_footer) const;

  std::vector<Column> columns_;
  size_t records_ = 0;
  size_t section_records_ = 0;
  size_t spaced_records_ = 0;  // those that follow a blank row
  size_t bare_records_ = 0;    // those that fill one cell
  std::string subtotal_;       // the label of the first
  bool is_complete_;
};

// The footer of a table of which these are all the rows below the header.
Footer find_footer(Rows body, size_t width);

}  // namespace riffle::finder
