#include "formats/csv/format.h"

#include "formats/csv/encoder.h"
#include "formats/csv/inspect.h"
#include "formats/option_groups.h"

namespace riffle::csv {
namespace {

class CsvFormat final : public Format {
 public:
  CsvFormat()
      : Format({.name = "csv",
                .extensions = {".csv", ".tsv", ".tab", ".psv", ".txt", ".dat"},
                .delimited = true}) {}

  [[nodiscard]] bool heeds(std::string_view option) const override {
    return is_text_option(option) || is_grid_option(option) ||
           is_among(option, {"--delimiter", "--quote", "--escape", "--dialect", "--out-delimiter",
                             "--quote-all", "--escape-formulas", "--out-decimal-mark"});
  }

  [[nodiscard]] std::string extension_for(const Dialect& dialect) const override {
    return dialect.delimiter == '\t' ? ".tsv" : ".csv";
  }

  std::vector<std::unique_ptr<Source>> inspect(Input& input, const InputOptions& options,
                                               Context& context) const override {
    auto source = std::make_unique<CsvSource>(*this, input, options, context);
    csv::inspect(*source);
    std::vector<std::unique_ptr<Source>> sources;
    sources.push_back(std::move(source));
    return sources;
  }

  std::unique_ptr<Encoder> encoder(const WriteRequest& request,
                                   Context& /*context*/) const override {
    return make_encoder(request);
  }
};

}  // namespace

std::unique_ptr<Format> make_format() { return std::make_unique<CsvFormat>(); }

}  // namespace riffle::csv
