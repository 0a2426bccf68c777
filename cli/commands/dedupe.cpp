#include "commands.h"
#include "riffle/compare.h"
#include "shared_options.h"
#include "spark_options.h"

namespace riffle::cli {
namespace {

DedupeOptions::Keep parse_keep(const std::string& text) {
  using enum DedupeOptions::Keep;
  return parse_choice<DedupeOptions::Keep>(text, {{"first", first}, {"last", last}});
}

}  // namespace

Command dedupe_command() {
  Command command("dedupe", "Keep one record of each key, in their order",
                  "riffle dedupe contacts.csv\n"
                  "riffle dedupe exports/ --by Mail:nocase --prefer Updated:desc -o latest.csv");
  auto& options = command.state<DedupeOptions>();
  command.list("--by", "COLS", options.by, "Columns that make records the same (all of them)");
  command.list("--prefer", "KEYS", options.prefer,
               "Keep the record that sorts first by these keys");
  command.parsed("--keep", "first|last", options.keep, parse_keep,
                 "Which of equal records to keep (first)");
  command.advise({"-k", "--key", "--on"}, "Did you mean --by?");
  make_writing_command(command, options, dedupe);
  add_spark_options(command, options, spark::dedupe);
  return command;
}

}  // namespace riffle::cli
