#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "riffle/format/context.h"

namespace riffle {

struct InputPath {
  // The file that holds it: its zip, or itself.
  [[nodiscard]] std::string file() const { return path.substr(0, zip_size); }

  std::string path;
  bool is_match = false;   // found by a folder or a glob, not named outright
  size_t folder_size = 0;  // how much of `path` names the folder that found it; 0 if none did
  size_t zip_size = std::string::npos;  // how much of it names the zip of which it is a member
};

struct Expansion {
  std::vector<InputPath> inputs;
  // What else the folders hold, but for what is hidden or starts with _. Subfolders end with /.
  std::vector<std::string> passed_over;
};

// The files that the options' paths, folders, zips, globs and list stand for, in order. In a zip,
// and in a folder and its KEY=value subfolders, `is_data_file` picks them by name.
Expansion expand_inputs(const InputOptions& options,
                        const std::function<bool(std::string_view)>& is_data_file,
                        Context& context);

// The files that match a pattern with *, ?, [...] and **, in natural order. Hidden files and
// Excel's lock files match only where the pattern spells out their start.
std::vector<std::string> glob(std::string_view pattern, Env& env);

// Null unless the path of an input is the name of one of the streams.
const ArrowInput* stream_named(const std::string& path, const InputOptions& options);

}  // namespace riffle
