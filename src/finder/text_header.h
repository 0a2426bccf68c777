#pragma once

#include "finder/row.h"

namespace riffle::finder {

// Where all is text, no type tells a header from a record. This is whether `row` is more like
// `header` than like the records around it: in its words, its capitals, or a name that both have.
bool resembles_header(const Row& row, const Row& header, Rows above, Rows below);

}  // namespace riffle::finder
