#include "commands.h"
#include "shared_options.h"

namespace riffle::cli {

Command check_command() {
  Command command("check", "List bad and misplaced records, and count all",
                  "riffle check orders.csv\n"
                  "riffle check sorted.csv -k Area,OrderDate:desc");
  auto& options = command.state<CheckOptions>();
  add_key_option(command, options.keys);
  add_shape_options(command, options.shape);
  add_input_options(command, options.input);
  add_run_options(command, options);
  command.run = [&options](Console& console) {
    console.attach(options, false);
    const Report report = check(options);
    console.conclude(report);
    console.print(std::to_string(report.written + report.rejected) + '\n');
    return report.rejected > 0 ? kFailed : kDone;
  };
  return command;
}

}  // namespace riffle::cli
