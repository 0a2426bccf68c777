#include "jobs/input_guard.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "io/path.h"
#include "util/fail.h"

namespace riffle {
namespace {

// Pipes and devices are never at risk.
std::optional<FileStatus> regular_file(const std::string& path, Env& env) {
  const std::optional<FileStatus> status =
      is_standard_stream(path) ? env.standard_output()->status() : env.status(path);
  return status && status->type == FileStatus::Type::regular ? status : std::nullopt;
}

bool is_file(const std::string& path, const FileStatus& file, Env& env) {
  const std::optional<FileStatus> status =
      path == "-" ? env.standard_input()->status() : env.status(path);
  return status && status->is_same_file(file);
}

}  // namespace

std::optional<std::string> guard_inputs(std::vector<InputPath>& inputs, const std::string& output,
                                        const JobOptions& options, Env& env) {
  const std::optional<FileStatus> file = regular_file(output, env);
  if (!file) return std::nullopt;
  for (const std::string& side_file :
       {options.input.files_from, options.input.header_file, options.input.layout,
        options.input.schema, options.output.layout}) {
    if (!side_file.empty() && is_file(side_file, *file, env)) {
      fail_at({side_file}, "{} tells this job how to read, so it cannot be an output too.",
              side_file);
    }
  }
  const bool may_replace =
      inputs.size() == 1 && output == options.output.path && !options.output.append;
  std::optional<std::string> replaced;
  std::erase_if(inputs, [&](const InputPath& input) {
    // The name tells even if another job has just replaced the file.
    const bool has_its_name = !is_standard_stream(output) && input.file() == output;
    if (!has_its_name && !is_file(input.file(), *file, env)) return false;
    if (!input.is_match) replaced = input.path;
    if (is_standard_stream(output) || output == "/dev/stdout") {
      fail_at({input.path},
              "the output is redirected to {}, which is an input. Use -o, which is safe.",
              input.path);
    }
    if (options.output.overwrite && (input.is_match || output == options.output.path)) {
      return input.is_match;
    }
    if (may_replace && !input.is_match) return false;
    fail_at(
        {output},
        "{} is both an input and an output, perhaps from an earlier run. Write elsewhere, or add "
        "--overwrite, with which a folder or a quoted glob leaves it out.",
        output);
  });
  if (inputs.empty())
    fail_at({output}, "the only file that matches the inputs is the output, {}.", output);
  return replaced;
}

bool is_same_output(const std::string& a, const std::string& b) {
  const auto normal = [](const std::string& name) {
    return std::filesystem::absolute(is_standard_stream(name) ? "-" : name).lexically_normal();
  };
  return normal(a) == normal(b);
}

void refuse_loss(const Inputs& inputs, const Input& input) {
  for (const std::unique_ptr<Source>& source : inputs.sources) {
    if (&source->input == &input) source->find_losses();
  }
  const std::vector<std::string> losses = input.losses();
  if (losses.empty()) return;
  fail_at({input.name()}, "replacing {} would lose {}. Write to another file, or add --overwrite.",
          input.name(), fmt::join(losses, " and "));
}

const Input* find_input(const Inputs& inputs, const std::optional<FileStatus>& file) {
  if (!file || file->type != FileStatus::Type::regular) return nullptr;
  const auto found = std::ranges::find_if(
      inputs.files, [&](const auto& input) { return input->status().is_same_file(*file); });
  return found == inputs.files.end() ? nullptr : found->get();
}

}  // namespace riffle
