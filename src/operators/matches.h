#pragma once

#include <optional>
#include <vector>

#include "io/spill.h"
#include "operators/row_id.h"
#include "sort/sorter.h"

namespace riffle {

// What a sort by key found for the rows of a table, kept in the order of those rows. The table can
// then be read again and meet its matches, so its records never have to be sorted.
class Matches {
 public:
  // Gathers some matches on one thread. It is an output for a KeyFolder.
  class Collector {
   public:
    Collector(Matches& matches, size_t worker) : matches_(matches), worker_(worker) {}

    void begin_stretch() {}
    // A row's matches are ordered by `rank`, which may be empty where it has only one.
    void add(RowId row, RowId rank, std::string_view match);
    void flush();

   private:
    Matches& matches_;
    size_t worker_;
  };

  // Reads the matches of rows that ascend.
  class Cursor {
   public:
    Cursor(const Matches& matches, RowId first);

    // The row's next match, which is padded and lasts until the next call.
    std::optional<std::string_view> next(RowId row);

   private:
    const Matches& matches_;
    size_t next_page_;
    Bytes scratch_;
    std::string_view unread_;
    RowId last_owner_;
  };

  Matches(Context& context, uint64_t memory);

  // Called once every collector is flushed, and before any cursor is made.
  void finish();
  // In place of that, for a caller that keeps them itself. Each key is a row's id and any rank.
  Sorter& sorter() { return *sorter_; }

 private:
  struct Page {
    RowId last_row;
    Spill::Extent extent;
  };
  struct Worker {
    Records keys;
    Records values;
  };

  void store(const Items& sorted, Turn& turn);

  Context& context_;
  std::optional<Sorter> sorter_;
  std::vector<PerWorker<Worker>> workers_;
  Gate gate_;
  Spill spill_;
  std::vector<Page> pages_;
};

}  // namespace riffle
