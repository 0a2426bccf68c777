#include "pipeline/computed_source.h"

#include <fmt/format.h>

#include "util/strings.h"

namespace riffle {
namespace {

// It is not registered, so it is never asked to read or write a file.
class NoFormat final : public Format {
 public:
  NoFormat()
      : Format({.name = "computed", .text = false, .stores_types = true, .streamed = false}) {}

  [[nodiscard]] bool suits(const Schema& /*schema*/, const Source& /*first*/) const override {
    return false;
  }
  std::vector<std::unique_ptr<Source>> inspect(Input& /*input*/, const InputOptions& /*options*/,
                                               Context& /*context*/) const override {
    return {};
  }
  std::unique_ptr<Encoder> encoder(const WriteRequest& /*request*/,
                                   Context& /*context*/) const override {
    return nullptr;
  }
};

const Format& no_format() {
  static const NoFormat format;
  return format;
}

}  // namespace

ComputedSource::ComputedSource(std::string name, Schema columns)
    : NoFile(std::move(name)), Source(no_format(), *this) {
  schema = std::move(columns);
}

std::unique_ptr<Reader> ComputedSource::open(const ReadRequest& /*request*/) const {
  return nullptr;
}

std::string ComputedSource::locate(uint64_t line, std::string_view column) const {
  const std::string place = fmt::format("{}, record {}", name(), line);
  return column.empty() ? place : fmt::format("{}, column {}", place, shown(column));
}

}  // namespace riffle
