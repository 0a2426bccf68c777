#pragma once

#include <functional>

#include "riffle/spark.h"
#include "shared_options.h"

namespace riffle::cli {

// Lets a writing command run as `job`, on Spark. `judge` may change the status of one that is done.
template <class Options>
void add_spark_options(Command& command, Options& options,
                       Report (*job)(const Options&, const spark::Cluster&),
                       std::function<ExitStatus(const Report&, ExitStatus)> judge = nullptr) {
  struct Choice {
    spark::Cluster cluster;
    bool is_wanted = false;
    bool is_task = false;
  };
  auto& choice = command.state<Choice>();
  command.group("Spark");
  command.value(
      "--spark", "MASTER",
      [&choice](const std::string& master) {
        choice.cluster.master = master;
        choice.is_wanted = true;
      },
      "Run on this Spark master, such as yarn or spark://host:7077");
  command.list("--spark-conf", "KEY=VALUE", choice.cluster.conf, "A setting for Spark");
  command.group("");
  command.flag("--spark-task", choice.is_task, "For executors: do one task of this job");

  command.run = [&options, &choice, job, judge = std::move(judge), arguments = command.arguments,
                 name = command.name, run_here = std::move(command.run)](Console& console) {
    if (choice.is_task) {
      spark::serve(options);
      return kDone;
    }
    if (!choice.is_wanted) {
      if (choice.cluster.conf.empty()) return run_here(console);
      throw Error("--spark-conf needs --spark MASTER.", Error::Kind::usage);
    }
    std::vector<std::string>& task = choice.cluster.task_arguments;
    task = {name, "--spark-task"};
    task.insert(task.end(), arguments->begin(), arguments->end());
    console.attach(options);
    const Report report = job(options, choice.cluster);
    const ExitStatus status = console.conclude(report);
    return judge ? judge(report, status) : status;
  };
}

}  // namespace riffle::cli
