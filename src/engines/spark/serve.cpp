// The process that an executor starts for a task. It rebuilds the coordinator's job.

#include <algorithm>
#include <functional>
#include <map>

#include "engines/spark/frames.h"
#include "engines/spark/worker.h"
#include "io/zip/archive.h"
#include "riffle/spark.h"
#include "util/fail.h"

namespace riffle::spark {
namespace {

template <class Message>
Message receive(File& in) {
  Bytes bytes;
  if (!read_frame(in, bytes)) fail_usage("only Spark can give riffle a task. Use --spark MASTER.");
  return unpacked<Message>(bytes.view());
}

void require_unchanged(const InputFile& file, Context& context) {
  std::optional<FileStatus> status = Env::system().status(file.path);
  if (const auto member = status ? nullptr : zip::find_member(file.path, context)) {
    status = member->status();
  }
  if (status && status->size == file.size) return;
  fail(
      "an executor does not see {} as it is here. Put it on storage that all share, under one "
      "path, and leave it unchanged during the job.",
      file.path);
}

// The one task that standard input holds.
class Assignment {
 public:
  explicit Assignment(File& in) : recipe_(receive<Recipe>(in)), task_(receive<Task>(in)) {}

  // Changes the options to those of the task, and lets `work` make the job and call run(). An error
  // is part of the answer, so that the coordinator can tell which task's comes first.
  void answer(JobOptions& options, InputOptions* right, const std::function<void()>& work) {
    try {
      localise(options, right);
      work();
    } catch (const Error& error) {
      outcome_.failure = {error.what(), error.kind(), error.place()};
    }
    write_frame(*Env::system().standard_output(), 0, packed(outcome_));
  }

  void expect(std::initializer_list<Recipe::Action> actions) const {
    if (std::ranges::count(actions, recipe_.action) > 0) return;
    fail_usage("spark::serve() was given the options of another kind of job than its task's.");
  }

  [[nodiscard]] JobSetup setup() const {
    JobSetup setup{.writes = Job::Writes::nothing};
    for (size_t i = 0; i < recipe_.tables.size(); ++i)
      setup.inferred.at(i) = recipe_.tables[i].inferred;
    return setup;
  }

  // For a job that names no columns until it has its table.
  void complete(Table& table) const {
    const Schema& columns = recipe_.tables.front().columns;
    // Those that keys name inside other columns.
    for (size_t i = table.columns().size(); i < columns.size(); ++i) table.reach(columns[i].name);
  }

  void run(Job& job, const std::function<void(Worker&)>& work) {
    for (size_t i = 0; i < recipe_.tables.size(); ++i) {
      // Later phases add columns.
      const Schema& own = table_of(job, i).columns();
      const Schema& planned = recipe_.tables[i].columns;
      if (std::ranges::mismatch(own, planned).in1 != own.end())
        fail("the inputs' columns changed during the job.");
    }
    if (recipe_.lake) repeat_fit(job.table, *recipe_.lake);
    Worker worker(recipe_, task_, outcome_, job, reads_input() ? find_source(job) : 0);
    worker.on_start = [this] { keeps_notes_ = true; };
    work(worker);
  }

 private:
  [[nodiscard]] bool reads_input() const { return task_.share && !task_.share->rows; }

  // Those that the task's copy of the numbered table has, by their numbers.
  [[nodiscard]] std::map<size_t, InputFile> files_of(size_t table) const {
    std::map<size_t, InputFile> files;
    for (const InputFile& file : recipe_.tables[table].examples) files[file.number] = file;
    if (reads_input() && table == task_.table) {
      const InputFile& own = task_.share.value().file;
      files[own.number] = own;
    }
    return files;
  }

  void localise(JobOptions& options, InputOptions* right) {
    const Observer silent;
    Context looking(options.resources, silent);
    for (size_t table = 0; table < recipe_.tables.size(); ++table) {
      InputOptions& input = table == 0 ? options.input : *right;
      input.paths.clear();
      for (const auto& [number, file] : files_of(table)) {
        require_unchanged(file, looking);
        input.paths.push_back(file.path);
      }
      input.files_from.clear();
      input.partitions = recipe_.tables[table].folder_columns;
    }
    options.rejects = {};
    options.report_path.clear();
    options.resources.threads = options.resources.threads.value_or(1);
    options.resources.memory = options.resources.memory.value_or(kTaskMemory);
    options.observer = {};
    options.observer.on_note = [this](std::string_view note) {
      if (keeps_notes_) outcome_.notes.emplace_back(note);
    };
  }

  // The share's, as the task's table numbers them.
  [[nodiscard]] size_t find_source(Job& job) const {
    const Table& table = table_of(job, task_.table);
    const Share& share = task_.share.value();
    const std::map<size_t, InputFile> files = files_of(task_.table);
    const Input* input =
        table.inputs.files[std::distance(files.begin(), files.find(share.file.number))].get();
    size_t source = 0;
    while (source < table.source_count() && &table.source(source).input != input) ++source;
    if (source + share.table >= table.source_count())
      fail("{} changed during the job.", share.file.path);
    return source + share.table;
  }

  Recipe recipe_;
  Task task_;
  Outcome outcome_;
  bool keeps_notes_ = false;
};

template <class Options>
void serve_phase(Options& options, InputOptions* right, Recipe::Action action) {
  Assignment assignment(*Env::system().standard_input());
  assignment.expect({action});
  assignment.answer(options, right, [&] {
    const auto job = in_phases(options, assignment.setup());
    assignment.run(job->job(), [&](Worker& worker) { run_task(worker, *job); });
  });
}

}  // namespace

void serve(JobOptions options) {
  Assignment assignment(*Env::system().standard_input());
  assignment.expect({Recipe::Action::copy, Recipe::Action::sort, Recipe::Action::split});
  assignment.answer(options, nullptr, [&] {
    Job job(options, Job::Writes::nothing, Job::Shapes::all, assignment.setup().inferred[0]);
    assignment.complete(job.table);
    assignment.run(job, run_record_task);
  });
}

void serve(JoinOptions options) { serve_phase(options, &options.right, Recipe::Action::join); }
void serve(DiffOptions options) { serve_phase(options, &options.right, Recipe::Action::diff); }
void serve(DedupeOptions options) { serve_phase(options, nullptr, Recipe::Action::dedupe); }
void serve(GroupOptions options) { serve_phase(options, nullptr, Recipe::Action::group); }

}  // namespace riffle::spark
