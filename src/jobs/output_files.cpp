#include "jobs/output_files.h"

#include <algorithm>
#include <utility>

#include "formats/file_names.h"
#include "formats/registry.h"
#include "io/input.h"
#include "io/path.h"
#include "util/fail.h"

namespace riffle {
namespace {

bool is_folder(const std::string& path, Env& env) {
  const std::optional<FileStatus> status = env.status(path);
  return status && status->type == FileStatus::Type::directory;
}

// The folder that holds all pieces, however the template is spelled; or the one file that it names.
std::string scope_of_pieces(const std::string& path, Env& env) {
  if (const size_t placeholder = path.find('{'); placeholder != path.npos) {
    return std::string(folder_of(std::string_view(path).substr(0, placeholder)));
  }
  const bool is_file = format_with_extension(name_parts(path).extension) != nullptr;
  return is_file && !is_folder(path, env) ? path : join_path(path, "");
}

}  // namespace

std::vector<std::string> named_outputs(const JobOptions& options, Job::Writes writes, Env& env) {
  const std::string& main = options.output.path;
  for (const std::string& path : {main, options.rejects.path, options.report_path}) {
    if (!is_url(path)) continue;
    fail_usage(
        "{} is a URL, and riffle writes only files. Write a file or a pipe, and upload that. For a "
        "database, pipe a script to its client, as in --to postgres | psql.",
        path);
  }
  if (writes != Job::Writes::nothing && !is_folder(main, env))
    refuse_misleading_name(options.output);

  std::vector<std::string> outputs;
  if (writes == Job::Writes::one_output) outputs.push_back(main);
  for (const std::string& path : {options.rejects.path, options.report_path}) {
    if (path.empty()) continue;
    const auto is_it = [&](const std::string& other) { return is_same_output(path, other); };
    if (!path.starts_with("/dev/") && std::ranges::any_of(outputs, is_it)) {
      fail_usage("{} is named for two outputs. Give each its own file.", path);
    }
    outputs.push_back(path);
  }
  return outputs;
}

void lock_output(const JobOptions& options, Job::Writes writes, const Inputs& inputs,
                 Transaction& transaction, Context& context) {
  const std::string& path = options.output.path;
  if (writes == Job::Writes::nothing || is_standard_stream(path)) return;
  bool is_waiting = false;
  transaction.lock(writes == Job::Writes::pieces ? scope_of_pieces(path, context.env()) : path,
                   [&] {
                     if (!std::exchange(is_waiting, true)) {
                       // Other formats have taken all of their input already.
                       for (const std::unique_ptr<Source>& source : inputs.sources) {
                         if (source->format.traits.streamed) drain(source->input);
                       }
                       context.begin_phase("waiting for another job on the same output", 0);
                     }
                     context.advance(0);
                   });
}

}  // namespace riffle
