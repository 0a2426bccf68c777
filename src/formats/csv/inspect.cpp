#include "formats/csv/inspect.h"

#include <algorithm>

#include "finder/finder.h"
#include "formats/csv/delimiter.h"
#include "formats/csv/sample.h"
#include "formats/csv/table.h"
#include "io/blocks.h"
#include "io/input.h"
#include "io/text_stream.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle::csv {
namespace {

void check_marks(const InputOptions& options) {
  for (const std::optional<char> mark : {options.quote, options.escape}) {
    if (mark && is_line_end(*mark)) fail_usage("a quote or escape cannot be a line end.");
    if (mark && options.dialect != Dump::none)
      fail_usage("a dump has no quotes, so --dialect cannot go with --quote or --escape.");
  }
  for (const std::string& prefix : options.comment) {
    if (std::ranges::any_of(prefix, is_line_end)) fail_usage("--comment cannot hold a line end.");
  }
}

void check_is_text(std::string_view head, const Input& input, const InputOptions& options) {
  if (!options.delimiter && options.dialect == Dump::none && head.find('\0') != head.npos) {
    fail(
        "{} has NUL bytes, so it is not UTF-8 text. If it is UTF-16, add --encoding utf-16; if "
        "it is a mainframe's, give its copybook with --layout; if they are data, name the "
        "delimiter with -d.",
        input.name());
  }
}

void inspect_head(CsvSource& source) {
  const size_t largest = source.options.max_record + Head::kSize;
  for (size_t size = Head::kSize;; size = std::min(size * 4, largest)) {
    const Head head(source.input, source.options, size);
    check_is_text(head.text(), source.input, source.options);
    if (find_table(source, head)) return;
    if (size > source.options.max_record) {
      fail_at({source.input.name(), source.skip + 1}, "{}: {}", source.locate(source.skip + 1, ""),
              too_long(1, source.options).reason);
    }
  }
}

// The header file is read with the data's delimiter if it has that, and else in its own dialect.
Schema read_header_file(Input& input, const CsvSource& data) {
  InputOptions options{.max_record = data.options.max_record,
                       .encoding = data.options.encoding,
                       .quote = data.options.quote,
                       .escape = data.options.escape,
                       .comment = data.options.comment,
                       .header_rows = 1,
                       .keep_footer = true};
  const Delimiter& delimiter = data.dialect.delimiter;
  if (first_line(Head(input, options).text()).find(delimiter.text()) != std::string_view::npos) {
    options.delimiter = delimiter;
  }
  CsvSource header(data.format, input, options, data.context);
  inspect_head(header);
  if (header.refusal) finder::refuse(header, *header.refusal);
  if (header.schema.empty()) {
    fail_at({input.name()},
            "{} has no column names. --header-file needs a file with one line of them.",
            input.name());
  }
  return std::move(header.schema);
}

// All inputs share the header file, as it may be a pipe.
const Schema& names_from_header_file(const CsvSource& data) {
  Context& context = data.context;
  Input& input = *context.once("the header file",
                               [&] { return make_input(data.options.header_file, context); });
  return context.once(fmt::format("the header for the delimiter {}", data.dialect.delimiter.text()),
                      [&] { return read_header_file(input, data); });
}

}  // namespace

void inspect(CsvSource& source) {
  check_marks(source.options);
  if (const std::optional<Delimiter>& given = source.options.delimiter) {
    check_delimiter(*given, source.options.dialect, "--delimiter");
  }
  inspect_head(source);
  if (!source.options.header_file.empty()) source.schema = names_from_header_file(source);
}

}  // namespace riffle::csv
