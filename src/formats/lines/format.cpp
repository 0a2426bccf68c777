#include "formats/lines/format.h"

#include <algorithm>

#include "formats/lines/encoder.h"
#include "formats/lines/source.h"
#include "formats/option_groups.h"

namespace riffle::lines {
namespace {

class LinesFormat final : public Format {
 public:
  LinesFormat()
      : Format({.name = "lines", .extensions = {".log"}, .named = false, .verbatim = true}) {}

  [[nodiscard]] bool heeds(std::string_view option) const override {
    return is_text_option(option) || is_skipping_option(option) ||
           is_among(option, {"--record-lines", "--record-start", "--drop-blank-lines"});
  }

  using Format::claims;
  [[nodiscard]] bool claims(const InputOptions& options) const override {
    return options.record_lines || !options.record_start.empty();
  }

  [[nodiscard]] bool suits(const Schema& schema, const Source& first) const override {
    const bool is_one = schema.size() == 1;
    const bool has_record = std::ranges::count(schema, kRecordColumn, &Column::name) > 0;
    return &first.format == this ? has_record || is_one : has_record && is_one;
  }

  std::vector<std::unique_ptr<Source>> inspect(Input& input, const InputOptions& options,
                                               Context& context) const override {
    std::vector<std::unique_ptr<Source>> sources;
    sources.push_back(std::make_unique<LogSource>(*this, input, options, context));
    return sources;
  }

  std::unique_ptr<Encoder> encoder(const WriteRequest& request, Context& context) const override {
    return make_encoder(request, context);
  }
};

}  // namespace

std::unique_ptr<Format> make_format() { return std::make_unique<LinesFormat>(); }

}  // namespace riffle::lines
