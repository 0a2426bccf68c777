#include "engines/spark/worker.h"

#include <algorithm>
#include <functional>
#include <unordered_set>

#include "engines/spark/frames.h"
#include "engines/spark/shuffle.h"
#include "engines/spark/stager.h"
#include "jobs/encoding.h"
#include "sort/sorted_output.h"
#include "sort/sorted_stream.h"
#include "split/grouper.h"

namespace riffle::spark {
namespace {

// Keeps every nth key, and doubles n whenever it has too many.
class KeySampler {
 public:
  void add(const Records& keys, std::vector<std::string>& kept) {
    constexpr size_t kMostKeys = 256;
    constexpr size_t kLongestKey = 256;  // the start of a key is as good a fence
    for (; next_ < keys.size(); next_ += step_) {
      if (kept.size() == kMostKeys) {
        for (size_t i = 1; 2 * i < kMostKeys; ++i) kept[i] = std::move(kept[2 * i]);
        kept.resize(kMostKeys / 2);
        step_ *= 2;
      }
      kept.emplace_back(keys[next_].substr(0, kLongestKey));
    }
    next_ -= keys.size();
  }

 private:
  uint64_t step_ = 1;
  uint64_t next_ = 0;
};

void add_to(Tally& tally, const Work& work) {
  const Batch& batch = work.batch;
  tally.read += work.read;
  tally.good += work.records.size();
  tally.bytes += work.records.view().size();
  tally.omitted.empty += batch.omitted.empty;
  tally.omitted.skipped += batch.omitted.skipped;
  tally.omitted.filtered += batch.omitted.filtered;
  if (tally.padded == 0) tally.first_padded_line = batch.first_padded_line;
  tally.padded += batch.padded;
  if (batch.storage.is_last) tally.source_end = batch.storage.offset + batch.storage.raw.size();
}

// The piece, from 1, that holds a record of a split by count.
uint64_t piece_of(uint64_t record, const PieceLimits& limits) {
  const uint64_t in_longer = limits.longer_pieces * (limits.rows + 1);
  if (record < in_longer) return record / (limits.rows + 1) + 1;
  return limits.longer_pieces + (record - in_longer) / limits.rows + 1;
}

Target target_of(const Recipe& recipe, const Job& job) {
  Target target = choose_target(recipe.name, job.table, recipe.style, job.options.output);
  // The parts of a copy are written apart as pieces are, and keep the inputs' order as they do.
  target.is_piece = recipe.form == Recipe::Form::pieces ||
                    (recipe.form == Recipe::Form::parts && recipe.action == Recipe::Action::copy);
  return target;
}

class Worker {
 public:
  Worker(const Recipe& recipe, const Task& task, Job& job, size_t source)
      : recipe_(recipe),
        task_(task),
        job_(job),
        budget_(job.context.budget()),
        source_(source),
        keys_(parse_keys(recipe.keys), job.table),
        target_(target_of(recipe, job)),
        encoder_(make_encoder(target_, job.table, nullptr, job.options.output)),
        stager_(recipe, target_, *encoder_, job.context) {
    for (const size_t column : recipe.by) job.table.use(column);
  }

  // Does all the work of a share but the writing, so that later stages meet no surprises.
  ShareSummary survey() {
    ShareSummary survey;
    KeySampler sample;
    std::unordered_set<std::string> groups;
    std::unique_ptr<File> faults;
    uint64_t fault_count = 0;
    bool goes_on = true;
    std::shared_ptr<Reader> reader;
    const Gate booking;
    const auto book = [&](const Work& work) {
      if (!goes_on) return;
      reader = work.reader;
      add_to(survey.tally, work);
      if (recipe_.action == Recipe::Action::sort) sample.add(work.keys, survey.keys);
      for (size_t i = 0; !recipe_.by.empty() && i < work.keys.size(); ++i) {
        if (const auto added = groups.emplace(work.keys[i]); added.second)
          survey.keys.push_back(*added.first);
      }
      if (work.batch.faults.empty()) return;
      if (!faults) faults = create_staged(recipe_, job_.context.env(), survey.faults_file);
      write_frame(*faults, 0, packed(work.batch.faults));
      fault_count += work.batch.faults.size();
      goes_on = fault_count <= recipe_.tolerated_faults && !has_fatal_fault(work.batch);
    };
    read([&](Work& work, Turn& turn) {
      bool wants_more = false;
      turn.in_order(booking, [&] {
        book(work);
        wants_more = goes_on;
      });
      return wants_more;
    });
    if (faults) faults->close();
    const auto* of_range = dynamic_cast<const ByteRangeReader*>(reader.get());
    if (goes_on) survey.rest = of_range != nullptr ? of_range->rest() : Position();
    survey.losses = job_.table.source(source_).input.losses();
    survey.misfits = keys_.misfits();
    return survey;
  }

  Written copy() {
    const std::unique_ptr<Writer> writer = stager_.open(task_.number);
    read([&](Work& work, Turn& turn) {
      writer->write(work.records, turn);
      return true;
    });
    writer->finish();
    return {stager_.files()};
  }

  void deal(File& out) {
    Dealer dealer(out, task_.number, recipe_.partitions, budget_.streaming_memory() / 2);
    SortedOutput sorted(keys_, recipe_.unique, nowhere_, budget_.threads);
    uint64_t record = task_.share.value_or(Share()).first_record;
    const Gate dealing;
    read([&](Work& work, Turn& turn) {
      const Records& values = sorted.values(work, turn.worker());
      turn.in_order(dealing, [&] {
        for (size_t i = 0; i < values.size(); ++i, ++record) {
          if (work.keys.empty()) {
            const uint64_t piece = piece_of(record, recipe_.limits);
            dealer.add((piece - 1) % recipe_.partitions, piece_key(piece), values[i]);
          } else {
            dealer.add(partition_of(work.keys[i]), work.keys[i], values[i]);
          }
        }
      });
      return true;
    });
    dealer.finish();
  }

  Written sort(File& in) {
    const std::unique_ptr<Writer> writer = stager_.open(task_.number);
    SortedOutput sorted(keys_, recipe_.unique, *writer, budget_.threads);
    SortedStream(job_.context)
        .sort([&](const KeyedConsumer& add) { gather(in, job_.context, add); }, sorted.consumer());
    Written written{stager_.files(), sorted.duplicates()};
    // A log's last record may lack its line end, which a writer adds only if another follows.
    if (recipe_.form == Recipe::Form::parts && target_.format->traits.extensible &&
        task_.number + 1 < recipe_.partitions) {
      Records follower;
      follower.end_record();
      Turn alone;
      writer->write(follower, alone);
    }
    writer->finish();
    return written;
  }

  Written split(File& in) {
    std::vector<std::vector<std::string>> groups;
    Grouper grouper(
        0, {.start = [&](std::vector<std::string> values) { groups.push_back(std::move(values)); }},
        job_.context);
    gather(in, job_.context, std::bind_front(&Grouper::add, &grouper));
    grouper.finish();
    // With no columns to split by, each group is one piece, and its value is the piece's number.
    const bool is_by_count = recipe_.by.empty();
    const PieceLimits limits = is_by_count ? PieceLimits() : recipe_.limits;
    parallel_for(budget_.threads, groups.size(), [&](size_t group, Turn&) {
      Series series(limits, [&](uint64_t number) {
        return is_by_count ? stager_.open(unpacked<uint64_t>(groups[group].front()))
                           : stager_.open(number, groups[group]);
      });
      Turn alone;
      grouper.replay(group, [&](RecordSpan records) { series.write(records, alone); });
      series.finish();
    });
    return {stager_.files()};
  }

 private:
  // Dealing needs the values of a SortedOutput, and writes none.
  struct Nowhere final : Writer {
    void write(RecordSpan /*records*/, Turn& /*turn*/) override {}
    void finish() override {}
  };

  // As encode_group_keys() spells one value.
  static std::string piece_key(uint64_t piece) { return char{sizeof piece} + packed(piece); }

  void read(const std::function<bool(Work&, Turn&)>& consume) {
    Keyer keyer;
    if (!recipe_.keys.empty()) keyer = keys_.keyer();
    if (!recipe_.by.empty()) {
      keyer = [&](Batch& batch, Records& out) { encode_group_keys(batch, recipe_.by, out); };
    }
    Feed feed(job_.table, Pass::last, recipe_.block_size, source_, source_ + 1);
    feed.limit(task_.share.value_or(Share()).range);
    read_all(feed, budget_.threads, [&](Work& work, Turn& turn) {
      prepare(work, job_.table, keyer, encoder_.get());
      return consume(work, turn);
    });
  }

  [[nodiscard]] size_t partition_of(std::string_view key) const {
    if (recipe_.action == Recipe::Action::split) {
      return std::hash<std::string_view>()(key) % recipe_.partitions;
    }
    const auto after = std::ranges::partition_point(recipe_.fences, [&](const Fence& fence) {
      const int order = fence.key.compare(key);
      return order < 0 || (order == 0 && fence.share <= task_.number);
    });
    return static_cast<size_t>(after - recipe_.fences.begin());
  }

  const Recipe& recipe_;
  const Task& task_;
  Job& job_;
  const Budget& budget_;
  size_t source_;
  Keys keys_;
  Target target_;
  std::unique_ptr<Encoder> encoder_;
  Stager stager_;
  Nowhere nowhere_;
};

}  // namespace

void run_task(const Recipe& recipe, const Task& task, Job& job, size_t source, Observer& observer,
              File& in, File& out) {
  Worker worker(recipe, task, job, source);
  if (task.kind == Task::Kind::deal) {
    worker.deal(out);
  } else if (task.kind == Task::Kind::survey) {
    // The coordinator has made the notes up to here itself.
    std::vector<std::string> notes;
    observer.on_note = [&](std::string_view note) { notes.emplace_back(note); };
    ShareSummary survey = worker.survey();
    observer.on_note = nullptr;
    survey.notes = std::move(notes);
    write_frame(out, 0, packed(survey));
  } else if (task.kind == Task::Kind::copy) {
    write_frame(out, 0, packed(worker.copy()));
  } else {
    write_frame(out, 0,
                packed(recipe.action == Recipe::Action::sort ? worker.sort(in) : worker.split(in)));
  }
}

}  // namespace riffle::spark
