#pragma once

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
  explicit NearMisses(Context& context);

  // `columns` are those of the key.
  void add_candidates(const Batch& batch, std::span<const size_t> columns);
  void add_unmatched(const Batch& batch, std::span<const uint32_t> rows,
                     std::span<const size_t> columns);

  // The first unmatched key that is near a candidate.
  [[nodiscard]] std::optional<std::string> first() const;

 private:
  struct Unmatched {
    uint64_t loose_hash;
    std::string text;
  };

  Spill spill_;
  std::mutex mutex_;
  std::vector<Spill::Extent> candidates_;  // their loose hashes
  std::map<RowId, Unmatched> unmatched_;
};

}  // namespace riffle
