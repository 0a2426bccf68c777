// riffle._core: each command of the program as a function.

#include <nanobind/nanobind.h>

#include <algorithm>

#include "arguments.h"
#include "commands.h"
#include "riffle/jobs.h"
#include "session.h"
#include "signatures.h"
#include "table.h"

namespace riffle::python {
namespace {

nb::object call(const std::string& name, const nb::args& inputs, const nb::kwargs& keywords) {
  if (name == "read") return nb::cast(Table(inputs, keywords));
  const std::vector<cli::Command> commands = cli::all_commands();
  const cli::Command& command = *std::ranges::find(commands, name, &cli::Command::name);
  Session session;
  set_options(command, inputs, keywords, session.quiet);
  session.run([&] { command.run(session); });
  if (session.report) return to_report(*session.report);
  const nb::object text = to_str(session.printed);
  return name == "sniff" ? nb::module_::import_("json").attr("loads")(text) : text;
}

const char* name_of(Error::Kind kind) {
  if (kind == Error::Kind::usage) return "usage";
  return kind == Error::Kind::cancelled ? "cancelled" : "failed";
}

void raise_error(const std::exception_ptr& thrown, void* error_class) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::handle type(static_cast<PyObject*>(error_class));
    const nb::object raised = type(to_str(error.what()));
    raised.attr("kind") = name_of(error.kind());
    const Error::Place place = error.place();
    if (!place.file.empty()) raised.attr("file") = to_str(place.file);
    if (place.line != 0) raised.attr("line") = place.line;
    if (!place.column.empty()) raised.attr("column") = to_str(place.column);
    PyErr_SetObject(type.ptr(), raised.ptr());
  }
}

void define_error(nb::module_& module) {
  nb::dict defaults;
  defaults["kind"] = name_of(Error::Kind::failed);
  for (const char* part : {"file", "line", "column"}) defaults[part] = nb::none();
  PyObject* const type = PyErr_NewExceptionWithDoc(
      "riffle.Error", "A job has failed. Its file, line and column are None if they are not known.",
      nullptr, defaults.ptr());
  module.attr("Error") = nb::handle(type);
  nb::register_exception_translator(raise_error, type);
}

void define_table(nb::module_& module) {
  nb::class_<Table>(module, "Table", "A table that Arrow's consumers pull. read() makes one.")
      .def("__arrow_c_schema__", &Table::schema)
      .def(
          "__arrow_c_stream__", [](Table& table, nb::handle /*wish*/) { return table.stream(); },
          nb::arg("requested_schema") = nb::none())
      .def_prop_ro("report", &Table::report, "The counts of the last reading, once it has ended.");
}

}  // namespace
}  // namespace riffle::python

NB_MODULE(_core, module) {
  using namespace riffle::python;
  nb::set_leak_warnings(false);  // a table may well last until the interpreter ends
  module.attr("version") = to_str(riffle::version());
  define_error(module);
  define_table(module);
  for (const riffle::cli::Command& command : all_functions()) {
    module.def(
        command.name.c_str(),
        [name = command.name](const nb::args& inputs, const nb::kwargs& keywords) {
          return call(name, inputs, keywords);
        },
        nb::sig(("def " + signature_of(command)).c_str()), docstring_of(command).c_str());
  }
}
