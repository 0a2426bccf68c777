#pragma once

#include "formats/jsonl/object_source.h"

namespace riffle::jsonl {

// Settles the source's columns, which are the keys of all its good records. That costs a pass,
// unless the options ask for the head or a sample, the head has all that the job needs, or the
// job allows a guess.
void find_columns(ObjectSource& source);

}  // namespace riffle::jsonl
