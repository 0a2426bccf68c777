#include "formats/identify.h"

#include <algorithm>

#include "formats/file_names.h"
#include "formats/foreign.h"
#include "formats/registry.h"
#include "io/compression.h"
#include "io/input.h"
#include "io/zip/reader.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle {
namespace {

// What is left of a damaged workbook or Parquet file is no text, however it looks.
bool is_text(std::string_view start) {
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) return true;
  const auto is_binary = [](char byte) { return is_ascii(byte) && byte < '\t' && byte != '\1'; };
  const auto is_cut = [&](std::string_view magic) { return magic.starts_with(start.substr(0, 4)); };
  return !is_cut("PK\3\4") && !is_cut("PAR1") && std::ranges::none_of(start, is_binary);
}

// Whether it is blank, or a line opens a list or an object, as one does below a stray comment. This
// sees through a byte order mark and UTF-16.
bool may_be_json(std::string_view start) {
  std::string visible = "\n";
  std::ranges::copy_if(start, std::back_inserter(visible),
                       [](char byte) { return byte == '\n' || (is_ascii(byte) && byte > ' '); });
  return visible.find_first_not_of('\n') == visible.npos || visible.find("\n[") != visible.npos ||
         visible.find("\n{") != visible.npos;
}

// For an input that no option settles, and that shows no binary format. Null for delimited text.
const Format* choose_for_text(Input& input, std::string_view start, const std::string& extension,
                              const Format* shown, const InputOptions& options) {
  const Format* named = format_with_extension(extension);
  if (named != nullptr && named->traits.text) {
    // A log may hold anything, and bad lines of other formats are bad records.
    const bool is_misnamed = named->traits.name == "json" && !options.skip && !may_be_json(start);
    if (!named->traits.delimited && !is_misnamed) return named;
  } else if (named != nullptr && (start.empty() || !is_text(start))) {
    return named;
  }
  if (!options.delimiter && options.dialect == Dump::none) {
    if (shown != nullptr) return shown;
    if (const ForeignKind* kind = foreign_text(start, extension))
      refuse_foreign(input.name(), *kind);
  }
  const ForeignKind* kind = foreign_kind_named(extension);
  if (kind != nullptr && !is_text(start)) refuse_foreign(input.name(), *kind);
  return nullptr;
}

}  // namespace

const Format* identify_format(Input& input, const InputOptions& options, Context& context) {
  const Format* asked =
      options.format.empty() ? format_claiming(options) : &format_named(options.format);
  const std::string extension = format_extension(input.name());
  const Format* expected = asked != nullptr ? asked : format_with_extension(extension);
  // Nothing is known of how the files of a caller's own format start.
  if (expected != nullptr && !is_built_in(*expected)) return expected;

  constexpr size_t kEnough = 512;
  Bytes bytes;
  read_more(*input.open(Pass::preview), kEnough, bytes);
  const std::string_view start = bytes.view();
  if (codec_of(start.substr(0, kCodecMagicSize), "") != Codec::none) {
    fail_at({input.name()}, "{} is compressed twice. Decompress it once, and read that.",
            input.name());
  }
  const bool is_zip = zip::starts_zip(start);
  const Format* shown =
      options.format.empty() || is_zip ? format_recognising(input, start) : nullptr;
  if (is_zip && shown == nullptr) return nullptr;
  const ForeignKind* foreign = shown == nullptr ? foreign_binary(start) : nullptr;
  if (foreign != nullptr) refuse_foreign(input.name(), *foreign);

  const bool is_binary = shown != nullptr && !shown->traits.text;
  if (asked != nullptr && is_binary && shown != asked) {
    fail_at({input.name()}, "{} is {}, so it cannot be read as {}{}.", input.name(),
            shown->traits.name, asked->traits.name, asked->traits.text ? " in any --encoding" : "");
  }
  if (asked != nullptr) return asked;

  const Format* chosen =
      is_binary ? shown : choose_for_text(input, start, extension, shown, options);
  if (chosen == nullptr) chosen = &format_named("csv");
  const Format& format = *chosen;
  // Programs give the name .xls to whatever a spreadsheet can open.
  if (expected != nullptr && expected != &format && extension != ".xls") {
    context.note(fmt::format("{} is read as {}, as its first bytes show; --from overrides that.",
                             input.name(), format.traits.name));
  }
  return &format;
}

}  // namespace riffle
