#pragma once

#include <cstdint>

#include "riffle/format/context.h"

namespace riffle {

// A job opens each input several times: for its format, its table, its spellings and its records.
// With thousands of tiny inputs that is most of the work, so those are kept in memory.

// Whether an input of this size is one to keep. If so, the job's budget is charged for it.
bool claim_tiny_file(uint64_t size, Context& context);

}  // namespace riffle
