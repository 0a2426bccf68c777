#pragma once

#include <optional>
#include <vector>

#include "engines/spark/messages.h"
#include "operators/stored_rows.h"

// Rows that one task has computed, and that others read as a source.

namespace riffle::spark {

// Copies them to the staging folder, unless there are none.
std::optional<Staged> stage_rows(const StoredRows& rows, const Recipe& recipe, Env& env);

// Has `rows` be those of such files, in this order.
void adopt_rows(std::vector<Staged> files, StoredRows& rows);

}  // namespace riffle::spark
