#pragma once

#include <span>
#include <vector>

#include "engines/spark/messages.h"

namespace riffle::spark {

// One table, cut into the shares that tasks read.
class Shares {
 public:
  struct Entry {
    Share share;
    size_t source = 0;         // in the table
    uint64_t lines_above = 0;  // in that source, once the shares before it have been read
  };

  // `number` is the table's in the job. The table must outlive them.
  Shares(const Table& table, size_t number) : table(table), number(number) {}

  // Adds the table's inputs, cut where records probably start.
  void cut_inputs(uint64_t task_size);
  // Adds the files that hold the rows of its last source.
  void add_rows(std::span<const Staged> files);

  // Starts a share where the one before it stopped. Returns whether that is a change.
  bool follow(size_t share, Position rest);
  // Whether the share is of the same source as the one before it.
  [[nodiscard]] bool continues(size_t share) const {
    return share > 0 && entries[share].source == entries[share - 1].source;
  }

  // Whether its recipe leaves out some inputs, as it does to spare each task a look at all of them.
  [[nodiscard]] bool omits_inputs() const { return examples_.size() < table.inputs.files.size(); }
  void omit_no_inputs();
  [[nodiscard]] TableRecipe recipe() const;
  [[nodiscard]] std::vector<Origin> origins() const;

  const Table& table;
  const size_t number;
  std::vector<Entry> entries;
  bool is_cut_short = false;  // a fault stopped a preview, and later shares are gone

 private:
  [[nodiscard]] InputFile file(size_t place) const;
  void cut(Share share, size_t source, uint64_t task_size);

  std::vector<InputFile> examples_;
};

}  // namespace riffle::spark
