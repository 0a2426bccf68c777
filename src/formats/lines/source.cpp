#include "formats/lines/source.h"

#include <algorithm>

#include "formats/lines/reader.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle::lines {

LogSource::LogSource(const Format& format, Input& input, const InputOptions& options,
                     Context& context)
    : DivisibleLineSource(format, input, options, context),
      record_lines(options.record_lines.value_or(1)) {
  if (record_lines == 0) fail_usage("--record-lines must be at least 1.");
  if ((options.record_lines ? 1 : 0) + (options.record_start.empty() ? 0 : 1) +
          (options.layout.empty() ? 0 : 1) >
      1) {
    fail_usage("give only one of --record-lines, --record-start and --layout.");
  }
  schema.push_back({.name = std::string(kRecordColumn)});
  if (!options.record_start.empty()) {
    start =
        &context.once("regex " + options.record_start, [&] { return Regex(options.record_start); });
    for (const Regex::Group& group : start->named_groups()) {
      if (group.name == kRecordColumn) {
        fail_usage("the column record is the whole record. Give that group another name.");
      }
      schema.push_back({.name = group.name});
      groups.push_back(group.number);
    }
  }
  constexpr size_t kEnough = size_t{64} << 10;  // to see a line end
  Head head(input, options, kEnough);
  if (head.text().find('\n') == std::string_view::npos) head = Head(input, options);
  dialect.cr_ends_line = has_only_cr(head);
  find_body(head);
  if (head.text().empty()) schema.clear();
}

std::unique_ptr<ByteRangeReader> LogSource::open_range(const ReadRequest& request,
                                                       std::optional<ByteRange> range) const {
  return make_reader(*this, request, range);
}

// That is the text above the first match.
bool LogSource::is_preamble(const Batch& batch, size_t row) const {
  // After a fatal fault, the line may be one on which the pattern gave up.
  if (row > 0 || start == nullptr || std::ranges::any_of(batch.faults, &Fault::fatal)) return false;
  return !Regex::Matcher(*start).search(without_line_end(first_line(batch.raw(row), dialect)));
}

std::string_view first_line(std::string_view text, const Dialect& dialect) {
  const size_t last = text.find(dialect.last_of_line());
  return last == text.npos ? text : text.substr(0, last + 1);
}

}  // namespace riffle::lines
