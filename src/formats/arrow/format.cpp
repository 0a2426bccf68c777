#include "formats/arrow/format.h"

#include "formats/arrow/source.h"

namespace riffle::arrow_c {
namespace {

// Where an output or its name would follow its input, it is CSV.
class StreamFormat final : public Format {
 public:
  StreamFormat()
      : Format({.name = "arrow",
                .extensions = {".csv"},
                .text = false,
                .stores_types = true,
                .bytes = true,
                .streamed = false,
                .extensible = false,
                .light_writer = false,
                .typed = true,
                .nests = true}) {}

  [[nodiscard]] bool heeds(std::string_view /*option*/) const override { return false; }

  [[nodiscard]] bool suits(const Schema& /*schema*/, const Source& /*first*/) const override {
    return false;
  }

  std::vector<std::unique_ptr<Source>> inspect(Input& input, const InputOptions& /*options*/,
                                               Context& context) const override {
    std::vector<std::unique_ptr<Source>> sources;
    sources.push_back(make_source(*this, dynamic_cast<StreamInput&>(input), context));
    return sources;
  }

  // A stream takes whole arrays, which a BatchBuilder makes, and not records.
  std::unique_ptr<Encoder> encoder(const WriteRequest& /*request*/,
                                   Context& /*context*/) const override {
    return nullptr;
  }
};

}  // namespace

const Format& stream_format() {
  static const StreamFormat format;
  return format;
}

}  // namespace riffle::arrow_c
