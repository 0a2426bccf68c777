#include "help.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <sstream>

#include "riffle/functions.h"
#include "riffle/jobs.h"
#include "riffle/text.h"

namespace riffle::cli {
namespace {

constexpr size_t kWidth = 80;

// The shared options that most jobs need, in the order in which a command's help shows them.
constexpr std::array<std::string_view, 11> kCommonOptions = {
    "inputs",  "--output", "--to",        "--select",   "--where",  "--set",
    "--limit", "--sheet",  "--delimiter", "--encoding", "--rejects"};

// A command adds its own options first. Each set in shared_options.h starts with one of these.
bool starts_shared_options(const Option& option) {
  return option.group == "Output" || option.group == "Columns and rows" ||
         option.group == "Inputs" || option.group == "Bad records and counts";
}

bool is_common(const Option& option) {
  return std::ranges::count(kCommonOptions, option.long_name()) > 0;
}

// A term, and its description in a column that starts at `indent`.
std::string entry(const std::string& term, const std::string& description, size_t indent) {
  const size_t room = indent - 3;
  if (term.size() > room) return fmt::format("  {}\n{}", term, entry("", description, indent));
  return wrapped(fmt::format("  {:<{}} {}", term, room, description), kWidth, indent) + '\n';
}

std::string formats_entry(const std::string& term, FormatUse use, size_t indent) {
  return entry(term, fmt::format("{}", fmt::join(format_names(use), ", ")), indent);
}

// Options under headings.
struct Listing {
  static constexpr size_t kIndent = 27;

  void add(std::string_view heading, const Option& option) {
    if (heading != last_heading) text += fmt::format("\n{}:\n", last_heading = heading);
    text += entry(option.term(), option.help, kIndent);
  }

  std::string text;
  std::string_view last_heading;
};

// What does the job of another program's command.
std::string equivalent_of(const std::string& word) {
  const std::map<std::string, std::string> equivalents = {{"cat", "concat"},
                                                          {"stack", "concat"},
                                                          {"combine", "concat"},
                                                          {"head", "view"},
                                                          {"show", "view"},
                                                          {"count", "check"},
                                                          {"validate", "check"},
                                                          {"describe", "stats"},
                                                          {"summary", "stats"},
                                                          {"groupby", "group"},
                                                          {"frequency", "group --by"},
                                                          {"sum", "group --agg"},
                                                          {"lookup", "join"},
                                                          {"vlookup", "join"},
                                                          {"compare", "diff"},
                                                          {"partition", "split --by"},
                                                          {"dedup", "dedupe"},
                                                          {"uniq", "dedupe"},
                                                          {"cut", "convert --select"},
                                                          {"select", "convert --select"},
                                                          {"filter", "convert --where"},
                                                          {"grep", "convert --where"},
                                                          {"load", "convert --to postgres"},
                                                          {"import", "convert"},
                                                          {"export", "convert"},
                                                          {"total", "group --agg"},
                                                          {"version", "--version"},
                                                          {"-v", "--version"},
                                                          {"-V", "--version"}};
  const auto found = equivalents.find(word);
  return found == equivalents.end() ? "" : found->second;
}

}  // namespace

std::string wrapped(std::string_view text, size_t width, size_t indent) {
  std::string lines;
  for (size_t room = width; text.size() > room; room = width - indent) {
    const size_t space = std::min(text.find(' ', room), text.rfind(' ', room));
    if (space == text.npos) break;
    lines += fmt::format("{}\n{:{}}", text.substr(0, space), "", indent);
    text.remove_prefix(space + 1);
  }
  return lines.append(text);
}

std::string help_text(const Command& command, const std::string& program, bool is_full) {
  std::string usage = program;
  const auto shared = std::ranges::find_if(command.options, starts_shared_options);
  Listing first;
  Listing rest;
  for (auto option = command.options.begin(); option != command.options.end(); ++option) {
    if (option->group.empty()) continue;
    if (option->is_positional()) usage += ' ' + option->term();
    if (option < shared) {
      first.add(option->group, *option);
    } else if (!is_common(*option)) {
      rest.add(option->group, *option);
    }
  }
  for (const std::string_view name : kCommonOptions) {
    const auto option = std::ranges::find(shared, command.options.end(), name, &Option::long_name);
    if (option != command.options.end()) first.add("Common options", *option);
  }
  if (std::ranges::count(command.options, "--set", &Option::long_name) > 0) {
    rest.text += "\nFunctions:\n";
    for (const auto& [call, help] : expression_functions()) {
      rest.text += entry(std::string(call), std::string(help), Listing::kIndent);
    }
  }
  std::string examples;
  std::istringstream lines(command.examples);
  for (std::string line; std::getline(lines, line);) examples += "  " + line + '\n';
  return fmt::format(
      "{}.\n\nUsage: {} [OPTIONS]\n\nExamples:\n{}{}{}", command.summary, usage, examples,
      first.text, is_full ? rest.text : fmt::format("\n{} --help lists every option.\n", program));
}

std::string overview(std::span<const CommandGroup> groups) {
  constexpr size_t kIndent = 12;
  std::string listing;
  for (const CommandGroup& group : groups) {
    listing += fmt::format("\n{}:\n", group.heading);
    for (const auto make : group.commands) {
      const Command command = make();
      listing += entry(command.name, command.summary, kIndent);
    }
  }
  return fmt::format(
      R"(riffle sorts, merges, splits, converts, joins and totals flat files of any size.

Usage: riffle COMMAND IN... [OPTIONS]
{}
Every command takes every format. A file's extension or first bytes tell which.
{}{}A file may end in .gz, .zst, .bz2 or .xz, and a .zip is read like a folder.

Examples:
  riffle concat exports/ -o orders.xlsx
  riffle sort orders.xlsx -k Area,OrderDate:desc -o sorted.csv
  riffle convert orders.xlsx --to postgres | psql shop

riffle COMMAND -h gives examples and the common options, and --help all options.
)",
      listing, formats_entry("Reads", FormatUse::reading, kIndent),
      formats_entry("Writes", FormatUse::writing, kIndent));
}

std::string advice_on_command(std::span<const Command> commands, const std::string& word) {
  if (word.find_first_of("./") != word.npos) {
    return fmt::format("Put one first, as in riffle view {}", word);
  }
  std::vector<std::string> names;
  for (const Command& command : commands) names.push_back(command.name);
  std::string best = equivalent_of(word);
  if (best.empty()) best = nearest(word, names);
  return best.empty() ? "See riffle --help." : "Did you mean " + best + "?";
}

std::string advice_on_option(const Command& command, const std::string& argument) {
  // A short option may have its value, or other options, joined to it.
  const std::string name = argument.substr(0, argument.starts_with("--") ? argument.find('=') : 2);
  if (command.advice.contains(name)) return command.advice.at(name);
  if (name == "--copybook") return "Did you mean --layout?";
  if (name == "--partition-by") {
    return "A lake is written by riffle split --by day -o 'lake/day={day}/part.parquet'.";
  }
  std::vector<std::string> names;
  for (const Option& option : command.options) {
    if (!option.is_positional() && !option.group.empty()) names.push_back(option.long_name());
  }
  const std::string best = nearest(argument.substr(0, argument.find('=')), names);
  return best.empty() ? "See --help." : "Did you mean " + best + "?";
}

}  // namespace riffle::cli
