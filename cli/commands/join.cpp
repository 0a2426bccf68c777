#include "commands.h"
#include "console.h"
#include "side_options.h"
#include "spark_options.h"

namespace riffle::cli {
namespace {

JoinOptions::How parse_how(const std::string& text) {
  using enum JoinOptions::How;
  return parse_choice<JoinOptions::How>(text, {{"inner", inner},
                                               {"left", left},
                                               {"right", right},
                                               {"full", full},
                                               {"semi", semi},
                                               {"anti", anti}});
}

}  // namespace

Command join_command() {
  Command command("join", "Look up each record's matches in another table",
                  "riffle join orders.csv prices.xlsx --on Sku=Code --how left\n"
                  "riffle join a.xlsx a.xlsx --left-sheet Orders --right-sheet Prices --on Sku\n"
                  "riffle join all.csv paid.csv --on Mail:nocase:trim --how anti -o unpaid.csv");
  auto& options = command.state<JoinOptions>();
  command.list("--on", "KEYS", options.on,
               "Columns to match, each NAME or LEFT=RIGHT, with any of :nocase :trim :text :number "
               ":date :date(FORMAT)");
  command.parsed(
      "--how", "KIND", options.how, parse_how,
      "inner (the default); left, right or full to keep unmatched records too; semi or anti "
      "for just the left records that do or do not match");
  command.advise({"-k", "--key", "--by"}, "Did you mean --on?");
  command.advise({"--left", "--right", "--full", "--outer"}, "Did you mean --how?");
  add_two_table_options(command, options, "LEFT", "RIGHT");
  command.run = [&options](Console& console) {
    console.attach(options);
    return console.conclude(join(options));
  };
  add_spark_options(command, options, spark::join);
  return command;
}

}  // namespace riffle::cli
