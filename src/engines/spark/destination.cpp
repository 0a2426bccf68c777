#include "engines/spark/destination.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "engines/spark/frames.h"
#include "engines/spark/refusals.h"
#include "engines/spark/stager.h"
#include "io/path.h"
#include "jobs/encoding.h"
#include "util/parallel.h"
#include "util/strings.h"

namespace riffle::spark {
namespace {

constexpr std::string_view kPart = "part-";
constexpr size_t kDigits = 5;

bool is_part(std::string_view name) {
  if (!name.starts_with(kPart)) return false;
  name.remove_prefix(kPart.size());
  return take_digits(name).size() >= kDigits && (name.empty() || name == ".parquet");
}

bool is_folder(const std::string& path) {
  return path.ends_with('/') ||
         Env::system().status(path).value_or(FileStatus()).type == FileStatus::Type::directory;
}

std::vector<std::string> older_parts(const std::string& folder, Env& env) {
  std::vector<std::string> parts;
  if (!env.status(folder)) return parts;
  for (const std::string& name : env.list(folder)) {
    if (is_part(name)) parts.push_back(join_path(folder, name));
  }
  return parts;
}

}  // namespace

Job::Writes writes(const JobOptions& options) {
  return is_folder(options.output.path) ? Job::Writes::pieces : Job::Writes::one_output;
}

std::string output_name(const JobOptions& options) {
  const std::string& path = options.output.path;
  return is_folder(path) ? join_path(path, "part") : path;
}

void take_over(const std::string& staged, const std::string& path) {
  Env& env = Env::system();
  if (!env.link_status(path) || env.status(staged).value_or(FileStatus()).owner == geteuid())
    return;
  std::filesystem::copy_file(staged, staged + ".own");
  env.rename(staged + ".own", staged);
}

void Destination::vet(const Job& job, Style style) {
  const OutputOptions& options = job.options.output;
  refuse_unworkable(output_format(output_name(job.options), job.table, style, options));
  if (!is_folder(options.path)) return;
  if (!options.encoding.empty()) {
    fail_usage("with --spark, --out-encoding needs one file to write. Name it with -o.");
  }
  Env& env = job.context.env();
  for (const std::string& part : older_parts(options.path, env)) {
    const std::optional<FileStatus> status = env.status(part);
    if (find_input(job.table.inputs, status) != nullptr ||
        (job.second_table && find_input(job.second_table->inputs, status) != nullptr)) {
      fail("{} is an input, and would be replaced. Write to another folder.", part);
    }
  }
}

Destination::Destination(Job& job, Table& table, Style style, Recipe& recipe)
    : job_(job),
      table_(table),
      recipe_(recipe),
      path_(job.options.output.path),
      target_(choose_target(recipe.name, table, style, job.options.output)) {
  refuse_unworkable(*target_.format);
  recipe.style = style;
  if (is_folder(path_)) {
    recipe.form = Recipe::Form::parts;
    // This settles the types, or refuses the options.
    encoder_ = make_encoder(target_, table, nullptr, job.options.output);
  } else {
    file_.emplace(job, table, style);
  }
}

Report Destination::commit(Written written, Report counts) {
  counts.duplicates = written.duplicates;
  if (file_) {
    join(written.files, *file_);
    return file_->commit(job_, std::move(counts));
  }
  if (written.files.empty() && !table_.columns().empty()) {
    // A result with no records keeps its header.
    Stager stager(recipe_, target_, *encoder_, job_.context);
    stager.open(0)->finish();
    written.files = stager.files();
  }
  counts.outputs = place(written.files);
  for (const OutputReport& output : counts.outputs) counts.written += output.records;
  return job_.commit(std::move(counts));
}

void Destination::join(const std::vector<Staged>& files, Output& output) {
  struct Block {
    Bytes bytes;
    Records records;
  };
  Env& env = Env::system();
  std::vector<PerWorker<Block>> blocks(job_.context.budget().threads);
  job_.context.begin_phase("joining", files.size());
  for (const Staged& staged : files) {
    const std::unique_ptr<File> file = open_staged(staged.file);
    run_ordered(
        blocks.size(),
        [&](Turn& turn) { return read_frame(*file, blocks[turn.worker()].bytes).has_value(); },
        [&](Turn& turn) {
          Block& block = blocks[turn.worker()];
          std::string_view bytes = block.bytes.view();
          take_block(bytes, block.records);
          output.write(block.records, turn);
        });
    env.remove(staged.file);
    job_.context.advance(1);
  }
}

std::vector<OutputReport> Destination::place(const std::vector<Staged>& files) {
  const size_t digits = std::max(kDigits, std::to_string(files.size()).size());
  // Other text parts after the first have no header, so they must not pass for tables of their own.
  const Format::Traits& traits = target_.format->traits;
  const std::string extension =
      traits.extensible || traits.extensions.empty() ? "" : traits.extensions.front();
  std::vector<OutputReport> outputs;
  for (const Staged& staged : files) {
    const std::string name = fmt::format("{}{:0{}}{}", kPart, outputs.size(), digits, extension);
    outputs.push_back({.path = join_path(path_, name), .records = staged.records});
    take_over(staged.file, outputs.back().path);
    job_.transaction.adopt(staged.file, outputs.back().path);
  }
  // What an earlier, longer result left would pass for the end of this one.
  for (const std::string& part : older_parts(path_, job_.context.env())) {
    if (!std::ranges::binary_search(outputs, part, {}, &OutputReport::path))
      job_.transaction.remove(part);
  }
  return outputs;
}

}  // namespace riffle::spark
