#include "formats/jsonl/format.h"

#include <algorithm>

#include "formats/jsonl/encoder.h"
#include "formats/jsonl/lines.h"
#include "formats/option_groups.h"
#include "util/strings.h"

namespace riffle::jsonl {
namespace {

class JsonlFormat final : public Format {
 public:
  JsonlFormat()
      : Format({.name = "jsonl",
                .extensions = {".jsonl", ".ndjson"},
                .kinds = true,
                .sparse = true,
                .typed = true}) {}

  [[nodiscard]] bool heeds(std::string_view option) const override {
    return is_text_option(option) || is_skipping_option(option) || option == "--keep-empty-rows";
  }

  [[nodiscard]] bool recognises(Input& /*input*/, std::string_view start) const override {
    if (start.starts_with(kBom)) start.remove_prefix(kBom.size());
    start.remove_prefix(std::min(start.find_first_not_of(" \t\r\n"), start.size()));
    const size_t end = start.find_first_of("\r\n");
    std::string_view line = trim(start.substr(0, end));
    if (!take(line, '{') || !trim(line).starts_with('"')) return false;
    // One object alone may be a document that wraps its records.
    return line.ends_with('}') && start.find_first_not_of(" \t\r\n", end) != start.npos;
  }

  std::vector<std::unique_ptr<Source>> inspect(Input& input, const InputOptions& options,
                                               Context& context) const override {
    std::vector<std::unique_ptr<Source>> sources;
    sources.push_back(inspect_lines(*this, input, options, context));
    return sources;
  }

  std::unique_ptr<Encoder> encoder(const WriteRequest& request, Context& context) const override {
    return make_encoder(request, Layout::lines, context);
  }
};

}  // namespace

std::unique_ptr<Format> make_format() { return std::make_unique<JsonlFormat>(); }

}  // namespace riffle::jsonl
