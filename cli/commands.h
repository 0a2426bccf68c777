#pragma once

#include <vector>

#include "command.h"
#include "help.h"

namespace riffle::cli {

// Each is defined in its own file under commands/.
Command sort_command();
Command merge_command();
Command concat_command();
Command split_command();
Command convert_command();
Command join_command();
Command diff_command();
Command dedupe_command();
Command group_command();
Command stats_command();
Command schema_command();
Command check_command();
Command view_command();
Command sniff_command();
Command hive_command();

// csv2hive, csv2schema and schema2hive, which are run through links of those names.
std::vector<Command> csv2hive_commands();

// As `riffle --help` lists them.
inline std::vector<CommandGroup> command_groups() {
  return {
      {"Look at a table",
       {view_command, stats_command, schema_command, check_command, sniff_command}},
      {"Convert, combine and split", {convert_command, concat_command, split_command}},
      {"Put in order", {sort_command, merge_command}},
      {"Match and total", {join_command, diff_command, dedupe_command, group_command}},
      {"Load", {hive_command}},
  };
}

inline std::vector<Command> all_commands() {
  std::vector<Command> commands;
  for (const CommandGroup& group : command_groups()) {
    for (const auto make : group.commands) commands.push_back(make());
  }
  return commands;
}

}  // namespace riffle::cli
