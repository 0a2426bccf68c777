#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "riffle/format/batch.h"

namespace riffle {

// Some rows for a person to look at.
struct Grid {
  std::vector<std::string> names;
  std::vector<std::vector<std::string>> rows;
  std::vector<std::vector<Highlight>> highlights;  // one for each cell, or none at all
  bool is_cut = false;                             // there are more rows
};

// An aligned table that is safe on a terminal. Unless `width` is 0, cells are shortened and columns
// left out until the table fits it.
std::string to_text(const Grid& grid, size_t width, bool has_colour);

// For printable text: the cells of a terminal that it takes, and the text cut to fit `width`.
size_t width_of(std::string_view text);
std::string shortened(const std::string& text, size_t width);

}  // namespace riffle
