#include "commands.h"
#include "riffle/infer.h"
#include "riffle/preview.h"
#include "shared_options.h"

namespace riffle::cli {
namespace {

std::string as_table(const SchemaReport& report, size_t width) {
  std::vector<std::vector<std::string>> rows;
  for (size_t i = 0; i < report.columns.size(); ++i) {
    const Column& column = report.columns[i];
    const ColumnSummary& summary = report.summaries[i];
    rows.push_back({column.name, type_name(column), format_name(column),
                    std::to_string(summary.empties), summary.minimum, summary.maximum,
                    std::to_string(column.longest)});
  }
  return to_table({"name", "type", "format", "empties", "minimum", "maximum", "longest"}, rows,
                  width);
}

}  // namespace

Command schema_command() {
  Command command("schema", "Infer the columns' types from every record",
                  "riffle schema orders.csv\n"
                  "riffle schema exports/ --null NA -o orders.schema.csv\n"
                  "riffle schema orders.csv --to postgres");
  auto& options = command.state<JobOptions>();
  command.text("-o,--output", "FILE", options.output.path, "Where to write, in place of stdout");
  command.flag("--overwrite", options.output.overwrite, "Replace files that riffle would protect");
  command.text("--to", "FORMAT", options.output.format,
               "Write a CREATE TABLE statement for postgres, mysql or sqlite");
  add_table_name_option(command, options.output);
  command.parsed("--sample", "N", options.input.sample, parse_count, "Read only N records");
  add_shape_options(command, options.shape);
  add_input_options(command, options.input);
  add_run_options(command, options);
  command.run = [&options](Console& console) {
    // Nothing is printed until the end, so a progress bar is in nobody's way.
    console.attach(options, false);
    const bool is_plain = options.output.path.empty() && options.output.format.empty();
    const size_t width = is_plain ? console.screen_width() : 0;
    if (width == 0) return console.conclude(schema(options).counts);
    const SchemaReport report = summarize(options);
    const ExitStatus status = console.conclude(report.counts);
    console.print(as_table(report, width));
    return status;
  };
  return command;
}

}  // namespace riffle::cli
