// Sort and merge, which differ only in how the records come to be in order.

#include <algorithm>
#include <deque>
#include <mutex>

#include "jobs/output.h"
#include "riffle/jobs.h"
#include "sort/order_check.h"
#include "sort/shortlist.h"
#include "sort/sorted_output.h"
#include "sort/sorted_stream.h"

namespace riffle {
namespace {

class SortJob {
 public:
  explicit SortJob(const SortOptions& options)
      : options_(options),
        specs_(required_keys(options.keys)),
        job_(options, Job::Writes::one_output, Job::Shapes::columns),
        budget_(job_.context.budget()),
        keys_(specs_, job_.table),
        output_(job_, Style::like_input),
        sorted_(keys_, options.unique, output_, budget_.threads),
        works_(budget_.threads) {
    job_.table.pass_through(output_.encoder());
  }

  Report sort() {
    SortedStream(job_.context)
        .sort([&](const KeyedConsumer& add) { read(add, nullptr); }, sorted_.consumer());
    return commit();
  }

  Report merge() {
    const KeyedProducer in_turn = [&](const KeyedConsumer& add) {
      OrderCheck check(keys_, true);
      read(add, std::bind_front(&OrderCheck::verify, &check));
    };
    SortedStream(job_.context)
        .merge({in_turn, lanes(), std::bind_front(&SortJob::side_by_side, this)},
               sorted_.consumer());
    return commit();
  }

 private:
  void read(const KeyedConsumer& add, std::function<void(Work&, Turn&)> verify) {
    // Duplicates would take the places of records that are wanted.
    std::optional<Shortlist> shortlist;
    if (options_.shape.limit && !options_.unique)
      shortlist.emplace(*options_.shape.limit, add, budget_);
    // Which rows are screened out depends on timing, so none of them may be one that could be bad.
    const bool screens = shortlist && !verify && !output_.encoder().may_reject();
    const Keyer keyer = [&](Batch& batch, Records& keys) {
      keys_.encode(batch, keys);
      if (screens) shortlist->screen(batch, keys);
    };
    job_.run("sorting", {.keyer = keyer,
                         .encoder = &output_.encoder(),
                         .verify = std::move(verify),
                         .deliver =
                             [&](Work& work, Turn& turn) {
                               const Records& values = sorted_.values(work, turn.worker());
                               if (shortlist) return shortlist->add(work.keys, values, turn);
                               add(work.keys, values, turn);
                             },
                         .vectors = Vectors::kept});
    if (shortlist) past_limit_ = shortlist->finish();
  }

  // Inputs that are read side by side cannot list their rejects in order.
  [[nodiscard]] std::vector<bool> lanes() const {
    std::vector<bool> is_compressed;
    for (size_t i = 0; i < job_.table.source_count(); ++i) {
      const Source& source = job_.table.source(i);
      if (!source.format.traits.streamed || job_.ledger.policy().goes_on) return {};
      is_compressed.push_back(source.input.is_compressed());
    }
    return is_compressed;
  }

  StreamReader side_by_side(size_t block_size) {
    for (size_t i = 0; i < job_.table.source_count(); ++i) {
      feeds_.emplace_back(job_.table, Pass::last, block_size, i, i + 1);
      checks_.emplace_back(keys_, true);
    }
    job_.context.begin_phase("merging", input_size(job_.table));
    return {
        .next = [this](size_t input, size_t worker) { return feeds_[input].next(works_[worker]); },
        .decode = std::bind_front(&SortJob::decode, this)};
  }

  StreamReader::Block decode(size_t input, size_t worker, Turn& turn) {
    Work& work = works_[worker];
    feeds_[input].decode(work, turn);
    prepare(work, job_.table, keys_.keyer(), &output_.encoder());
    checks_[input].verify(work, turn);
    turn.in_order(booking_, [&] {
      const std::scoped_lock lock(ledger_mutex_);
      job_.ledger.settle(work);
    });
    return {work.keys, sorted_.values(work, worker)};
  }

  Report commit() {
    keys_.note_misfits(job_.context);
    return output_.commit(job_, {.filtered = past_limit_, .duplicates = sorted_.duplicates()});
  }

  const SortOptions& options_;
  std::vector<KeySpec> specs_;
  Job job_;
  const Budget& budget_;
  Keys keys_;
  Output output_;
  SortedOutput sorted_;
  uint64_t past_limit_ = 0;

  // For reading the inputs side by side.
  std::deque<Feed> feeds_;
  std::deque<OrderCheck> checks_;
  std::vector<PerWorker<Work>> works_;
  Gate booking_;
  std::mutex ledger_mutex_;
};

}  // namespace

Report sort(const SortOptions& options) { return SortJob(options).sort(); }

Report merge(const SortOptions& options) { return SortJob(options).merge(); }

}  // namespace riffle
