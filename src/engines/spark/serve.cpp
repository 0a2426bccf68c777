// The process that an executor starts for a task. It rebuilds the coordinator's table.

#include <map>

#include "engines/spark/frames.h"
#include "engines/spark/worker.h"
#include "io/zip/archive.h"
#include "riffle/spark.h"
#include "util/fail.h"

namespace riffle::spark {
namespace {

constexpr uint64_t kTaskMemory = uint64_t{512} << 20;

template <class Message>
Message receive(File& in) {
  Bytes bytes;
  if (!read_frame(in, bytes)) fail_usage("only Spark can give riffle a task. Use --spark MASTER.");
  return unpacked<Message>(bytes.view());
}

// The share's source, as the table of only `files` numbers it.
size_t find_source(const Share& share, const std::map<size_t, InputFile>& files, const Job& job) {
  const Input* input =
      job.table.inputs.files[std::distance(files.begin(), files.find(share.file.number))].get();
  size_t source = 0;
  while (source < job.table.source_count() && &job.table.source(source).input != input) ++source;
  if (source + share.table >= job.table.source_count())
    fail_at({share.file.path}, "{} changed during the job.", share.file.path);
  return source + share.table;
}

}  // namespace

void serve(JobOptions options) {
  Env& env = Env::system();
  const std::unique_ptr<File> in = env.standard_input();
  const std::unique_ptr<File> out = env.standard_output();
  const auto recipe = receive<Recipe>(*in);
  const auto task = receive<Task>(*in);

  std::map<size_t, InputFile> files;
  for (const InputFile& file : recipe.examples) files[file.number] = file;
  if (task.share) files[task.share->file.number] = task.share->file;
  options.input.paths.clear();
  const Observer silent;
  Context looking(options.resources, silent);
  for (const auto& [number, file] : files) {
    std::optional<FileStatus> status = env.status(file.path);
    if (const auto member = status ? nullptr : zip::find_member(file.path, looking)) {
      status = member->status();
    }
    if (!status || status->size != file.size) {
      fail_at(
          {file.path},
          "an executor does not see {} as it is here. Put it on storage that all share, under one "
          "path, and leave it unchanged during the job.",
          file.path);
    }
    options.input.paths.push_back(file.path);
  }
  options.input.files_from.clear();
  options.input.partitions = recipe.folder_columns;
  options.rejects = {};
  options.report_path.clear();
  options.resources.threads = options.resources.threads.value_or(1);
  options.resources.memory = options.resources.memory.value_or(kTaskMemory);
  options.observer = {};

  Job job(options, Job::Writes::nothing, Job::Shapes::all, recipe.inferred);
  // Those that keys name inside other columns.
  for (size_t i = job.table.columns().size(); i < recipe.columns.size(); ++i) {
    job.table.reach(recipe.columns[i].name);
  }
  if (job.table.columns() != recipe.columns) fail("the inputs' columns changed during the job.");
  if (recipe.lake) repeat_fit(job.table, *recipe.lake);
  const size_t source = task.share ? find_source(*task.share, files, job) : 0;
  run_task(recipe, task, job, source, options.observer, *in, *out);
}

}  // namespace riffle::spark
