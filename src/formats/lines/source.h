#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "formats/line_source.h"
#include "util/regex.h"

namespace riffle::lines {

// The first column: the record's text, without its last line end.
inline constexpr std::string_view kRecordColumn = "record";

class LogSource final : public DivisibleLineSource {
 public:
  LogSource(const Format& format, Input& input, const InputOptions& options, Context& context);

  [[nodiscard]] std::unique_ptr<ByteRangeReader> open_range(
      const ReadRequest& request, std::optional<ByteRange> range) const override;
  // Once lines are dropped from an open record, its length no longer tells where it starts.
  [[nodiscard]] bool is_divisible() const override {
    return !options.drop_blank_lines && options.comment.empty() && is_plain_file(input, options);
  }
  [[nodiscard]] bool is_preamble(const Batch& batch, size_t row) const override;

  const Regex* start = nullptr;  // a record starts at each line that this matches
  std::vector<size_t> groups;    // the number in `start` of each further column
  uint64_t record_lines = 1;     // if there is no `start`
};

// With its line end, if it has one.
std::string_view first_line(std::string_view text, const Dialect& dialect);

}  // namespace riffle::lines
