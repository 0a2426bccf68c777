#include "signatures.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "commands.h"
#include "help.h"
#include "shared_options.h"

namespace riffle::python {
namespace {

using cli::Option;

std::string_view annotation_of(const Option& option) {
  if (option.takes == Option::Takes::nothing) return "bool = False";
  return option.takes == Option::Takes::one_value ? "Value = None" : "Values = None";
}

std::string_view result_of(const cli::Command& command) {
  if (command.name == "read") return "Table";
  if (command.name == "sniff") return "dict[str, Any]";
  return command.name == "view" ? "str" : "Report";
}

}  // namespace

cli::Command read_command() {
  cli::Command command("read", "Give a table to Polars, pyarrow, pandas or DuckDB", "");
  auto& options = command.state<JobOptions>();
  cli::add_shape_options(command, options.shape);
  cli::add_input_options(command, options.input);
  cli::add_run_options(command, options);
  command.run = [&options](cli::Console& console) {
    console.attach(options);
    return cli::kDone;
  };
  return command;
}

std::vector<cli::Command> all_functions() {
  std::vector<cli::Command> commands = cli::all_commands();
  commands.push_back(read_command());
  return commands;
}

// Spark's executors run the program with its own arguments, and a function has no exit status.
std::string keyword_of(const Option& option) {
  const std::string name = option.long_name();
  if (option.is_positional() || name.starts_with("--spark") || name == "--exit-code") return "";
  std::string keyword = name.substr(2);
  std::ranges::replace(keyword, '-', '_');
  return keyword == "from" ? "from_" : keyword;
}

std::string signature_of(const cli::Command& command) {
  std::vector<std::string> parameters;
  bool takes_any_number = false;
  for (const Option& option : command.options) {
    if (!option.is_positional()) continue;
    takes_any_number = option.takes == Option::Takes::many_values;
    parameters.push_back(takes_any_number ? "*inputs: Inputs" : option.names + ": Input");
  }
  if (!takes_any_number) parameters.emplace_back("/, *");
  for (const Option& option : command.options) {
    const std::string keyword = keyword_of(option);
    if (!keyword.empty())
      parameters.push_back(fmt::format("{}: {}", keyword, annotation_of(option)));
  }
  return fmt::format("{}({}, quiet: bool = False) -> {}", command.name, fmt::join(parameters, ", "),
                     result_of(command));
}

std::string docstring_of(const cli::Command& command) {
  constexpr size_t kWidth = 76;
  std::string text = command.summary + ".\n";
  std::string_view group;
  for (const Option& option : command.options) {
    const std::string keyword = keyword_of(option);
    if (keyword.empty() || option.group.empty()) continue;
    if (std::exchange(group, option.group) != option.group) text += '\n' + option.group + ":\n";
    const std::string value = option.value_name.empty() ? "True" : option.value_name;
    text += cli::wrapped(fmt::format("  {}={}: {}", keyword, value, option.help), kWidth, 6) + '\n';
  }
  return text;
}

}  // namespace riffle::python
