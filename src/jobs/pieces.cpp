#include "jobs/pieces.h"

#include <algorithm>
#include <atomic>

#include "io/compression.h"
#include "io/path.h"
#include "jobs/encoding.h"
#include "jobs/output.h"
#include "riffle/text.h"
#include "util/fail.h"

namespace riffle {
namespace {

class PieceWriter final : public Writer {
 public:
  PieceWriter(std::unique_ptr<Sink> sink, const Encoder& encoder, uint64_t& records,
              std::function<void()> then)
      : sink_(std::move(sink)),
        writer_(encoder.open(*sink_)),
        records_(records),
        then_(std::move(then)) {}

  void write(RecordSpan records, Turn& turn) override {
    records_ += records.size();
    writer_->write(records, turn);
  }
  void begin_sheet(const std::string& name) override { writer_->begin_sheet(name); }
  void finish() override {
    writer_->finish();
    if (then_) then_();
  }

 private:
  std::unique_ptr<Sink> sink_;
  std::unique_ptr<Writer> writer_;
  std::atomic_ref<uint64_t> records_;
  std::function<void()> then_;
};

// From `start` on the data chose the path, so a symlink there could lead a piece anywhere.
void refuse_linked_folders(const std::string& path, size_t start, Env& env) {
  for (size_t end = path.find('/', start); end != path.npos; end = path.find('/', end + 1)) {
    const std::string folder = path.substr(0, end);
    const std::optional<FileStatus> status = env.link_status(folder);
    if (!status) return;
    if (status->type != FileStatus::Type::symlink) continue;
    fail_at(
        {folder},
        "{} is a symlink, which a split does not follow. Remove it, or split into another folder.",
        folder);
  }
}

}  // namespace

std::unique_ptr<Writer> counting_writer(std::unique_ptr<Sink> sink, const Encoder& encoder,
                                        uint64_t& records, std::function<void()> then) {
  return std::make_unique<PieceWriter>(std::move(sink), encoder, records, std::move(then));
}

Pieces::Pieces(Job& job, const Target& target, uint64_t max_files)
    : job_(job),
      target_(target),
      max_files_(max_files),
      encoder_(make_encoder({target.format, target.extension, target.like, true}, job.table,
                            nullptr, job.options.output)),
      contexts_(job.context.budget().threads) {
  job.table.allow_for(*encoder_);
  observer_.stop = job.options.observer.stop;
  observer_.on_note = [this](std::string_view note) {
    const std::scoped_lock lock(mutex_);
    notes_.emplace(note);
  };
}

InputOptions Pieces::read_back() const {
  InputOptions options = encoder_->read_back();
  options.format = target_.format->traits.name;
  // Every row is a record, though it may look like a total or a header.
  options.skip.reset();
  options.range = "1:";
  return options;
}

void Pieces::allow(uint64_t files) const {
  if (files <= max_files_) return;
  fail("the split would make more than {}. Make larger pieces, or raise --max-files.",
       counted(max_files_, "file"));
}

bool Pieces::vet(const std::string& path) const {
  const OutputOptions& options = job_.options.output;
  refuse_linked_folders(path, options.path.find('{'), job_.context.env());
  const std::optional<FileStatus> old = job_.context.env().link_status(path);
  if (find_input(job_.table.inputs, old) != nullptr) {
    fail_at({path}, "the piece {} would replace an input. Split into another folder.", path);
  }
  if (old && !options.overwrite && !options.append) {
    fail_at({path},
            "{} already exists. Add --overwrite to replace the pieces, or --append to add to them.",
            path);
  }
  if (old && options.append && old->type != FileStatus::Type::regular) {
    fail_at({path}, "cannot append to {}: it is not a plain file.", path);
  }
  return old.has_value();
}

Pieces::Entry& Pieces::add(OutputReport piece, std::pair<size_t, uint64_t> place) {
  const std::scoped_lock lock(mutex_);
  allow(entries_.size() + 1);
  return entries_.emplace_back(Entry{.place = place, .report = std::move(piece)});
}

void Pieces::adopt(const std::string& file, OutputReport piece, std::pair<size_t, uint64_t> place) {
  vet(piece.path);
  job_.transaction.adopt(file, add(std::move(piece), place).report.path);
}

std::unique_ptr<Writer> Pieces::open(OutputReport piece, std::pair<size_t, uint64_t> place) {
  const bool appends = vet(piece.path) && job_.options.output.append;
  Entry& entry = add(std::move(piece), place);
  const std::string& path = entry.report.path;
  // The data chose this name, so a symlink that lies in wait under it is not followed.
  std::unique_ptr<Sink> file = appends ? job_.transaction.create_scratch(
                                             path, name_parts(path).compression, entry.scratch_path)
                                       : job_.transaction.create(path, Transaction::Links::replace);
  std::function<void()> then;
  if (appends) then = [this, &entry] { append_if_small(entry); };
  return counting_writer(compressing(std::move(file), path, job_.context.budget()), *encoder_,
                         entry.report.records, std::move(then));
}

std::vector<OutputReport> Pieces::finish() {
  for (const std::string& note : notes_) job_.context.note(note);
  std::ranges::sort(entries_, {}, &Entry::place);
  std::vector<OutputReport> reports;
  reports.reserve(entries_.size());
  for (; !entries_.empty(); entries_.pop_front()) {
    Entry& entry = entries_.front();
    if (!entry.scratch_path.empty()) append(entry, job_.context);
    reports.push_back(std::move(entry.report));
  }
  return reports;
}

// Small pieces are appended side by side, as they end. A large one waits, to have all the threads.
void Pieces::append_if_small(Entry& entry) {
  constexpr uint64_t kMostRecords = 100'000;
  if (entry.report.records > kMostRecords) return;
  const Pool<std::optional<Context>>::Lease context = contexts_.lease();
  if (!*context) {
    Resources resources = job_.options.resources;
    resources.threads = 1;
    resources.block_size = job_.context.budget().block_size;
    context->emplace(resources, observer_);
  }
  append(entry, **context);
}

// Each old file has its own dialect and column order, so the new records are read back into it.
void Pieces::append(Entry& entry, Context& context) {
  const InputOptions options = read_back();
  Table table(inspect_inputs({&entry.scratch_path, 1}, options, context), options, context);
  Output output(entry.report.path, table, {target_.format, target_.extension, table.first_source()},
                job_.options, job_.transaction);
  output.copy(table);
  output.finish();
  context.env().remove(std::exchange(entry.scratch_path, {}));
}

}  // namespace riffle
