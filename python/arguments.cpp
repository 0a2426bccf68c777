#include "arguments.h"

#include <fmt/format.h>

#include <algorithm>

#include "help.h"
#include "riffle/arrow.h"
#include "signatures.h"

namespace riffle::python {
namespace {

using cli::Option;

template <class... Args>
[[noreturn]] void fail_type(fmt::format_string<Args...> format, Args&&... args) {
  throw nb::type_error(fmt::format(format, std::forward<Args>(args)...).c_str());
}

std::string class_name(nb::handle value) { return nb::str(value.type().attr("__name__")).c_str(); }

// A list's items, or else the value alone.
void add_items(nb::handle value, std::vector<nb::object>& items) {
  if (!nb::isinstance<nb::list>(value) && !nb::isinstance<nb::tuple>(value)) {
    return items.push_back(nb::borrow(value));
  }
  for (const nb::handle item : value) items.push_back(nb::borrow(item));
}

// As it would be typed, in the bytes that the system would pass.
std::string text_of(nb::handle value, std::string_view purpose) {
  if (PyIndex_Check(value.ptr()) != 0 && !nb::isinstance<nb::bool_>(value)) {
    return nb::str(value).c_str();
  }
  if (!nb::isinstance<nb::str>(value) && !nb::isinstance<nb::bytes>(value) &&
      !nb::hasattr(value, "__fspath__")) {
    fail_type("{} cannot be a {}.", purpose, class_name(value));
  }
  nb::object text = nb::borrow(value);
  if (nb::hasattr(value, "__fspath__")) text = value.attr("__fspath__")();
  if (nb::isinstance<nb::str>(text)) text = text.attr("encode")("utf-8", "surrogateescape");
  const auto bytes = nb::borrow<nb::bytes>(text);
  if (std::string_view(bytes.c_str()).size() != bytes.size()) {
    throw nb::value_error(fmt::format("{} has a NUL character.", purpose).c_str());
  }
  return bytes.c_str();
}

// Returns its name, which is that of its class.
std::string add_stream(nb::handle input, std::string name, InputOptions& options) {
  const std::string stem = name;
  for (int n = 2; std::ranges::count(options.streams, name, &ArrowInput::name) > 0; ++n) {
    name = fmt::format("{}_{}", stem, n);
  }
  const nb::object capsule = input.attr("__arrow_c_stream__")();
  void* const stream = PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream");
  if (stream == nullptr) throw nb::python_error();
  options.streams.push_back(arrow_input(static_cast<ArrowArrayStream*>(stream), name));
  return name;
}

void set_inputs(const cli::Command& command, nb::handle arguments, bool has_list) {
  std::vector<nb::object> inputs;
  for (const nb::handle argument : arguments) add_items(argument, inputs);
  auto input = inputs.begin();
  for (const Option& option : command.options) {
    if (!option.is_positional()) continue;
    if (input == inputs.end() && !has_list) fail_type("{}() lacks an input.", command.name);
    while (input != inputs.end()) {
      const nb::object& next = *input++;
      option.set(nb::hasattr(next, "__arrow_c_stream__")
                     ? add_stream(next, class_name(next), *option.input)
                     : text_of(next, "an input"));
      if (option.takes == Option::Takes::one_value) break;
    }
  }
  if (input != inputs.end()) fail_type("{}() has too many inputs.", command.name);
}

void set_option(const Option& option, const std::string& keyword, nb::handle value) {
  std::vector<nb::object> values;
  if (option.takes == Option::Takes::nothing) {
    if (!nb::isinstance<nb::bool_>(value)) fail_type("{} must be True or False.", keyword);
    if (value.is(Py_True)) option.set("");
  } else if (option.takes == Option::Takes::one_value) {
    values = {nb::borrow(value)};
  } else {
    add_items(value, values);
  }
  try {
    for (const nb::object& item : values) option.set(text_of(item, keyword));
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", keyword, error.what()), error.kind());
  }
}

}  // namespace

// Options are set in the order of their definitions, on which those of two tables depend.
void set_options(const cli::Command& command, nb::handle inputs, const nb::dict& keywords,
                 bool& quiet) {
  nb::dict unused;
  unused.update(keywords);
  const auto take = [&](const std::string& name) {
    return unused.attr("pop")(name.c_str(), nb::none());
  };
  quiet = nb::bool_(take("quiet")).is(Py_True);
  for (const Option& option : command.options) {
    const std::string keyword = keyword_of(option);
    if (const nb::object value = keyword.empty() ? nb::none() : take(keyword); !value.is_none()) {
      set_option(option, keyword, value);
    }
  }
  if (!unused.empty()) {
    const std::string keyword = text_of((*unused.begin()).first, "a keyword");
    std::string name = "--" + keyword;
    std::ranges::replace(name, '_', '-');
    throw Error(fmt::format("{}() does not take {}. {}", command.name, keyword,
                            cli::advice_on_option(command, name)),
                Error::Kind::usage);
  }
  set_inputs(command, inputs, keywords.contains("files_from"));
}

}  // namespace riffle::python
