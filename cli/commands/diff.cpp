#include "commands.h"
#include "console.h"
#include "side_options.h"
#include "spark_options.h"

namespace riffle::cli {

Command diff_command() {
  Command command("diff", "List what was added, removed and changed between two tables",
                  "riffle diff january.csv february.csv -k Id\n"
                  "riffle diff old.xlsx new.csv -k Sku,Area -o changes.xlsx\n"
                  "riffle diff old.csv new.csv -k Id --cells --exit-code");
  auto& options = command.state<DiffOptions>();
  bool& tells_by_status = command.state<bool>();
  command.list("-k,--key", "KEYS", options.keys,
               "Columns that identify a record; without them, whole records are compared");
  command.flag("--cells", options.cells, "Write a record for each changed value");
  command.flag("--exit-code", tells_by_status, "Exit with 4 if there is a difference");
  command.advise({"--on", "--by"}, "Did you mean --key?");
  add_two_table_options(command, options, "OLD", "NEW");
  const auto judge = [&tells_by_status](const Report& report, ExitStatus status) {
    const DiffCounts& found = report.diff.value();
    const bool differs = found.added + found.removed + found.changed > 0;
    return tells_by_status && differs ? kDoneWithDifferences : status;
  };
  command.run = [&options, judge](Console& console) {
    const size_t width = console.screen_width_for(options.output);
    console.attach(options, width == 0);
    const DiffView done =
        width == 0 ? DiffView{diff(options)} : view_diff(options, width, wants_colour());
    const ExitStatus status = console.conclude(done.counts);
    console.print(done.table);
    return judge(done.counts, status);
  };
  add_spark_options(command, options, spark::diff, judge);
  return command;
}

}  // namespace riffle::cli
