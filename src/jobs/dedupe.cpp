#include "jobs/output.h"
#include "jobs/phases.h"
#include "operators/match_keys.h"
#include "operators/matches.h"
#include "operators/value_keys.h"
#include "riffle/compare.h"
#include "sort/key_bytes.h"
#include "sort/key_folder.h"

namespace riffle {
namespace {

// Finds the row to keep of each key. A row's value in the sort is its rank, of which the least
// wins: its --prefer keys and then its id, inverted if the last is to be kept.
class Choice {
 public:
  explicit Choice(bool keeps_last) : keeps_last_(keeps_last) {}
  Choice(const Choice& other) : keeps_last_(other.keeps_last_) {}

  static std::string_view key_of(const Item& item) { return item.key(); }

  void add(const Item& item, Matches::Collector& kept) {
    if (!best_.empty() && compare_padded(item.value(), best_.view()) > 0 && !item.key().empty())
      return;
    best_.clear();
    best_.append(item.value());
    // A row without a key is no duplicate of another.
    if (item.key().empty()) end(kept);
  }

  void end(Matches::Collector& kept) {
    if (best_.empty()) return;
    char* const id = best_.end() - RowId::kSize;
    if (keeps_last_) invert(id, best_.end());
    std::string_view bytes(id, RowId::kSize);
    kept.add(RowId::take(bytes), {}, {});
    best_.clear();
  }

 private:
  bool keeps_last_;
  Bytes best_;
};

class KeepChosen final : public Step {
 public:
  KeepChosen(std::function<void(Batch&)> keep, Keyer check)
      : keep_(std::move(keep)), check_(std::move(check)) {}

  void apply(Batch& batch) const override {
    if (check_) {
      Records unused;
      check_(batch, unused);
      batch.remove_rejected();
    }
    const size_t before = batch.size();
    if (before == 0) return;
    keep_(batch);
    batch.omitted.duplicates += before - batch.size();
  }
  [[nodiscard]] bool takes_vectors() const override { return true; }

 private:
  std::function<void(Batch&)> keep_;
  Keyer check_;  // rejects the rows that the first pass did
};

Keyer chosen_keys(std::span<const std::string> lists, Table& table) {
  const auto keys =
      std::make_shared<MatchKeys>(parse_keys(lists), table, MatchKeys::Blank::if_all_are_empty);
  return [keys](Batch& batch, Records& out) { keys->encode(batch, out); };
}

// All columns that the inputs have in common and --set leaves, whichever of them are written.
Keyer whole_records(Table& table) {
  const std::vector<size_t> columns = table.record_columns();
  std::vector<JointReading> readings;
  for (const size_t column : columns) {
    table.use(column);
    readings.push_back({.parts = {{&table, column}}});
  }
  return [columns, keys = ValueKeys::of(readings)](Batch& batch, Records& out) {
    batch.spell_vectors();
    encode_values(batch, columns, keys, 0, out);
  };
}

// Only keys and row ids are sorted. The records are read again, and keep their order.
class DedupeJob final : public PhasedDedupe {
 public:
  DedupeJob(const DedupeOptions& options, JobSetup setup)
      : keeps_last_(options.keep == DedupeOptions::Keep::last),
        job_(options, setup.writes, Job::Shapes::columns, std::move(setup.inferred[0])),
        keyer_(options.by.empty() ? whole_records(job_.table)
                                  : chosen_keys(options.by, job_.table)),
        preference_(parse_keys(options.prefer), job_.table) {}

  Report run() {
    const uint64_t memory = job_.context.budget().memory / 2;
    Matches kept(job_.context, memory);
    {
      Sorter sorter(Ordering::by_bytes(), memory, job_.context);
      read(0, sorter);
      match(sorter, kept);
    }
    kept.finish();
    keep([&](Batch& batch) {
      const auto id = [&](size_t row) { return RowId(batch.source_number, batch.line(row)); };
      Matches::Cursor cursor(kept, id(0));
      batch.keep_rows([&](size_t row) { return cursor.next(id(row)).has_value(); });
    });
    Output output(job_, job_.table, Style::like_input);
    output.write_all(job_, job_.table, "writing");
    return output.commit(job_);
  }

  Job& job() override { return job_; }
  std::vector<Counter*> counters() override { return {&faults_}; }
  Report conclude() override { return {}; }

  void read(size_t /*table*/, Sorter& sorter) override {
    std::vector<PerWorker<Records>> preferences(job_.context.budget().threads);
    const auto add = [&](Work& work, Turn& turn) {
      rank(work, preferences[turn.worker()]);
      sorter.add(work.keys, work.records, turn);
      if (work.batch.faults.empty()) return true;
      faults_ += work.batch.faults.size();
      return job_.ledger.policy().goes_on;
    };
    read_rows(job_.table, Pass::preview, "sorting", add, Vectors::kept);
  }

  void match(Sorter& sorter, Matches& matches) override {
    fold_keys(sorter, Choice(keeps_last_), [&](size_t worker, auto fold) {
      Matches::Collector kept(matches, worker);
      fold(kept);
      kept.flush();
    });
  }

  void keep(std::function<void(Batch&)> keep_matched) override {
    Keyer check;
    if (faults_ > 0) {
      check = [this](Batch& batch, Records& unused) {
        preference_.encode(batch, unused);
        unused.clear();
        keyer_(batch, unused);
      };
    }
    job_.table.steps.add(std::make_unique<KeepChosen>(std::move(keep_matched), check));
  }

 private:
  // Gives the work its rows' keys, and their ranks for records.
  void rank(Work& work, Records& preferences) const {
    Batch& batch = work.batch;
    preferences.clear();
    preference_.encode(batch, preferences);
    encode(
        work, job_.table,
        [&](Batch&, Records& keys) {
          keyer_(batch, keys);
          preferences.erase(batch.rejected());
        },
        nullptr);
    Bytes& ranks = work.records.bytes();
    for (size_t row = 0; row < batch.size(); ++row) {
      ranks.append(preferences[row]);
      RowId(work.batch.source_number, batch.line(row)).append_to(ranks);
      if (keeps_last_) invert(ranks.end() - RowId::kSize, ranks.end());
      work.records.end_record();
    }
  }

  bool keeps_last_;
  Job job_;
  Keyer keyer_;
  Keys preference_;
  Counter faults_ = 0;  // of the first pass
};

}  // namespace

Report dedupe(const DedupeOptions& options) { return DedupeJob(options, {}).run(); }

std::unique_ptr<PhasedDedupe> in_phases(const DedupeOptions& options, JobSetup setup) {
  return std::make_unique<DedupeJob>(options, std::move(setup));
}

}  // namespace riffle
