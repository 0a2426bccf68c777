#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/fixed/layout.h"
#include "formats/fixed/mainframe/framing.h"
#include "formats/fixed/mainframe/platform.h"
#include "formats/line_source.h"

namespace riffle::fixed {

// Fixed width whose fields are cut from a record's bytes, and only then decoded.
class MainframeSource final : public DivisibleLineSource {
 public:
  // `layout` outlives the source.
  MainframeSource(const Format& format, Input& input, const Layout& layout,
                  const InputOptions& options, Context& context);

  [[nodiscard]] std::unique_ptr<ByteRangeReader> open_range(
      const ReadRequest& request, std::optional<ByteRange> range) const override;
  [[nodiscard]] bool is_divisible() const override;
  [[nodiscard]] std::string show_record(std::string_view raw) const override;
  [[nodiscard]] std::vector<Placement> placements() const override { return layout.placements(); }

  // The blocks of its records, but for those that are skipped.
  [[nodiscard]] BodyBlocks blocks(const ReadRequest& request,
                                  std::optional<ByteRange> range = {}) const;
  // Loads one of them, and finds its frames as Framing::find_starts() does.
  void load(BodyBlocks& blocks, Batch& batch, Buffer<uint32_t>& starts) const;

  // Whether its last record is whole, with nothing after it. It reads all of the file.
  [[nodiscard]] bool ends_cleanly() const;

  const Layout& layout;
  const Platform& platform;
  Framing framing;
  std::optional<Platform::Signs> signs;  // if its head shows them
  uint64_t trailer_records = 0;          // those that --skip-last leaves out

 private:
  [[nodiscard]] std::unique_ptr<Stream> open_body(Pass pass) const;
  [[nodiscard]] bool is_padding(std::string_view frame) const;
  void skip_records();

  std::optional<uint64_t> body_end_;
};

// Two digits for each byte, in upper case.
std::string in_hexadecimal(std::string_view bytes);

}  // namespace riffle::fixed
