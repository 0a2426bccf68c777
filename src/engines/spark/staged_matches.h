#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "engines/spark/shuffle.h"
#include "jobs/phases.h"

namespace riffle::spark {

// The start of the keys that Matches gives to a row.
std::string key_of_row(RowId row);

// A hash table of a join's whole right side, which the files hold.
std::unique_ptr<Lookup> look_in_whole(std::span<const SortedFile> right, PhasedJoin& job);

// The matches of a table's rows, from a sorted file for each share. A task has those of its own
// share. The coordinator has all, for the passes that infer the output's types.
class StagedMatches final : public Lookup {
 public:
  struct Part {
    SortedFile file;
    size_t share = 0;
    size_t source = 0;         // as this process numbers them
    uint64_t lines_above = 0;  // as it counts them
  };

  // `parts` are in order.
  explicit StagedMatches(std::vector<Part> parts) : parts_(std::move(parts)) {}

  [[nodiscard]] std::unique_ptr<Cursor> look_up(const Batch& batch,
                                                const Records& keys) const override;
  // The tasks that paired the rows have counted them.
  [[nodiscard]] uint64_t matched_right_rows() const override { return 0; }

  void keep_matched(Batch& batch) const;

 private:
  class Reader;

  std::shared_ptr<File> open(const Part& part) const;

  std::vector<Part> parts_;
  mutable std::mutex mutex_;
  mutable const Part* last_part_ = nullptr;
  mutable std::shared_ptr<File> last_file_;
};

}  // namespace riffle::spark
