#include "side_options.h"

#include <set>

#include "shared_options.h"

namespace riffle::cli {
namespace {

// The options of one side, and which of them were given for it alone.
struct Side {
  Side(InputOptions& input, ShapeOptions& shape) {
    add_input_options(reading, input);
    add_shape_options(shaping, shape);
  }

  // They are hidden, as the help would list every option three times.
  void add_prefixed(Command& command, const std::string& prefix) {
    for (const Command* own : {&reading, &shaping}) {
      for (Option option : own->options) {
        const std::string name = option.long_name();
        if (option.is_positional() || name == "--limit") continue;
        option.names = prefix + name.substr(2);
        option.group.clear();
        option.set = [this, name, set = option.set](const std::string& text) {
          given.insert(name);
          set(text);
        };
        command.options.push_back(std::move(option));
      }
    }
  }

  Command reading{"", "", ""};
  Command shaping{"", "", ""};
  std::set<std::string> given;
};

}  // namespace

void add_two_table_options(Command& command, TwoTableOptions& options, const std::string& left_name,
                           const std::string& right_name) {
  const auto path_of = [](InputOptions& side) {
    return [&side](const std::string& path) { side.paths = {path}; };
  };
  command.group("The two tables");
  command.value("left", left_name, path_of(options.input),
                "A file, a folder, a quoted glob, or - for stdin");
  command.value("right", right_name, path_of(options.right),
                "The same. Options for reading hold for both; to give one to a side, or to shape a "
                "side, put --left- or --right- before it: --right-sheet Prices");

  command.option("left").input = &options.input;
  command.option("right").input = &options.right;

  // Options are set in the order in which they are added, so a side's own come first.
  Side& left = command.state<Side>(options.input, options.left_shape);
  Side& right = command.state<Side>(options.right, options.right_shape);
  left.add_prefixed(command, "--left-");
  right.add_prefixed(command, "--right-");

  add_output_options(command, options.output);
  add_shape_options(command, options.shape);
  for (Option option : left.reading.options) {
    const std::string name = option.long_name();
    if (option.is_positional() || name == "--files-from") continue;
    option.set = [&left, &right, name](const std::string& text) {
      for (Side* side : {&left, &right}) {
        if (!side->given.contains(name)) side->reading.option(name).set(text);
      }
    };
    command.options.push_back(std::move(option));
  }
  add_run_options(command, options);
}

}  // namespace riffle::cli
