#pragma once

#include <cstdint>
#include <optional>

#include "jobs/job.h"
#include "riffle/spark.h"

// Each of these throws a usage Error for what cannot work on Spark.

namespace riffle::spark {

// `right` is the input of a second table, if there is one.
void refuse_unworkable(const JobOptions& options, const Cluster& cluster,
                       const InputOptions* right = nullptr);
// For what the inputs turn out to be.
void refuse_unworkable(const Table& table);
// For a format whose files cannot be written apart from each other.
void refuse_unworkable(const Format& output);

// The one among the cluster's settings, if there is one.
std::optional<uint64_t> given_task_size(const Cluster& cluster);

}  // namespace riffle::spark
