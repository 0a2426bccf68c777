#include "engines/spark/coordinator.h"

#include <algorithm>
#include <filesystem>

#include "engines/spark/frames.h"
#include "io/path.h"
#include "pipeline/divisible.h"
#include "riffle/text.h"

namespace riffle::spark {
namespace {

constexpr std::string_view kTaskSizeSetting = "spark.riffle.taskSize=";

std::optional<uint64_t> given_task_size(const Cluster& cluster) {
  std::optional<uint64_t> size;
  for (const std::string_view setting : cluster.conf) {
    if (setting.starts_with(kTaskSizeSetting))
      size = parse_size(setting.substr(kTaskSizeSetting.size()));
  }
  if (size == 0) fail_usage("spark.riffle.taskSize must be at least 1.");
  return size;
}

// Tasks grow with the input, as a shuffle's cost grows with the square of their number.
uint64_t usual_task_size(const Table& table) {
  constexpr uint64_t kLeastSize = uint64_t{128} << 20;
  constexpr uint64_t kMostTasks = 4096;
  return std::max(kLeastSize, input_size(table) / kMostTasks);
}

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

// A hidden folder on the output's file system, from which files can be renamed into place.
std::string staging_path(const std::string& name, Transaction& transaction) {
  const std::string beside(folder_of(std::string_view(name).substr(0, name.find('{'))));
  std::string path;
  transaction.create_scratch(beside + "staging", "", path)->finish();
  return path + ".d";
}

// Executors may run as any user. They write in a subfolder whose name only they are told.
std::string open_to_executors(const std::string& folder) {
  using std::filesystem::perms;
  const std::string inner =
      fmt::format("{}/{:016x}{:016x}", folder, random_number(), random_number());
  const auto set_access = [](const std::string& path, perms access) {
    // The group's bit stays, so that the files get the group of the output's folder.
    std::error_code refused;  // as by a file system that has no permissions
    const perms kept = std::filesystem::status(path).permissions() & perms::set_gid;
    std::filesystem::permissions(path, access | kept, refused);
  };
  set_access(folder, perms::owner_all | perms::group_exec | perms::others_exec);
  Env::system().make_directory(inner);
  set_access(inner, perms::all);
  return inner;
}

}  // namespace

void refuse_unworkable(const JobOptions& options, const Cluster& cluster) {
  if (is_standard_stream(options.output.path)) {
    fail_usage("--spark cannot write to standard output. Name a file or a folder with -o.");
  }
  if (options.output.append) {
    fail_usage("--append does not work with --spark. Write a new file, and concat the two.");
  }
  if (options.shape.limit) {
    fail_usage("--limit does not work with --spark, and a job that has one needs no cluster.");
  }
  const InputOptions& input = options.input;
  if (!input.streams.empty()) fail_usage("Spark cannot read a stream. Write it to a file first.");
  if (input.paths.empty() && input.files_from.empty()) require_shareable("-");
  for (const std::string& path : input.paths) require_shareable(path);
  for (const std::string& path : {options.output.path, input.header_file, input.layout,
                                  input.schema, options.output.layout}) {
    if (!path.empty()) require_shareable(path);
  }
  for (const std::string& path :
       {input.paths.empty() ? "" : input.paths.front(), options.output.path}) {
    if (path.find("://") == path.npos) continue;
    fail_usage("{} is a URL. Mount the storage on every machine, and give a path.", path);
  }
  given_task_size(cluster);
  submit_command(cluster);
}

void refuse_unworkable(const Job& job) {
  for (const std::unique_ptr<Input>& input : job.table.inputs.files) {
    require_shareable(input->is_stdin() ? "-" : input->name());
  }
}

Coordinator::Coordinator(Job& job, const Cluster& cluster, Recipe recipe)
    : job_(job),
      recipe_(std::move(recipe)),
      task_size_(given_task_size(cluster).value_or(usual_task_size(job.table))),
      staging_(staging_path(recipe_.name, job.transaction)),
      cluster_(cluster) {
  recipe_.staging_folder = open_to_executors(staging_.path());
  recipe_.columns = job.table.columns();
  recipe_.folder_columns = job.table.inputs.partitions;
  recipe_.inferred = job.table.inferred;
  recipe_.block_size = job.context.budget().block_size;
  recipe_.tolerated_faults = job.ledger.policy().goes_on ? job.ledger.policy().limit : 0;
  describe_inputs();
}

// A table depends on its first and last source, and on the first with each set of columns.
void Coordinator::describe_inputs() {
  const Table& table = job_.table;
  std::vector<const Source*> examples;
  Share share;
  for (size_t i = 0; i < table.source_count(); ++i) {
    const Source& source = table.source(i);
    share.table = i > 0 && &table.source(i - 1).input == &source.input ? share.table + 1 : 0;
    while (job_.table.inputs.files[share.file.number].get() != &source.input) ++share.file.number;
    share.file.path = source.input.name();
    share.file.size = source.input.status().size;
    const bool is_new = std::ranges::none_of(examples, [&](const Source* example) {
      return example->schema == source.schema && &example->format == &source.format &&
             example->dialect.delimiter == source.dialect.delimiter;
    });
    if (is_new) examples.push_back(&source);
    if (is_new || i + 1 == table.source_count()) recipe_.examples.push_back(share.file);
    cut(share, source);
    sources_.resize(shares_.size(), i);
  }
}

// The reader's own guesses at where records start. The survey corrects the wrong ones.
void Coordinator::cut(Share share, const Source& source) {
  if (share.file.size > task_size_ && is_divisible(source)) {
    const std::unique_ptr<Reader> reader =
        source.open({.pass = Pass::preview, .block_size = task_size_});
    Batch batch;
    const auto next = [&] {
      batch.reset(source, source.schema.size());
      return reader->next(batch);
    };
    uint64_t begin = 0;
    for (next(); next(); begin = batch.storage.offset) {
      share.range = {begin, batch.storage.offset};
      shares_.push_back(share);
    }
    share.range = {begin, share.file.size};
  }
  shares_.push_back(std::move(share));
}

std::string Coordinator::task(Task::Kind kind, size_t share) const {
  return packed(Task{kind, share, shares_[share]});
}

// Starts a share where the one before it stopped. Returns whether that is a change.
bool Coordinator::follow(size_t share, const std::optional<ShareSummary>& before) {
  std::optional<ByteRange>& range = shares_[share].range;
  if (sources_[share] != sources_[share - 1] || !range || !before || !before->rest) return false;
  return std::exchange(range->begin, before->rest->offset) != before->rest->offset;
}

// A survey counts only if its share starts where the one before it truly stopped. Others are run
// again: side by side at first, and one by one if the guesses stay wrong.
void Coordinator::survey(const std::function<void(size_t, ShareSummary&)>& use) {
  constexpr int kParallelRounds = 4;
  std::vector<std::optional<ShareSummary>> surveys(shares_.size());
  uint64_t lines_above = 0;
  size_t booked = 0;
  for (int round = 0; booked < shares_.size(); ++round) {
    std::vector<size_t> wanted;
    std::vector<std::string> tasks;
    for (size_t i = booked; i < shares_.size(); ++i) {
      const bool waits = round >= kParallelRounds && i > booked && sources_[i] == sources_[i - 1];
      if (surveys[i] || waits) continue;
      wanted.push_back(i);
      tasks.push_back(task(Task::Kind::survey, i));
    }
    if (!session_) session_.emplace(cluster_, job_.context);
    const std::vector<std::string> results = session_->run("surveying", packed(recipe_), tasks);
    for (size_t i = 0; i < wanted.size(); ++i)
      surveys[wanted[i]] = unpacked<ShareSummary>(results[i]);
    for (size_t i = booked + 1; i < shares_.size(); ++i) {
      if (follow(i, surveys[i - 1])) surveys[i].reset();
    }
    for (; booked < shares_.size() && surveys[booked]; ++booked) {
      ShareSummary survey = *std::exchange(surveys[booked], std::nullopt);
      if (booked > 0 && sources_[booked] != sources_[booked - 1]) lines_above = 0;
      book(booked, survey, lines_above);
      if (!survey.rest) fail("a task stopped for no reason. This is a fault in riffle.");
      lines_above += survey.rest->line - 1;
      if (use) use(booked, survey);
    }
  }
}

void Coordinator::book(size_t share, const ShareSummary& survey, uint64_t lines_above) {
  const Source& source = job_.table.source(sources_[share]);
  const Tally& tally = survey.tally;
  shares_[share].first_record = good_records_;
  good_records_ += tally.good;
  good_bytes_ += tally.bytes;
  for (const std::string& note : survey.notes) job_.context.note(note);
  for (const std::string& loss : survey.losses) source.input.mark_loss(loss);

  Work work;
  work.batch.source_number = sources_[share];
  work.read = tally.read;
  work.batch.reset(source, 0);
  work.batch.omitted = tally.omitted;
  work.batch.padded = tally.padded;
  work.batch.first_padded_line = tally.first_padded_line + lines_above;
  work.batch.storage.offset = tally.source_end;
  work.batch.storage.is_last = tally.source_end > 0;
  job_.ledger.settle(work);
  if (survey.faults_file.empty()) return;

  work.read = 0;
  const std::unique_ptr<File> file =
      Env::system().open(survey.faults_file, Env::Open::read, survey.faults_file);
  for (Bytes bytes; read_frame(*file, bytes);) {
    work.batch.reset(source, 0);
    work.batch.faults = unpacked<std::vector<Fault>>(bytes.view());
    for (Fault& fault : work.batch.faults) fault.line += lines_above;
    job_.ledger.settle(work);
  }
}

Written Coordinator::write() {
  if (!session_) return {};
  const bool shuffles = recipe_.action != Recipe::Action::copy;
  std::vector<std::string> tasks;
  std::vector<std::string> gatherers;
  for (size_t i = 0; i < shares_.size(); ++i)
    tasks.push_back(task(shuffles ? Task::Kind::deal : Task::Kind::copy, i));
  for (size_t i = 0; i < recipe_.partitions; ++i)
    gatherers.push_back(packed(Task{Task::Kind::gather, i}));
  Written all;
  for (const std::string& result : session_->run("writing", packed(recipe_), tasks, gatherers)) {
    auto written = unpacked<Written>(result);
    std::ranges::move(written.files, std::back_inserter(all.files));
    all.duplicates += written.duplicates;
  }
  session_.reset();
  return all;
}

}  // namespace riffle::spark
