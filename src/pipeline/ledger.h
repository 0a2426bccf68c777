#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "io/transaction.h"
#include "pipeline/feed.h"
#include "riffle/error.h"
#include "riffle/report.h"

namespace riffle {

// What becomes of bad records.
struct RejectPolicy {
  bool goes_on = false;            // otherwise the first one stops the job
  std::string path;                // where they go; empty for the observer
  bool is_implied = false;         // riffle chose the path, so the file exists only if it has rows
  bool needs_good_record = false;  // fail if all records are bad
  uint64_t limit = std::numeric_limits<uint64_t>::max();
};

// Accounts for every record, and deals with the bad ones.
class Ledger {
 public:
  Ledger(RejectPolicy policy, const Table& table, Transaction& transaction);

  [[nodiscard]] const RejectPolicy& policy() const { return policy_; }

  // The work that follows is of this table, which must outlive the ledger's use.
  void turn_to(const Table& table) { tables_.push_back(&table); }

  // Books prepared work, and throws if one of its faults stops the job. Called at most once in
  // each turn.
  void settle(Work& work, Turn& turn);
  // The same, for a caller that makes one call at a time.
  void settle(Work& work) {
    Turn alone;
    settle(work, alone);
  }

  // For a process that reads only a share: settling then shows the work to `book`, in order, and
  // does nothing else. `goes_on` is the policy of the ledger that will book it in the end.
  void divert(bool goes_on, std::function<void(const Work&)> book) {
    policy_ = {.goes_on = goes_on};
    diverted_ = std::move(book);
  }

  // Forgets all work so far, which had no faults.
  void start_over() {
    report_ = {};
    made_ = 0;
    padded_ = {};
  }

  [[nodiscard]] uint64_t read() const { return report_.read; }
  // Books good records that the job has used up, and those that it has made of them. The records of
  // a ComputedSource count as made when they are settled.
  void exchange(uint64_t used, uint64_t made);

  // Adds its own counts to the job's, and completes the rejects file and the notes. Throws unless
  // the counts add up.
  Report close(Report counts);

 private:
  // The earliest of several like events, for a note.
  struct Sighting {
    uint64_t count = 0;
    size_t source = std::numeric_limits<size_t>::max();
    std::string place;
  };

  void book(const Work& work);
  void reject(const Batch& batch, const Fault& fault);
  Sink& rejects_file();
  void note_inputs_skipped_whole(const Table& table);
  void note_omissions();

  RejectPolicy policy_;
  std::vector<const Table*> tables_;  // the last is being read
  Transaction& transaction_;
  Context& context_;
  Gate gate_;
  std::function<void(const Work&)> diverted_;
  Report report_;
  uint64_t used_ = 0;
  uint64_t made_ = 0;
  bool is_cut_ = false;
  Sighting padded_;
  std::optional<Error> first_fault_;
  std::unordered_set<const Input*> with_records_;  // kept only where lines are skipped
  std::unique_ptr<Sink> rejects_;
};

[[noreturn]] void refuse_fault(const Source& source, const Fault& fault);

// Throws the earliest fault of a batch, if it has any.
void refuse_faults(const Batch& batch);

}  // namespace riffle
