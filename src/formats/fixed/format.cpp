#include "formats/fixed/format.h"

#include "formats/fixed/encoder.h"
#include "formats/fixed/mainframe/source.h"
#include "formats/fixed/source.h"
#include "formats/option_groups.h"
#include "util/fail.h"

namespace riffle::fixed {
namespace {

class FixedFormat final : public Format {
 public:
  FixedFormat() : Format({.name = "fixed", .named = false, .lenient = true}) {}

  [[nodiscard]] bool heeds(std::string_view option) const override {
    return is_text_option(option) || is_skipping_option(option) ||
           is_among(option, {"--layout", "--widths", "--no-line-ends", "--pad-short-lines",
                             "--keep-spaces", "--keep-empty-rows", "--rdw", "--floats",
                             "--byte-order", "--out-decimal-mark", "--out-signs"});
  }

  [[nodiscard]] bool claims(const InputOptions& options) const override {
    return !options.layout.empty();
  }
  [[nodiscard]] bool claims(const OutputOptions& options) const override {
    return !options.layout.empty();
  }

  [[nodiscard]] std::vector<Type> imposed_types(const WriteRequest& request,
                                                Context& context) const override {
    return layout_types(request, context);
  }

  void describe_existing(const JobOptions& job, InputOptions& existing) const override {
    fixed::describe_existing(job, existing);
  }

  std::vector<std::unique_ptr<Source>> inspect(Input& input, const InputOptions& options,
                                               Context& context) const override {
    if (options.layout.empty())
      fail_usage("fixed width needs its columns. Name them with --layout FILE.");
    const Layout& layout = load_layout(options.layout, options, context);
    if (const std::string overlap = layout.describe_overlap(); !overlap.empty())
      context.note(overlap + " Both get what they share.");
    std::vector<std::unique_ptr<Source>> sources;
    if (layout.is_mainframe() || options.rdw) {
      sources.push_back(std::make_unique<MainframeSource>(*this, input, layout, options, context));
    } else {
      sources.push_back(std::make_unique<FixedSource>(*this, input, layout, options, context));
    }
    return sources;
  }

  std::unique_ptr<Encoder> encoder(const WriteRequest& request, Context& context) const override {
    return make_encoder(request, context);
  }
};

}  // namespace

std::unique_ptr<Format> make_format() { return std::make_unique<FixedFormat>(); }

}  // namespace riffle::fixed
