#pragma once

#include <string_view>

#include "pipeline/feed.h"

// The rows of a table as its steps and its limit leave them.

namespace riffle {

// Takes decoded work through the table's steps, and shows `consume` the outcome: once, or part by
// part if a step has made too many rows for one batch. Returns whether it wants more.
bool step_through(const Table& table, Work& work, Turn& turn, const WorkConsumer& consume);

// Whether a consumer may be shown batches that have vectors.
enum class Vectors { spelled, kept };

// As read_all(), but with each batch stepped through, and no further than the table's limit or
// its share.
void read_rows(const Table& table, Pass pass, std::string_view phase, const WorkConsumer& consume,
               Vectors vectors = Vectors::spelled);

}  // namespace riffle
