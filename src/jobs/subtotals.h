#pragma once

#include "riffle/format/batch.h"

namespace riffle {

// For a job that adds records up, and so would count those of a subtotal twice. Fails if the batch,
// which is as the filter left it, has one.
void refuse_subtotals(const Batch& batch);

}  // namespace riffle
