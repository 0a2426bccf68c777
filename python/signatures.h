#pragma once

#include <string>
#include <vector>

#include "command.h"

// How the commands look from Python. All of it comes from their options' definitions.

namespace riffle::python {

// read() as a command, whose run() only attaches its options.
cli::Command read_command();

// That, and the program's commands.
std::vector<cli::Command> all_functions();

// "--out-sheet" is out_sheet, and "--from" is from_. Empty for an option that Python does not
// offer.
std::string keyword_of(const cli::Option& option);

// Such as "sort(*inputs: Input, key: Values = None, ...) -> Report".
std::string signature_of(const cli::Command& command);

std::string docstring_of(const cli::Command& command);

}  // namespace riffle::python
