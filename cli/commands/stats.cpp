#include "commands.h"
#include "riffle/totals.h"
#include "shared_options.h"

namespace riffle::cli {

Command stats_command() {
  Command command("stats", "Describe each column: its type, range, total and commonest value",
                  "riffle stats orders.csv\n"
                  "riffle stats exports/ --select Area,Amount -o stats.xlsx");
  auto& options = command.state<JobOptions>();
  make_writing_command(command, options, stats);
  command.run = [&options, write = command.run](Console& console) {
    const size_t width = console.screen_width_for(options.output);
    if (width == 0) return write(console);
    console.attach(options, false);
    const StatsView view = view_stats(options, width);
    const ExitStatus status = console.conclude(view.counts);
    console.print(view.table);
    return status;
  };
  return command;
}

}  // namespace riffle::cli
