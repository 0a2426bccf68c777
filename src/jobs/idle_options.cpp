#include "jobs/idle_options.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace riffle {
namespace {

template <class Value>
bool is_given(const Value& value) {
  if constexpr (requires { value.empty(); }) {
    return !value.empty();
  } else {
    return static_cast<bool>(value);
  }
}

// One that not every format heeds.
struct FormatOption {
  std::string_view name;
  bool is_given;
};

std::vector<FormatOption> input_options(const JobOptions& job) {
  const InputOptions& in = job.input;
  const bool has_header_file = is_given(in.header_file);
  return {
      {"--encoding", (is_given(in.encoding) || is_given(in.encodings)) && !has_header_file},
      {"--delimiter", is_given(in.delimiter) && !has_header_file},
      {"--quote", is_given(in.quote)},
      {"--escape", is_given(in.escape)},
      {"--dialect", is_given(in.dialect)},
      {"--skip", is_given(in.skip)},
      {"--skip-last", is_given(in.skip_last)},
      {"--comment", is_given(in.comment)},
      {"--keep-empty-rows", in.keep_empty_rows},
      {"--header-file", has_header_file},
      {"--header", in.header},
      {"--header-rows", is_given(in.header_rows)},
      {"--keep-footer", in.keep_footer},
      {"--range", is_given(in.range)},
      {"--fill-down", is_given(in.fill_down)},
      {"--table", is_given(in.table)},
      // These five may be meant for the output.
      {"--sheet", is_given(in.sheet) && !job.output.append},
      {"--widths", is_given(in.widths) && !is_given(job.output.layout)},
      {"--rdw", in.rdw && !is_given(job.output.layout)},
      {"--floats", is_given(in.floats) && !is_given(job.output.layout)},
      {"--byte-order", is_given(in.byte_order) && !is_given(job.output.layout)},
      {"--all-sheets", in.all_sheets},
      {"--layout", is_given(in.layout)},
      {"--no-line-ends", in.no_line_ends},
      {"--pad-short-lines", in.pad_short_lines},
      {"--keep-spaces", in.keep_spaces},
      {"--records", is_given(in.records)},
      {"--record-lines", is_given(in.record_lines)},
      {"--record-start", is_given(in.record_start)},
      {"--drop-blank-lines", in.drop_blank_lines},
  };
}

std::vector<FormatOption> output_options(const OutputOptions& out) {
  return {
      {"--out-delimiter", is_given(out.delimiter)},
      {"--quote-all", out.quote_all},
      {"--escape-formulas", out.escape_formulas},
      {"--no-out-header", out.no_header},
      {"--line-end", is_given(out.line_end)},
      {"--bom", out.bom},
      {"--out-decimal-mark", is_given(out.decimal_mark)},
      {"--out-signs", is_given(out.signs)},
      {"--out-sheet", is_given(out.sheet)},
      {"--table-name", is_given(out.table_name)},
      {"--if-exists", is_given(out.if_exists)},
  };
}

void note_idle(const std::vector<FormatOption>& options, const std::set<const Format*>& formats,
               std::string_view side, Context& context) {
  std::set<std::string_view> names;
  for (const Format* format : formats) names.insert(format->traits.name);
  for (const FormatOption& option : options) {
    const auto heeds = [&](const Format* format) { return format->heeds(option.name); };
    if (!option.is_given || std::ranges::any_of(formats, heeds)) continue;
    context.note(
        fmt::format("{} has no effect on {} {}.", option.name, fmt::join(names, " or "), side));
  }
}

}  // namespace

void note_idle_input_options(const Inputs& inputs, const JobOptions& options, Context& context,
                             const Inputs& others) {
  std::set<const Format*> formats;
  for (const Inputs* side : {&inputs, &others}) {
    for (const std::unique_ptr<Source>& source : side->sources) formats.insert(&source->format);
  }
  note_idle(input_options(options), formats, "input", context);

  const auto is_folder = [&](const std::string& path) {
    const std::optional<FileStatus> status = context.env().status(path);
    return status && status->type == FileStatus::Type::directory;
  };
  const InputOptions& in = options.input;
  if (in.recursive && others.files.empty() && in.files_from.empty() &&
      std::ranges::none_of(in.paths, is_folder)) {
    context.note("--recursive has no effect, as no input is a folder.");
  }
}

void note_idle_output_options(const Format& format, const OutputOptions& options,
                              Context& context) {
  note_idle(output_options(options), {&format}, "output", context);
}

}  // namespace riffle
