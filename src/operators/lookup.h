#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "operators/keyed_rows.h"
#include "operators/match_keys.h"
#include "operators/matches.h"

namespace riffle {

// Finds the right table's rows for the left's. It is a hash table if they fit the memory, and
// otherwise the outcome of sorting both sides' keys; the matches are the same. Thread-safe.
//
// A right row is its id, packed, and then whatever its caller put after that.
class Lookup {
 public:
  // The matches of one batch, whose rows are asked about in order.
  class Cursor {
   public:
    virtual ~Cursor() = default;
    // If no row has several matches, sets each one's, or null, and returns true. They last as those
    // of next() do, which is then not needed.
    virtual bool take_only_matches(std::vector<std::string_view>& /*out*/) { return false; }

    // Appends the row's next matches, at most `most`. They are padded, and last as long as `arena`.
    virtual void next(size_t row, size_t most, std::vector<std::string_view>& out,
                      Arena& arena) = 0;
  };

  struct Request {
    const Table& left;
    const MatchKeys& keys;   // the left's
    bool wants_all_matches;  // otherwise one is enough
    // If set, it is given each right row that no left row matches, in their order.
    std::function<void(std::string_view)> on_unmatched;
  };

  // Among Matches, the unmatched right rows are those of this row, which no table has.
  static constexpr RowId kNoRow{RowId::kMostSources, 0};

  // Takes the right's rows, which have all been added. It may read the left table.
  static std::unique_ptr<Lookup> make(std::unique_ptr<KeyedRows> right, const Request& request);

  virtual ~Lookup() = default;

  // `keys` has one for each row. The batch must outlive the cursor.
  [[nodiscard]] virtual std::unique_ptr<Cursor> look_up(const Batch& batch,
                                                        const Records& keys) const = 0;

  // Once every left row has been looked up.
  [[nodiscard]] virtual uint64_t matched_right_rows() const = 0;
  // Which those are, in the order in which they were added. Only a hash table can tell.
  [[nodiscard]] virtual std::vector<bool> matched_marks() const { return {}; }
};

// The two halves of the way beyond memory. The first reads the left table, and adds its keys to a
// sort that has the right's rows. The second returns how many of those were matched.
void add_left_keys(const Lookup::Request& request, Sorter& sorter);
uint64_t pair_off(const Lookup::Request& request, Sorter& sorter, Matches& matches);

}  // namespace riffle
