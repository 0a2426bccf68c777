#pragma once

#include <nanobind/nanobind.h>

#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "console.h"

namespace riffle::python {

namespace nb = nanobind;

// Invalid bytes become surrogate escapes, as they do in file names.
nb::str to_str(std::string_view text);
nb::object to_report(const Report& report);

// Stands between a job and Python, in place of the terminal. A job's threads never take the GIL:
// what they say waits here for a thread that has it.
class Session final : public cli::Console {
 public:
  void attach(JobOptions& options, bool writes_data) override;
  cli::ExitStatus conclude(const Report& counts) override;
  void print(std::string_view text) override { printed += text; }
  [[nodiscard]] size_t screen_width() const override { return 0; }
  void tell(std::string_view /*message*/) override {}

  // These need the GIL.

  // Runs a job on a thread of its own and without the GIL, and stops it on Ctrl-C.
  void run(const std::function<void()>& job);
  // Hands the job's notes and faults so far to the logger.
  void log();

  std::optional<JobOptions> attached;
  std::optional<Report> report;
  std::string printed;

 private:
  void hold(std::string_view message);

  std::stop_source stop_;
  std::mutex mutex_;
  std::vector<std::string> messages_;
};

}  // namespace riffle::python
