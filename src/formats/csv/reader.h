#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "finder/footer.h"
#include "finder/header.h"
#include "finder/subtotals.h"
#include "pipeline/divisible.h"
#include "riffle/format.h"

namespace riffle::csv {

// A delimited input whose dialect and header are settled.
class CsvSource final : public Source, public Divisible, public finder::FoundTable {
 public:
  // `options` outlive the source.
  CsvSource(const Format& format, Input& input, const InputOptions& options, Context& context)
      : Source(format, input), options(options), context(context) {
    trailer = options.skip_last;
  }

  [[nodiscard]] std::unique_ptr<Reader> open(const ReadRequest& request) const override;
  [[nodiscard]] std::unique_ptr<ByteRangeReader> open_range(
      const ReadRequest& request, std::optional<ByteRange> range) const override;
  [[nodiscard]] bool is_divisible() const override;

  const InputOptions& options;
  Context& context;
  uint64_t body_offset = 0;  // where the first record starts
  uint64_t body_line = 1;
  Omitted above_body;
  finder::RepeatedHeader repeated_header;
  bool is_header_one_short = false;  // it has no name for the first column, as R writes it

  // Where the table ends: on a line that is known, or above a footer that is judged when it is met.
  uint64_t last_line = finder::Range::kNoLastRow;
  std::optional<finder::RecordProfile> records;

  // These wait until the source is read, so that they come in input order and not to `sniff`.
  std::vector<std::string> notes;
  std::optional<Fault> refusal;
};

}  // namespace riffle::csv
