#include "engines/spark/worker.h"

#include <atomic>
#include <utility>

#include "engines/spark/frames.h"
#include "jobs/encoding.h"
#include "jobs/unnest.h"
#include "pipeline/computed_source.h"
#include "table/utf8.h"
#include "util/stop_early.h"

namespace riffle::spark {
namespace {

// Keeps every nth key, and doubles n whenever it has too many.
class KeySampler {
 public:
  explicit KeySampler(std::vector<std::string>& kept) : kept_(kept) {}

  void add(std::string_view key) {
    constexpr size_t kMostKeys = 256;
    if (seen_++ % step_ != 0) return;
    if (kept_.size() == kMostKeys) {
      for (size_t i = 1; 2 * i < kMostKeys; ++i) kept_[i] = std::move(kept_[2 * i]);
      kept_.resize(kMostKeys / 2);
      step_ *= 2;
    }
    kept_.emplace_back(key.substr(0, kLongestFence));
  }

 private:
  std::vector<std::string>& kept_;
  uint64_t step_ = 1;
  uint64_t seen_ = 0;
};

// Has the names of a source that this process does not read. Only an error makes it open the file.
class StandIn final : public ComputedSource {
 public:
  StandIn(const Origin& origin, const Table& table)
      : ComputedSource(origin.path, {}), table_(table) {
    sheet = origin.sheet;
  }

  [[nodiscard]] std::string locate(uint64_t line, std::string_view column) const override {
    Inputs inputs = inspect_inputs(std::span(&input.name(), 1), table_.options, table_.context);
    unnest(inputs, table_.options, table_.shape.rename, table_.context);
    for (const std::unique_ptr<Source>& source : inputs.sources) {
      if (source->sheet == sheet) return source->locate(line, column);
    }
    fail("{} changed during the job.", input.name());
  }

 private:
  const Table& table_;
};

// Whether invalid UTF-8 makes a record bad depends on what all the other inputs hold.
class InvalidUtf8Watch final : public Step {
 public:
  explicit InvalidUtf8Watch(bool& has_met) : has_met_(has_met) {}

  void apply(Batch& batch) const override {
    if (batch.source().format.traits.text && !is_utf8(batch.storage.fields())) has_met_ = true;
  }
  [[nodiscard]] bool takes_vectors() const override { return true; }

 private:
  std::atomic_ref<bool> has_met_;
};

void add_to(Tally& tally, const Work& work) {
  const Batch& batch = work.batch;
  tally.read += work.read;
  tally.good += work.records.size();
  tally.omitted.empty += batch.omitted.empty;
  tally.omitted.skipped += batch.omitted.skipped;
  tally.omitted.filtered += batch.omitted.filtered;
  tally.omitted.duplicates += batch.omitted.duplicates;
  if (tally.padded == 0) tally.first_padded_line = batch.first_padded_line;
  tally.padded += batch.padded;
  if (batch.storage.is_last) tally.source_end = batch.storage.offset + batch.storage.raw.size();
}

}  // namespace

size_t Worker::source_in(const Table& table) const {
  return task.share.value().rows ? table.source_count() - 1 : source_;
}

void Worker::confine(Table& table) {
  const size_t source = source_in(table);
  table.share = {task.number, source, task.share.value().range, [&, source](Position rest) {
                   if (!is_stopped_) outcome.rest = rest;
                   outcome.losses = table.source(source).input.losses();
                 }};
  if (recipe.omits_inputs)
    table.steps.add(std::make_unique<InvalidUtf8Watch>(outcome.needs_all_inputs));
  job.ledger.divert(recipe.goes_on, std::bind_front(&Worker::book, this));
  on_start();
}

void Worker::book(const Work& work) {
  add_to(outcome.tally, work);
  const Batch& batch = work.batch;
  if (batch.faults.empty()) return;
  if (!faults_) faults_ = create(outcome.faults_file);
  const Buffer<uint64_t>& lines = batch.storage.file_lines;
  write_frame(
      *faults_, 0,
      packed(BatchFaults{batch.faults, batch.storage.first_line, {lines.begin(), lines.end()}}));
  fault_count_ += batch.faults.size();
  is_stopped_ = !recipe.goes_on || fault_count_ > recipe.most_rejects || has_fatal_fault(batch);
  if (is_stopped_) throw StopEarly();
}

void Worker::know_origins() {
  for (size_t number = 0; number < recipe.tables.size(); ++number) {
    Table& table = table_of(job, number);
    const std::vector<Origin>& origins = recipe.tables[number].origins;
    table.origin_of_share = [this, &origins, first = stand_ins_.size()](size_t share) {
      return ShareOrigin{*stand_ins_[first + share], origins[share].lines_above};
    };
    for (const Origin& origin : origins)
      stand_ins_.push_back(std::make_unique<StandIn>(origin, table));
  }
}

void Worker::deal(const std::function<void(Sorter&)>& fill, const KeyOf& key_of) {
  Sorter sorter(Ordering::by_bytes(), job.context.budget().memory / 4 * 3, job.context);
  fill(sorter);
  ship(sorter, key_of);
}

void Worker::ship(Sorter& sorter, const KeyOf& key_of) {
  std::string path;
  std::unique_ptr<File> file = create(path);
  SortedFileWriter writer(std::move(file), path, recipe.block_size);
  KeySampler sampler(outcome.sample);
  const Gate gate;
  sorter.finish([&](const Items& sorted, Turn& turn) {
    turn.in_order(gate, [&] {
      sorted.for_each([&](const Item& item) {
        if (writer.add(item.key(), item.value())) sampler.add(key_of(item));
      });
    });
  });
  outcome.sorted = writer.finish();
}

void Worker::gather(const KeyedConsumer& consume) const {
  spark::gather(recipe.shuffled, task.keys, job.context, consume);
}

const Encoder& Worker::make_encoder_for(Table& table) {
  target_ = choose_target(recipe.name, table, recipe.style, job.options.output);
  // Parts that keep the inputs' order are written apart as pieces are.
  target_.is_piece = recipe.form == Recipe::Form::pieces ||
                     (recipe.form == Recipe::Form::parts && task.kind == Task::Kind::write);
  encoder_ = make_encoder(target_, table, nullptr, job.options.output);
  table.allow_for(*encoder_);
  stager_.emplace(recipe, target_, *encoder_, job.context);
  return *encoder_;
}

void Worker::write_part(Table& table) {
  const Encoder& encoder = make_encoder_for(table);
  confine(table);
  const std::unique_ptr<Writer> writer = stager().open(task.number);
  job.run("writing", table,
          {.encoder = &encoder,
           .deliver = [&](Work& work, Turn& turn) { writer->write(work.records, turn); },
           .vectors = Vectors::kept});
  writer->finish();
  outcome.files = stager().files();
}

}  // namespace riffle::spark
