#include "formats/json/format.h"

#include <algorithm>

#include "formats/json/document_source.h"
#include "formats/jsonl/encoder.h"
#include "formats/option_groups.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle::json {
namespace {

class JsonFormat final : public Format {
 public:
  JsonFormat()
      : Format({.name = "json",
                .extensions = {".json"},
                .kinds = true,
                .sparse = true,
                .extensible = false,
                .typed = true}) {}

  [[nodiscard]] bool heeds(std::string_view option) const override {
    return is_text_option(option) || is_skipping_option(option) ||
           is_among(option, {"--keep-empty-rows", "--records"});
  }

  [[nodiscard]] bool recognises(Input& /*input*/, std::string_view start) const override {
    constexpr size_t kTelling = 3;
    std::string opening;  // this sees through a byte order mark and UTF-16
    for (size_t at = 0; at < start.size() && opening.size() < kTelling; ++at) {
      if (is_ascii(start[at]) && start[at] > ' ') opening += start[at];
    }
    if (opening == "[]" || opening.starts_with("[{\"") || opening.starts_with("[{}") ||
        opening.starts_with("[[")) {
      return true;
    }
    return opening.starts_with("{\"") && !is_first_field(start);
  }

  std::vector<std::unique_ptr<Source>> inspect(Input& input, const InputOptions& options,
                                               Context& context) const override {
    std::vector<std::unique_ptr<Source>> sources;
    sources.push_back(inspect_document(*this, input, options, context));
    return sources;
  }

  std::unique_ptr<Encoder> encoder(const WriteRequest& request, Context& context) const override {
    if (request.appending && &request.like->format != this) {
      fail_at({request.like->input.name()},
              "cannot append to {}, as it holds JSON Lines and not an array. Add --to jsonl.",
              request.like->input.name());
    }
    return jsonl::make_encoder(request, jsonl::Layout::array, context);
  }

 private:
  // Delimited text may start with an object, which then closes before its line ends.
  static bool is_first_field(std::string_view start) {
    start.remove_prefix(start.find('{'));
    const size_t end = start.find_first_of("\r\n");
    const std::string_view line = trim(start.substr(0, end));
    return end != start.npos && !line.ends_with('}') &&
           std::ranges::count(line, '{') <= std::ranges::count(line, '}');
  }
};

}  // namespace

std::unique_ptr<Format> make_format() { return std::make_unique<JsonFormat>(); }

}  // namespace riffle::json
