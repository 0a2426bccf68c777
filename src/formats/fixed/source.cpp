#include "formats/fixed/source.h"

#include <algorithm>

#include "formats/fixed/reader.h"
#include "io/input.h"
#include "simd/marks.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle::fixed {

FixedSource::FixedSource(const Format& format, Input& input, const Layout& layout,
                         const InputOptions& options, Context& context)
    : DivisibleLineSource(format, input, options, context), layout(layout), widths(options.widths) {
  schema = layout.columns_as_read();

  const Head head(input, options);
  dialect.has_line_ends = !options.no_line_ends;
  dialect.cr_ends_line = has_only_cr(head);
  std::string_view body = find_body(head);
  if (options.no_line_ends) {
    if (!widths) widths = widths_without_lines();
    skip_records();
    return;
  }
  if (body.empty() && (options.skip || options.skip_last > 0)) refuse_skipping_all_records();
  body = head.is_whole ? without_end_marks(body, dialect)
                       : body.substr(0, body.rfind(dialect.last_of_line()) + 1);
  if (!widths) widths = widths_in(body);
  const std::string_view first =
      without_line_end(body.substr(0, body.find(dialect.last_of_line())));
  const size_t length = ruler(widths.value_or(Widths::bytes)).measure(first);
  first_line_fits = length == 0 || (length >= layout.least_length && length <= layout.length);
}

std::unique_ptr<ByteRangeReader> FixedSource::open_range(const ReadRequest& request,
                                                         std::optional<ByteRange> range) const {
  return make_reader(*this, request, range);
}

// Records that lie back to back look like one line, which --skip would take for a title.
void FixedSource::refuse_skipping_all_records() const {
  const Head head(input, {.encoding = options.encoding});
  std::string_view line = head.text();
  if (line.ends_with(kEndOfDosFile)) line.remove_suffix(1);
  line = without_line_end(line);
  if (line.find(dialect.last_of_line()) != line.npos || line.size() < 2 * size_t{layout.length})
    return;
  fail_at({input.name(), 1},
          "{} is one line, long enough for several records, so skipping a line would leave out all "
          "of it. Add --no-line-ends if records lie back to back.",
          input.name());
}

std::optional<Widths> FixedSource::widths_in(std::string_view lines) const {
  const Marks non_ascii(lines, {.bytes = {'\x80', '\x80', '\x80', '\x80'}, .non_ascii = true});
  const Ruler bytes = ruler(Widths::bytes);
  std::optional<Widths> found;
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find(dialect.last_of_line()));
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
    if (!non_ascii.any_in(line) || is_comment(line)) continue;
    if (bytes.measure(without_line_end(line)) != layout.length) return Widths::characters;
    found = Widths::bytes;
  }
  return found;
}

// With no lines to measure, only the length of the whole file can tell.
Widths FixedSource::widths_without_lines() const {
  if (!options.encoding.empty()) return Widths::characters;
  constexpr size_t kChunk = size_t{256} << 10;
  const std::unique_ptr<Stream> stream = open_text(input, options, Pass::preview);
  uint64_t offset = 0;
  uint64_t continuations = 0;
  std::string tail;
  Bytes chunk;
  for (bool more = true; more; offset += chunk.size()) {
    chunk.clear();
    more = read_more(*stream, kChunk, chunk);
    const std::string_view text =
        chunk.view().substr(std::clamp(body_offset, offset, offset + chunk.size()) - offset);
    continuations += std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) == 0x80; });
    tail += text.substr(text.size() - std::min<size_t>(text.size(), 3));
    tail.erase(0, tail.size() - std::min<size_t>(tail.size(), 3));
  }
  const uint64_t bytes =
      offset - body_offset - (tail.size() - without_end_marks(tail, dialect).size());
  if (continuations == 0) return Widths::bytes;
  if (bytes % layout.length != 0) return Widths::characters;
  if (continuations % layout.length != 0) return Widths::bytes;
  fail_at(
      {input.name()},
      "nothing in {} tells whether the layout counts bytes or characters. Say which with --widths "
      "bytes or --widths chars.",
      input.name());
}

std::string_view without_end_marks(std::string_view text, const Dialect& dialect) {
  if (text.ends_with(kEndOfDosFile)) text.remove_suffix(1);
  return dialect.has_line_ends ? text : without_line_end(text);
}

}  // namespace riffle::fixed
