// Writes the man pages, the completions and the reference page under the `share` folder that it is
// given.

#include <filesystem>
#include <fstream>
#include <iostream>

#include "commands.h"
#include "manual.h"
#include "shared_options.h"

namespace riffle::manual {
namespace {

std::vector<Program> all_programs() {
  static bool unused = false;
  std::vector<Program> programs = {{"riffle", RIFFLE_SUMMARY, cli::all_commands()}};
  for (Command& command : programs.front().commands) cli::add_quiet_option(command, unused);
  for (const Command& command : cli::csv2hive_commands()) {
    programs.push_back({command.name, command.summary, {command}});
  }
  for (Program& program : programs) {
    for (Command& command : program.commands) {
      std::erase_if(command.options, [](const Option& option) { return option.group.empty(); });
      command.group("Help");
      command.flag("-h,--help", unused,
                   "Show the examples and options: -h the common ones, --help all");
    }
  }
  return programs;
}

void write(const std::filesystem::path& path, const std::string& text) {
  std::filesystem::create_directories(path.parent_path());
  if (!(std::ofstream(path) << text << std::flush)) {
    throw std::runtime_error("cannot write " + path.string());
  }
}

void write_all(const std::filesystem::path& share) {
  const std::vector<Program> programs = all_programs();
  write(share / "doc/riffle/docs/commands.md", reference_page(programs));
  for (const Program& program : programs) {
    for (const auto& [name, page] : man_pages(program)) write(share / "man/man1" / name, page);
    write(share / "bash-completion/completions" / program.name, bash_completion(program));
    write(share / "zsh/site-functions" / ('_' + program.name), zsh_completion(program));
    write(share / "fish/vendor_completions.d" / (program.name + ".fish"), fish_completion(program));
  }
}

}  // namespace
}  // namespace riffle::manual

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("Usage: riffle_manual SHARE");
  riffle::manual::write_all(argv[1]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
