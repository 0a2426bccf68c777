// Writes the type stubs of riffle._core to the file that it is given.

#include <fmt/os.h>

#include "signatures.h"

namespace {

constexpr std::string_view kStart = R"(import os
from collections.abc import Sequence
from typing import Any, Literal, Protocol, TypeAlias

from riffle._report import Report

class _ArrowStream(Protocol):
    def __arrow_c_stream__(self) -> object: ...

Input: TypeAlias = str | os.PathLike[str] | _ArrowStream
Inputs: TypeAlias = Input | Sequence[Input]
Value: TypeAlias = str | int | os.PathLike[str] | None
Values: TypeAlias = Value | Sequence[Value]

version: str

class Error(Exception):
    kind: Literal["failed", "usage", "cancelled"]
    file: str | None
    line: int | None
    column: str | None

class Table:
    def __arrow_c_schema__(self) -> object: ...
    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...
    @property
    def report(self) -> Report | None: ...
)";

}  // namespace

int main(int /*argc*/, char** argv) {  // NOLINT(bugprone-exception-escape): that fails the build
  fmt::ostream out = fmt::output_file(argv[1]);
  out.print("{}", kStart);
  for (const riffle::cli::Command& command : riffle::python::all_functions()) {
    out.print("\ndef {}:\n    r'''{}'''\n", riffle::python::signature_of(command),
              riffle::python::docstring_of(command));
  }
}
