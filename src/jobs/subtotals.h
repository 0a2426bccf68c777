#pragma once

#include "jobs/job.h"

namespace riffle {

// For a job that adds records up, and so would count those of a subtotal twice. Fails if an input
// has one, unless the user has said with a filter which records count.
void refuse_subtotals(const Job& job);

}  // namespace riffle
