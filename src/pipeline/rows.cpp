#include "pipeline/rows.h"

#include <algorithm>
#include <atomic>
#include <iterator>
#include <utility>
#include <vector>

namespace riffle {
namespace {

// Hands a part the faults that lie before its end, so that they are booked in the input's order.
void move_faults(Batch& from, Batch& part) {
  const uint64_t end = part.size() == 0 ? 0 : part.line(part.size() - 1);
  const auto later = std::ranges::stable_partition(
      from.faults, [&](const Fault& fault) { return fault.line <= end; });
  std::move(from.faults.begin(), later.begin(), std::back_inserter(part.faults));
  from.faults.erase(from.faults.begin(), later.begin());
}

// The work itself comes last, with its counts and no rows.
bool consume_parts(const Table& table, Work& work, size_t next_step, Turn alone,
                   const WorkConsumer& consume) {
  const auto fill = std::exchange(work.batch.overflow, nullptr);
  Work part{.reader = work.reader};
  while (fill(part.batch)) {
    move_faults(work.batch, part.batch);
    table.steps.apply(part.batch, next_step);
    if (!consume(part, alone) || has_fatal_fault(part.batch)) return false;
  }
  work.batch.pick_rows({});
  return consume(work, alone);
}

// Ends a table just after its last wanted row, as if nothing further had been read.
class Cutter {
 public:
  Cutter(const Table& table, uint64_t limit) : table_(table), wanted_(limit) {}

  bool pass_on(Work& work, Turn& turn, const WorkConsumer& consume) {
    Batch& batch = work.batch;
    std::vector<uint64_t> lines;
    for (size_t row = 0; row < batch.size(); ++row) lines.push_back(batch.line(row));
    for (const Fault& fault : batch.faults) lines.push_back(fault.line);
    table_.apply_steps(batch);

    bool is_late = false;
    uint64_t wanted = 0;
    turn.in_order(gate_, [&] {
      is_late = is_done_;
      wanted = wanted_;
      is_done_ |= batch.size() >= wanted;
      if (!is_done_) wanted_ -= batch.size();
    });
    if (is_late) return false;
    if (batch.size() < wanted) return consume(work, turn);
    cut(work, wanted, lines);
    consume(work, turn);
    return false;
  }

 private:
  // `lines` are those of the records that were read.
  static void cut(Work& work, size_t count, const std::vector<uint64_t>& lines) {
    Batch& batch = work.batch;
    const uint64_t end = count == 0 ? 0 : batch.line(count - 1);
    batch.keep_rows([&](size_t row) { return row < count; });
    std::erase_if(batch.faults, [&](const Fault& fault) { return fault.line > end; });
    const auto read = static_cast<uint64_t>(
        std::ranges::count_if(lines, [&](uint64_t line) { return line <= end; }));
    // Some formats give several records one line.
    work.read = std::max<uint64_t>(read, count + batch.faults.size());
    batch.omitted = {.filtered = work.read - count - batch.faults.size()};
    work.is_cut = true;
  }

  const Table& table_;
  Gate gate_;
  uint64_t wanted_;
  bool is_done_ = false;
};

void read_share(const Table& table, const TableShare& share, Pass pass,
                const WorkConsumer& consume) {
  const Budget& budget = table.context.budget();
  Feed feed(table, pass, budget.block_size, share.source, share.source + 1);
  feed.limit(share.range);
  feed.lead_to_steps();
  const WorkConsumer renumber = [&](Work& work, Turn& turn) {
    work.batch.source_number = share.number;
    return consume(work, turn);
  };
  std::atomic<bool> is_stopped = false;
  read_all(feed, budget.threads, [&](Work& work, Turn& turn) {
    const bool goes_on = step_through(table, work, turn, renumber) && !has_fatal_fault(work.batch);
    if (!goes_on) is_stopped = true;
    return goes_on;
  });
  if (!is_stopped) share.on_end(feed.rest());
}

}  // namespace

bool step_through(const Table& table, Work& work, Turn& turn, const WorkConsumer& consume) {
  const size_t next_step = table.apply_steps(work.batch);
  if (!work.batch.overflow) [[likely]] {
    return consume(work, turn);
  }
  // Parts would pass each gate more than once. So they have the pipeline to themselves, behind a
  // gate that no other work passes.
  static constexpr Gate kAlone;
  bool wants_more = false;
  turn.in_order(kAlone, [&] {
    wants_more = consume_parts(table, work, next_step, Turn(turn.worker()), consume);
  });
  return wants_more;
}

void read_rows(const Table& table, Pass pass, std::string_view phase, const WorkConsumer& consume,
               Vectors vectors) {
  const WorkConsumer pass_on = [&](Work& work, Turn& turn) {
    if (vectors == Vectors::spelled) work.batch.spell_vectors();
    return consume(work, turn);
  };
  if (table.share) return read_share(table, *table.share, pass, pass_on);
  const Budget& budget = table.context.budget();
  table.context.begin_phase(phase, input_size(table));
  Feed feed(table, pass, budget.block_size, 0, table.source_count());
  feed.lead_to_steps();
  Cutter cutter(table, table.limit.value_or(0));
  read_all(feed, budget.threads, [&](Work& work, Turn& turn) {
    return table.limit ? cutter.pass_on(work, turn, pass_on)
                       : step_through(table, work, turn, pass_on);
  });
}

}  // namespace riffle
