#include "commands.h"
#include "riffle/totals.h"
#include "shared_options.h"
#include "spark_options.h"

namespace riffle::cli {

Command group_command() {
  Command command("group", "Count and total the records of each key",
                  "riffle group orders.csv --by Area\n"
                  "riffle group orders.csv --by Area --agg 'Total = sum(Amount), N = count()'\n"
                  "riffle group bank/ --set \"Month = strftime(Day, '%Y-%m')\" --by Month");
  auto& options = command.state<GroupOptions>();
  command.list("--by", "KEYS", options.by,
               "Columns to group and order by; without them, all is one group");
  command.list("--agg", "LIST", options.agg,
               "Totals, each NAME = EXPR (count = count()), of " + usages(aggregate_functions()));
  command.advise({"-k", "--key"}, "Did you mean --by?");
  command.advise({"--sum", "--count", "--mean"},
                 "Totals are given as in --agg 'total = sum(Amount)'.");
  make_writing_command(command, options, group);
  add_spark_options(command, options, spark::group);
  return command;
}

}  // namespace riffle::cli
