#include <fmt/format.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>

#include "commands.h"
#include "console.h"
#include "help.h"
#include "parser.h"
#include "riffle/jobs.h"
#include "shared_options.h"
#include "signals.h"

namespace riffle::cli {
namespace {

ExitStatus run(std::vector<std::string> arguments, Console& console) {
  std::vector<Command> commands = all_commands();
  if (!arguments.empty() && arguments.front() == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }
  // Options may stand before the command too.
  auto command = commands.end();
  const auto word = std::ranges::find_if(arguments, [&](const std::string& argument) {
    command = std::ranges::find(commands, argument, &Command::name);
    return command != commands.end() || !arguments.front().starts_with('-');
  });
  if (command == commands.end()) {
    const std::string first = arguments.empty() ? "--help" : arguments.front();
    if (first != "--help" && first != "-h" && first != "--version") {
      throw Error(fmt::format("{} is not a command. {}", first, advice_on_command(commands, first)),
                  Error::Kind::usage);
    }
    print(first == "--version" ? "riffle " + version() + '\n' : overview(command_groups()));
    return arguments.empty() ? kWrongUsage : kDone;
  }
  arguments.erase(word);
  *command->arguments = arguments;
  add_quiet_option(*command, console.quiet);
  if (!parse_arguments(*command, "riffle " + command->name, std::move(arguments))) return kDone;
  return command->run(console);
}

// A link to this program may bear the name of one of Csv2Hive's scripts.
ExitStatus run_as(std::string_view program, std::vector<std::string> arguments, Console& console) {
  program.remove_prefix(program.rfind('/') + 1);
  if (program.ends_with(".sh")) program.remove_suffix(3);
  for (const Command& command : csv2hive_commands()) {
    if (command.name != program) continue;
    if (std::ranges::count(arguments, "--version") > 0) {
      print(fmt::format("{} (riffle) {}\n", program, version()));
      return kDone;
    }
    return parse_arguments(command, command.name, std::move(arguments)) ? command.run(console)
                                                                        : kDone;
  }
  return run(std::move(arguments), console);
}

// Under ulimit -v, what a thread only reserves counts too: a malloc arena of 64 MiB, and its stack.
void fit_address_space() {
  constexpr size_t kStackSize = size_t{1} << 20;
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
  mallopt(M_ARENA_MAX, 1);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackSize);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

}  // namespace
}  // namespace riffle::cli

int main(int argc, char** argv) {
  using riffle::Error;
  namespace cli = riffle::cli;
  cli::fit_address_space();
  cli::Console console;
  try {
    cli::handle_signals();
    return cli::run_as(argv[0], {argv + 1, argv + argc}, console);
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::cancelled) cli::die_of(SIGPIPE);
    return console.fail(error);
  } catch (const std::bad_alloc&) {
    return console.fail(Error("out of memory. Lower --memory or --threads."));
  } catch (const std::exception& error) {
    return console.fail(Error(error.what()));
  }
}
