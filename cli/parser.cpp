// The only file that sees CLI11, which is slow to compile.

#include "parser.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "console.h"
#include "help.h"
#include "riffle/error.h"

namespace riffle::cli {
namespace {

void set_option(const Option& option, const std::string& text) {
  try {
    option.set(text);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", option.long_name(), error.what()), error.kind());
  }
}

void add_option(CLI::App& app, const Option& option) {
  if (option.takes == Option::Takes::nothing) {
    app.add_flag_callback(option.names, [&option] { set_option(option, ""); });
    return;
  }
  const auto set_all = [&option](const CLI::results_t& values) {
    if (values.size() > 1 && option.takes == Option::Takes::one_value) {
      throw Error(option.long_name() + " can be given only once.", Error::Kind::usage);
    }
    for (const std::string& value : values) set_option(option, value);
    return true;
  };
  app.add_option(option.names, set_all)->take_all();
}

[[noreturn]] void fail_unknown(const Command& command, const std::string& argument) {
  throw Error(fmt::format("{} does not take {}. {}", command.name, argument,
                          advice_on_option(command, argument)),
              Error::Kind::usage);
}

}  // namespace

bool parse_arguments(const Command& command, const std::string& program,
                     std::vector<std::string> arguments) {
  const auto dashes = std::ranges::find(arguments, "--");
  std::vector<std::string> after_dashes(dashes + (dashes == arguments.end() ? 0 : 1),
                                        arguments.end());
  arguments.erase(dashes, arguments.end());

  const bool wants_full_help = std::ranges::count(arguments, "--help") > 0;

  // Positional arguments are dealt out here, as CLI11 would take a glob such as [ab] for a list.
  CLI::App app;
  app.allow_extras();
  for (const Option& option : command.options) {
    if (!option.is_positional()) add_option(app, option);
  }
  try {
    std::ranges::reverse(arguments);
    app.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    print(help_text(command, program, wants_full_help));
    return false;
  } catch (const CLI::ParseError& error) {
    // CLI11 says "--output: 1 required missing".
    if (const std::string_view what = error.what(); what.ends_with(" missing")) {
      throw Error(fmt::format("{} needs a value.", what.substr(0, what.find(':'))),
                  Error::Kind::usage);
    }
    throw Error(fmt::format("{}. See {} --help.", error.what(), program), Error::Kind::usage);
  }

  std::vector<std::string> words = app.remaining();
  for (const std::string& word : words) {
    if (word.size() > 1 && word.starts_with('-')) fail_unknown(command, word);
  }
  words.insert(words.end(), after_dashes.begin(), after_dashes.end());
  auto word = words.begin();
  for (const Option& option : command.options) {
    while (option.is_positional() && word != words.end()) {
      set_option(option, *word++);
      if (option.takes == Option::Takes::one_value) break;
    }
  }
  if (word != words.end()) fail_unknown(command, *word);
  return true;
}

}  // namespace riffle::cli
