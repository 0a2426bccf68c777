#pragma once

#include <atomic>
#include <map>
#include <span>
#include <vector>

#include "infer/nested_profile.h"
#include "riffle/format/context.h"

namespace riffle {

// Whether its values may be nested in a way that only they can tell.
bool may_have_unknown_fields(const Column& column);

// Finds the fields of those output columns that hold nothing but nested values. Others cost it
// next to nothing.
class NestedColumns {
 public:
  explicit NestedColumns(const Schema& output);

  // As in NestedProfile, for the numbered column.
  void admit(size_t column, const Column& declared);
  // `places` has the batch's column for each of the output's. Each of a pipeline's threads may
  // call it at once.
  void add(const Batch& batch, std::span<const size_t> places, Turn& turn);
  // Gives each such column its type, or else makes it a string, with a note.
  void conclude(Schema& output, Context& context) const;

 private:
  std::vector<std::atomic<bool>> is_ruled_out_;
  std::map<size_t, NestedProfile> declared_;
  Gate gate_;
  std::map<size_t, NestedProfile> whole_;  // changes only in order
};

}  // namespace riffle
