#include "formats/sheets/workbook_format.h"

#include "formats/option_groups.h"
#include "formats/registry.h"
#include "formats/sheets/inspect.h"
#include "formats/sheets/reader.h"
#include "util/fail.h"

namespace riffle::sheets {

WorkbookFormat::WorkbookFormat(std::vector<std::string> extensions, std::string_view container,
                               bool is_writable)
    : Format({.name = extensions.front().substr(1),
              .extensions = std::move(extensions),
              .text = false,
              .stores_types = true,
              .sheets = true,
              .streamed = false,
              .writable = is_writable,
              .extensible = false,
              .light_writer = false,
              .typed = true}),
      container_(container) {}

bool WorkbookFormat::heeds(std::string_view option) const {
  return is_grid_option(option) ||
         is_among(option, {"--sheet", "--all-sheets", "--table", "--out-sheet"});
}

std::vector<std::unique_ptr<Source>> WorkbookFormat::inspect(Input& input,
                                                             const InputOptions& options,
                                                             Context& context) const {
  if (options.all_sheets && !options.sheet.empty()) {
    fail_usage("--sheet and --all-sheets cannot go together.");
  }
  if (!options.table.empty() && (options.all_sheets || !options.sheet.empty())) {
    fail_usage("--table tells the sheet too, so it cannot go with --sheet or --all-sheets.");
  }
  const std::shared_ptr<File> file = input.open_file();
  if (file->status().size == 0) {
    context.note(fmt::format("{} has no bytes, so it adds no records.", input.name()));
    std::vector<std::unique_ptr<Source>> sources;
    sources.push_back(std::make_unique<SheetSource>(*this, input));
    return sources;
  }
  require_own_kind(input, *file);
  try {
    const std::shared_ptr<Workbook> book = open(input, options, context);
    if (book->sheets.empty()) throw Damage("it has no worksheet");
    return inspect_sheets(*this, book);
  } catch (const Damage& damage) {
    fail_damaged(input, nullptr, damage);
  }
}

void WorkbookFormat::require_own_kind(Input& input, File& file) const {
  std::string start(512, '\0');
  start.resize(file.read_at(0, start));
  if (recognises(input, start)) return;
  if (const Format* other = format_recognising(input, start)) {
    fail_at({input.name()}, "{} is {}, so it cannot be read as {}.", input.name(),
            other->traits.name, traits.name);
  }
  const bool is_text = start.find('\0') == start.npos;
  fail_at({input.name()}, "{} is not an .{} workbook, as it is not {}. {}", input.name(),
          traits.name, container_,
          is_text ? "It looks like text: if it is delimited, add --from csv."
                  : "Name its format with --from.");
}

std::unique_ptr<Encoder> WorkbookFormat::encoder(const WriteRequest& /*request*/,
                                                 Context& /*context*/) const {
  fail_usage("riffle reads {} workbooks, but does not write them. Write xlsx instead.",
             traits.name);
}

std::optional<zip::Directory> directory_of(Input& input, std::string_view start) {
  if (!zip::starts_zip(start)) return std::nullopt;
  try {
    return zip::Directory(*input.open_file());
  } catch (const Damage& damage) {
    fail_damaged(input, nullptr, damage);
  }
}

}  // namespace riffle::sheets
