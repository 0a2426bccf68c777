#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "jobs/result.h"
#include "operators/lookup.h"
#include "operators/matches.h"
#include "operators/near_misses.h"
#include "riffle/compare.h"
#include "riffle/totals.h"

// The jobs that match or total, a phase at a time, for an engine that shares them out. Each of its
// processes makes the same job, and runs one phase on a share of a table or on a range of keys.

namespace riffle {

struct JobSetup {
  Job::Writes writes = Job::Writes::one_output;
  std::array<InferenceCache, 2> inferred;  // of each table
};

class PhasedJob {
 public:
  using Counter = std::atomic<uint64_t>;

  virtual ~PhasedJob() = default;

  virtual Job& job() = 0;
  // All that the phases count. A phase must start with the sums of those before it.
  virtual std::vector<Counter*> counters() = 0;

  // The first phase: adds keyed records for the rows of the numbered table to a sort.
  virtual void read(size_t table, Sorter& sorter) = 0;
  // The start of such a record's key. Records that have the same one must meet in the next phase.
  [[nodiscard]] virtual std::string_view key_of(const Item& item) const { return item.key(); }

  // After all phases: settles the accounts, and returns the counts for Job::commit().
  virtual Report conclude() = 0;
};

// Makes a table of its own.
class FoldingJob : public PhasedJob {
 public:
  // Stores the result's rows for the keys in the sort.
  virtual void fold(Sorter& sorter) = 0;
  virtual Result& result() = 0;
  // Once the result has all its rows.
  virtual Table& shape_result() = 0;
};

// Finds matches for the rows of its first table, which it then reads again and writes.
class MatchingJob : public PhasedJob {
 public:
  virtual void match(Sorter& sorter, Matches& matches) = 0;
};

class PhasedDedupe : public MatchingJob {
 public:
  // Gives the table its last step. `keep_matched` drops the rows of a batch that have no match.
  virtual void keep(std::function<void(Batch&)> keep_matched) = 0;
};

// Of each key, the right's records must enter the sort before the left's.
class PhasedJoin : public MatchingJob {
 public:
  using RowUser = std::function<void(std::string_view row)>;

  // About the memory that a hash table of the right's records would take, once they are read.
  [[nodiscard]] virtual uint64_t right_size() const = 0;
  // For a join that does not keep the right's unmatched rows. It takes the place of match().
  virtual std::unique_ptr<Lookup> look_in(std::unique_ptr<KeyedRows> right) = 0;
  // One of the counters, to which match() adds.
  virtual Counter& matched_right_rows() = 0;

  [[nodiscard]] virtual bool keeps_right() const = 0;
  // `produce` passes on the matches of Lookup::kNoRow.
  virtual void store_unmatched(const std::function<void(const RowUser&)>& produce) = 0;
  virtual StoredRows& unmatched() = 0;

  // Gives the left table its last steps. The lookup must outlive the passes over it.
  virtual void join(const Lookup& lookup) = 0;
  // Passes before this count for nothing.
  virtual void begin_last_pass() = 0;
  virtual NearMisses& near_misses() = 0;
};

// The options must outlive the job.
std::unique_ptr<FoldingJob> in_phases(const GroupOptions& options, JobSetup setup);
std::unique_ptr<FoldingJob> in_phases(const DiffOptions& options, JobSetup setup);
std::unique_ptr<PhasedDedupe> in_phases(const DedupeOptions& options, JobSetup setup);
std::unique_ptr<PhasedJoin> in_phases(const JoinOptions& options, JobSetup setup);

}  // namespace riffle
