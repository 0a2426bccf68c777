#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "command.h"

namespace riffle::cli {

struct CommandGroup {
  std::string heading;
  std::vector<Command (*)()> commands;
};

// Breaks a line at spaces so that it fits `width`, and indents what it carries over.
std::string wrapped(std::string_view text, size_t width, size_t indent);

// Both fit 80 columns. A command's help has its own options, then the common ones, and then, if
// it `is_full`, the rest.
std::string help_text(const Command& command, const std::string& program, bool is_full);
std::string overview(std::span<const CommandGroup> groups);

// A sentence for one who has typed a command or an option that does not exist.
std::string advice_on_command(std::span<const Command> commands, const std::string& word);
std::string advice_on_option(const Command& command, const std::string& argument);

}  // namespace riffle::cli
