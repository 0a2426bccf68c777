#include "commands.h"
#include "riffle/preview.h"
#include "shared_options.h"

namespace riffle::cli {

Command view_command() {
  Command command("view", "Show the first rows as a table",
                  "riffle view orders.csv\n"
                  "riffle view book.xlsx -n 50 --select Area,Amount");
  auto& options = command.state<ViewOptions>();
  command.parsed("-n,--rows", "ROWS", options.rows, parse_count, "How many rows to show (20)");
  add_shape_options(command, options.shape);
  add_input_options(command, options.input);
  add_resource_options(command, options.resources);
  command.run = [&options](Console& console) {
    console.attach(options);
    console.print(to_table(view(options), console.screen_width()));
    return kDone;
  };
  return command;
}

}  // namespace riffle::cli
