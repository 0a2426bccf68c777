#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "riffle/dialect.h"
#include "riffle/options.h"
#include "riffle/schema.h"

// A look at the start of an input, in any format. These write nothing, and throw as jobs do.

namespace riffle {

// How an input is read.
struct Description {
  std::string format;
  std::optional<Dialect> dialect;  // only delimited text has one
  std::string sheet;
  uint64_t skip = 0;  // lines above the header
  std::vector<std::string> columns;
  std::vector<Placement> placements;  // of the columns of a fixed-width file; only from sniff()
};

struct ViewOptions : JobOptions {
  uint64_t rows = 20;
};

struct Preview {
  Description description;  // with the columns that are shown
  std::vector<std::vector<std::string>> rows;
};

// Describes the one input that the options name. Bad records do not stop it.
Description sniff(const JobOptions& options);

// The first records. Bad ones among them go to Observer::on_fault, and count towards `rows`.
Preview view(const ViewOptions& options);

std::string to_json(const Description& description);

// An aligned table that is safe on a terminal. Unless `width` is 0, cells are shortened and columns
// left out until the table fits it.
std::string to_table(const std::vector<std::string>& names,
                     const std::vector<std::vector<std::string>>& rows, size_t width);

// The same, under a line that says how the input was read.
std::string to_table(const Preview& preview, size_t width);

}  // namespace riffle
