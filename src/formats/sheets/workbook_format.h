#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/sheets/workbook.h"
#include "io/zip/reader.h"
#include "riffle/format.h"

namespace riffle::sheets {

// What the formats of workbooks have in common. Unless encoder() is overridden, one is only read.
class WorkbookFormat : public Format {
 public:
  std::vector<std::unique_ptr<Source>> inspect(Input& input, const InputOptions& options,
                                               Context& context) const final;

  std::unique_ptr<Encoder> encoder(const WriteRequest& request, Context& context) const override;

  [[nodiscard]] bool heeds(std::string_view option) const override;

  [[nodiscard]] bool suits(const Schema& /*schema*/, const Source& /*first*/) const final {
    return traits.writable;
  }

 protected:
  // `container` is what every such file is, as in "a zip file".
  WorkbookFormat(std::vector<std::string> extensions, std::string_view container, bool is_writable);

  // For an input that it recognises. Throws Damage.
  virtual std::shared_ptr<Workbook> open(Input& input, const InputOptions& options,
                                         Context& context) const = 0;

 private:
  void require_own_kind(Input& input, File& file) const;

  std::string_view container_;
};

// For recognises(): the input's directory, if it starts as a zip does.
std::optional<zip::Directory> directory_of(Input& input, std::string_view start);

}  // namespace riffle::sheets
