#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "riffle/format/context.h"

namespace riffle {

// The path of the first program with this name on the PATH.
std::optional<std::string> find_program(std::string_view name);

// What a program left behind. Of a stream that is longer than 1 MiB, at least the last MiB is kept.
struct Exit {
  int status = 0;  // as a shell gives it: 128 + N after signal N
  std::string output;
  std::string errors;
};

// Runs the program whose path is arguments[0], with no shell between, and waits for it. It gets
// this process's folder and environment, an empty stdin and no terminal. If the job is stopped or
// abandoned, the program and its descendants are ended before anything else is cleaned up.
Exit run_program(std::span<const std::string> arguments, Context& context);

}  // namespace riffle
