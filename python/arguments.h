#pragma once

#include <nanobind/nanobind.h>

#include "command.h"

namespace riffle::python {

namespace nb = nanobind;

// Sets a command's options as its parser would, and takes a stream from each input that has one.
// Throws a TypeError for what a Python function would not take, and otherwise a usage Error.
void set_options(const cli::Command& command, nb::handle inputs, const nb::dict& keywords,
                 bool& quiet);

}  // namespace riffle::python
