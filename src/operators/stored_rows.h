#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "io/spill.h"
#include "operators/packed_row.h"
#include "riffle/format.h"

namespace riffle {

// Rows that an operator has made. They can be read again as a source, so whatever can be done with
// a file can be done with a result.
class StoredRows {
  struct Page {
    Spill::Extent extent;
    uint64_t rows;
  };

 public:
  // Adds rows on one thread. It is an output for a KeyFolder.
  class Writer {
   public:
    explicit Writer(StoredRows& store) : store_(store) {}

    // The rows that follow come after those of all stretches that were begun before.
    void begin_stretch();
    void add(const Cell& cell) { pack_cell(cell, bytes_); }
    // For text that is not padded.
    void add(std::string_view text, Kind kind);
    void end_row();
    void flush();

    Arena arena;  // for the text of a row that is being made

   private:
    StoredRows& store_;
    std::vector<Page>* stretch_ = nullptr;
    Bytes bytes_;
    uint64_t rows_ = 0;
  };

  // Each call appends some packed rows to `out`, and returns their number, or 0 at the end.
  using Pages = std::function<uint64_t(Bytes& out)>;

  explicit StoredRows(Context& context);

  [[nodiscard]] Pages pages() const;
  // Has its rows be those that other processes stored. `open` starts a pass over them.
  void take_from(std::function<Pages()> open) { elsewhere_ = std::move(open); }

  // A source that reads whatever rows there are when it is opened. Messages call its records
  // `name`, such as "the groups of orders.csv". It must not outlive the store.
  std::unique_ptr<Source> as_source(Schema columns, const std::string& name) const;

 private:
  class Reader;
  class Rows;

  std::function<Pages()> elsewhere_;
  Spill spill_;
  std::mutex mutex_;
  std::deque<std::vector<Page>> stretches_;
};

}  // namespace riffle
