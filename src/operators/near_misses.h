#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/spill.h"
#include "operators/row_id.h"
#include "riffle/format/batch.h"

namespace riffle {

// Finds out whether keys that matched nothing would have, but for their case, spaces or leading
// zeros. It tries the first thousand. Thread-safe.
class NearMisses {
 public:
  struct Unmatched {
    uint64_t loose_hash = 0;
    std::string text;
  };
  // Shows its argument the loose hashes of all candidates, some at a time. They are padded.
  using Candidates = std::function<void(const std::function<void(std::string_view)>&)>;

  explicit NearMisses(Context& context);

  // `columns` are those of the key.
  void add_candidates(const Batch& batch, std::span<const size_t> columns);
  void add_unmatched(const Batch& batch, std::span<const uint32_t> rows,
                     std::span<const size_t> columns);

  // The first unmatched key that is near a candidate.
  [[nodiscard]] std::optional<std::string> first() const;

  // For putting together what several processes have found. These are not thread-safe.
  [[nodiscard]] const Candidates& candidates() const { return read_candidates_; }
  void take_candidates_from(Candidates read) { read_candidates_ = std::move(read); }
  [[nodiscard]] std::vector<Unmatched> unmatched() const;
  // Each comes after all that were added before.
  void append_unmatched(std::span<const Unmatched> keys);

 private:
  void read_own_candidates(const std::function<void(std::string_view)>& use) const;

  Candidates read_candidates_;
  Spill spill_;
  std::mutex mutex_;
  std::vector<Spill::Extent> candidates_;  // their loose hashes
  std::map<RowId, Unmatched> unmatched_;
};

}  // namespace riffle
