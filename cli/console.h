#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "command.h"
#include "repeated_notes.h"
#include "riffle/error.h"
#include "riffle/options.h"
#include "riffle/report.h"

namespace riffle::cli {

// The columns of the terminal on a descriptor; 0 if it is not a terminal.
size_t terminal_width(int descriptor);

// Whether a table on the screen may have colours.
bool wants_colour();

// Writes data to stdout. Throws as the library does if that fails.
void print(std::string_view text);

// All that the program says to a person. It goes to stderr, with control characters escaped,
// and has no colours or other escape sequences. Commands talk to nothing else, so the Python
// package runs them with a console of its own.
class Console {
 public:
  virtual ~Console() = default;

  // Has the job's notes, faults and progress shown here.
  virtual void attach(JobOptions& options, bool writes_data = true);

  // On a terminal, gives the counts and the time.
  virtual ExitStatus conclude(const Report& report);

  // Gives a command's answer, on stdout.
  virtual void print(std::string_view text);
  // The columns of the terminal there; 0 if it is none.
  [[nodiscard]] virtual size_t screen_width() const { return terminal_width(1); }
  // The same if a job's output would go there as it stands, and so may be drawn as a table instead.
  [[nodiscard]] size_t screen_width_for(const OutputOptions& options) const;

  // Says why the job failed, here and in its --report.
  ExitStatus fail(const Error& error);

  void say(std::string_view label, std::string_view message);
  // Says it only on a terminal.
  virtual void tell(std::string_view message);

  bool quiet = false;

 private:
  using Clock = std::chrono::steady_clock;

  void draw(const Progress& progress);
  void sum_up_notes();

  size_t width_ = terminal_width(2);
  std::optional<JobOptions> reporting_job_;
  RepeatedNotes notes_;  // only on a terminal, so that a log has every note
  Clock::time_point start_;
  Clock::time_point next_drawing_;
  size_t bar_length_ = 0;  // the columns to blank before anything else is said
};

}  // namespace riffle::cli
