#include "engines/spark/refusals.h"

#include "engines/spark/session.h"
#include "io/path.h"
#include "riffle/text.h"
#include "util/fail.h"

namespace riffle::spark {
namespace {

constexpr std::string_view kTaskSizeSetting = "spark.riffle.taskSize=";

// Whether every process that sees the storage finds the same file under this name.
bool is_shareable(const std::string& path) {
  if (is_standard_stream(path) || path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
      path.starts_with("/proc/")) {
    return false;
  }
  const std::optional<FileStatus> status = Env::system().status(path);
  return !status || status->type != FileStatus::Type::other;
}

void require_shareable(const std::string& path) {
  if (is_shareable(path)) return;
  fail_usage("executors cannot share {}. With --spark, name files on storage that they all see.",
             is_standard_stream(path) ? "standard input" : path);
}

void refuse_url(const std::string& path) {
  if (path.find("://") == path.npos) return;
  fail_usage("{} is a URL. Mount the storage on every machine, and give a path.", path);
}

void require_shareable(const InputOptions& input) {
  if (!input.streams.empty()) fail_usage("Spark cannot read a stream. Write it to a file first.");
  if (input.paths.empty() && input.files_from.empty()) require_shareable("-");
  for (const std::string& path : input.paths) require_shareable(path);
  for (const std::string& path : {input.header_file, input.layout, input.schema}) {
    if (!path.empty()) require_shareable(path);
  }
  if (!input.paths.empty()) refuse_url(input.paths.front());
}

}  // namespace

void refuse_unworkable(const JobOptions& options, const Cluster& cluster,
                       const InputOptions* right) {
  if (is_standard_stream(options.output.path)) {
    fail_usage("--spark cannot write to standard output. Name a file or a folder with -o.");
  }
  if (options.output.append) {
    fail_usage("--append does not work with --spark. Write a new file, and concat the two.");
  }
  if (options.shape.limit) {
    fail_usage("--limit does not work with --spark, and a job that has one needs no cluster.");
  }
  require_shareable(options.input);
  if (right != nullptr) require_shareable(*right);
  require_shareable(options.output.path);
  if (!options.output.layout.empty()) require_shareable(options.output.layout);
  refuse_url(options.output.path);
  given_task_size(cluster);
  submit_command(cluster);
}

void refuse_unworkable(const Table& table) {
  for (const std::unique_ptr<Input>& input : table.inputs.files) {
    require_shareable(input->is_stdin() ? "-" : input->name());
  }
}

void refuse_unworkable(const Format& output) {
  if (!output.traits.sheets) return;
  fail_usage("--spark cannot write workbooks. Write text or Parquet, or leave out --spark.");
}

std::optional<uint64_t> given_task_size(const Cluster& cluster) {
  std::optional<uint64_t> size;
  for (const std::string_view setting : cluster.conf) {
    if (setting.starts_with(kTaskSizeSetting))
      size = parse_size(setting.substr(kTaskSizeSetting.size()));
  }
  if (size == 0) fail_usage("spark.riffle.taskSize must be at least 1.");
  return size;
}

}  // namespace riffle::spark
