#pragma once

#include <string>
#include <vector>

#include "riffle/compare.h"
#include "riffle/jobs.h"
#include "riffle/totals.h"

// The jobs of the headers above on Apache Spark, with the same results. Inputs and outputs must lie
// on storage that every executor sees. Executors run the calling program itself, so they have its
// options and its formats.

namespace riffle::spark {

struct Cluster {
  std::string master;
  std::vector<std::string> conf;  // KEY=VALUE
  // The arguments with which this program calls serve(), with the same options as the job's.
  std::vector<std::string> task_arguments;
};

Report sort(const SortOptions& options, const Cluster& cluster);
Report concat(const JobOptions& options, const Cluster& cluster);
Report convert(const JobOptions& options, const Cluster& cluster);
Report split(const SplitOptions& options, const Cluster& cluster);
Report join(const JoinOptions& options, const Cluster& cluster);
Report diff(const DiffOptions& options, const Cluster& cluster);
Report dedupe(const DedupeOptions& options, const Cluster& cluster);
Report group(const GroupOptions& options, const Cluster& cluster);

// On an executor: does the one task that standard input holds, and answers on standard output.
// The first serves sort, concat, convert and split.
void serve(JobOptions options);
void serve(JoinOptions options);
void serve(DiffOptions options);
void serve(DedupeOptions options);
void serve(GroupOptions options);

}  // namespace riffle::spark
