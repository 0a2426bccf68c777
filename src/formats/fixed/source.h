#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/fixed/layout.h"
#include "formats/fixed/ruler.h"
#include "formats/line_source.h"

namespace riffle::fixed {

class FixedSource final : public DivisibleLineSource {
 public:
  // `layout` outlives the source.
  FixedSource(const Format& format, Input& input, const Layout& layout, const InputOptions& options,
              Context& context);

  [[nodiscard]] std::unique_ptr<ByteRangeReader> open_range(
      const ReadRequest& request, std::optional<ByteRange> range) const override;
  [[nodiscard]] bool is_divisible() const override;
  [[nodiscard]] std::vector<Placement> placements() const override { return layout.placements(); }

  [[nodiscard]] Ruler ruler(Widths unit) const { return {unit, options.encoding, context}; }

  // What the widths count, by the evidence of some lines; empty if they are all ASCII.
  [[nodiscard]] std::optional<Widths> widths_in(std::string_view lines) const;

  const Layout& layout;
  // Empty if the head does not tell; the first line that is not ASCII then will.
  std::optional<Widths> widths;
  bool first_line_fits = true;  // its length is one that the layout allows
  // Where records have no line ends: how many --skip-last leaves out, and where the first starts.
  uint64_t trailer_records = 0;
  uint64_t body_end = 0;

 private:
  void skip_records();
  void refuse_skipping_all_records() const;
  [[nodiscard]] Widths widths_without_lines() const;
};

// `text` without what may follow the last record of a file: a Ctrl-Z and, where records have no
// line ends, one that an editor added.
std::string_view without_end_marks(std::string_view text, const Dialect& dialect);

}  // namespace riffle::fixed
