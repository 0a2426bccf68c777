#include "commands.h"
#include "riffle/preview.h"
#include "shared_options.h"

namespace riffle::cli {

Command sniff_command() {
  Command command("sniff", "Say how a file would be read, as JSON", "riffle sniff export.csv");
  auto& options = command.state<JobOptions>();
  add_input_options(command, options.input);
  add_resource_options(command, options.resources);
  command.run = [&options](Console& console) {
    console.attach(options);
    console.print(to_json(sniff(options)));
    return kDone;
  };
  return command;
}

}  // namespace riffle::cli
