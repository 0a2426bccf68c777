#include "engines/spark/destination.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "engines/spark/frames.h"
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

}  // namespace

bool is_folder(const std::string& path) {
  return path.ends_with('/') ||
         Env::system().status(path).value_or(FileStatus()).type == FileStatus::Type::directory;
}

void require_separable(const Target& target) {
  if (!target.format->traits.sheets) return;
  fail_usage("--spark cannot write workbooks. Write text or Parquet, or leave out --spark.");
}

void take_over(const std::string& staged, const std::string& path) {
  Env& env = Env::system();
  if (!env.link_status(path) || env.status(staged).value_or(FileStatus()).owner == geteuid())
    return;
  std::filesystem::copy_file(staged, staged + ".own");
  env.rename(staged + ".own", staged);
}

Destination::Destination(Job& job, Style style) : job_(job), path_(job.options.output.path) {
  const OutputOptions& options = job.options.output;
  recipe_.style = style;
  recipe_.name = is_folder(path_) ? join_path(path_, "part") : path_;
  const Target target = choose_target(recipe_.name, job.table, style, options);
  require_separable(target);
  if (!is_folder(path_)) {
    file_.emplace(job, style);
    return;
  }
  if (!options.encoding.empty()) {
    fail_usage("with --spark, --out-encoding needs one file to write. Name it with -o.");
  }
  for (const std::string& part : older_parts()) {
    if (find_input(job.table.inputs, job.context.env().status(part)) == nullptr) continue;
    fail_at({part}, "{} is an input, and would be replaced. Write to another folder.", part);
  }
  recipe_.form = Recipe::Form::parts;
  // This settles the types, or refuses the options.
  make_encoder(target, job.table, nullptr, options);
  // Other text parts after the first have no header, so they must not pass for tables of their own.
  const Format::Traits& traits = target.format->traits;
  if (!traits.extensible && !traits.extensions.empty()) {
    extension_ = traits.extensions.front();
  }
}

std::vector<std::string> Destination::older_parts() const {
  Env& env = job_.context.env();
  std::vector<std::string> parts;
  if (!env.status(path_)) return parts;
  for (const std::string& name : env.list(path_)) {
    if (is_part(name)) parts.push_back(join_path(path_, name));
  }
  return parts;
}

Report Destination::commit(const Written& written) {
  if (file_) {
    join(written.files, *file_);
    return file_->commit(job_, {.duplicates = written.duplicates});
  }
  std::vector<OutputReport> outputs = place(written.files);
  uint64_t records = 0;
  for (const OutputReport& output : outputs) records += output.records;
  return job_.commit(
      {.written = records, .duplicates = written.duplicates, .outputs = std::move(outputs)});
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
    const std::unique_ptr<File> file = env.open(staged.file, Env::Open::read, staged.file);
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
  std::vector<OutputReport> outputs;
  for (const Staged& staged : files) {
    const std::string name = fmt::format("{}{:0{}}{}", kPart, outputs.size(), digits, extension_);
    outputs.push_back({.path = join_path(path_, name), .records = staged.records});
    take_over(staged.file, outputs.back().path);
    job_.transaction.adopt(staged.file, outputs.back().path);
  }
  // What an earlier, longer result left would pass for the end of this one.
  for (const std::string& part : older_parts()) {
    if (!std::ranges::binary_search(outputs, part, {}, &OutputReport::path))
      job_.transaction.remove(part);
  }
  return outputs;
}

}  // namespace riffle::spark
