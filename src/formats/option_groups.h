#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

// Options that several formats heed. See Format::heeds().

namespace riffle {

inline bool is_among(std::string_view option, std::initializer_list<std::string_view> options) {
  return std::ranges::find(options, option) != options.end();
}

inline bool is_text_option(std::string_view option) {
  return is_among(option, {"--encoding", "--line-end", "--bom"});
}

inline bool is_skipping_option(std::string_view option) {
  return is_among(option, {"--skip", "--skip-last", "--comment"});
}

// For rows of cells, among which a table has to be found.
inline bool is_grid_option(std::string_view option) {
  return is_skipping_option(option) ||
         is_among(option, {"--header", "--header-rows", "--header-file", "--no-out-header",
                           "--keep-footer", "--keep-empty-rows", "--range", "--fill-down"});
}

}  // namespace riffle
