#include "jobs/target.h"

#include <algorithm>

#include "formats/file_names.h"
#include "formats/foreign.h"
#include "formats/registry.h"
#include "io/path.h"
#include "jobs/idle_options.h"
#include "util/strings.h"

namespace riffle {
namespace {

Target target_for(const std::string& path, const Table& table, Style style,
                  const OutputOptions& options) {
  const std::string extension = name_parts(path).extension;
  if (const Format* claimed = format_claiming(options)) return {claimed, extension};
  if (!options.format.empty()) return {&format_named(options.format), "." + folded(options.format)};

  const Source* first = table.first_source();
  // A .dat may hold anything, so the name decides nothing.
  const Format* named = extension == ".dat" ? nullptr : format_with_extension(extension);
  if (first != nullptr) {
    const Schema schema = table.output_schema();
    const Format& own = first->format;
    if (named != nullptr && !named->suits(schema, *first)) named = nullptr;
    const bool follows_input =
        style == Style::like_input && (named == nullptr || extension == extension_of(*first));
    // Free text stays free text in a .txt, even for convert.
    const bool stays_verbatim = own.traits.verbatim && (extension == ".txt" || named == &own);
    if ((follows_input || stays_verbatim) && own.suits(schema, *first))
      return {&own, extension, first};
  }
  return {named != nullptr ? named : &format_named("csv"), extension};
}

}  // namespace

std::string extension_of(const Source& source) {
  std::string extension = format_extension(source.input.name());
  const Format* named = format_with_extension(extension);
  const bool lies = named != nullptr ? named != &source.format &&
                                           !(named->traits.text && source.format.traits.text)
                                     : foreign_kind_named(extension) != nullptr;
  return extension.empty() || lies ? source.format.extension_for(source.dialect) : extension;
}

const Format& output_format(const std::string& path, const Table& table, Style style,
                            const OutputOptions& options) {
  return *target_for(path, table, style, options).format;
}

bool interprets_values(const Table& table, Style style, const OutputOptions& options) {
  return output_format(options.path, table, style, options).traits.typed || options.append ||
         !options.date_format.empty() || options.decimal_mark || !options.layout.empty();
}

Target choose_target(const std::string& path, const Table& table, Style style,
                     const OutputOptions& options) {
  Target target = target_for(path, table, style, options);
  note_idle_output_options(*target.format, options, table.context);
  return target;
}

}  // namespace riffle
