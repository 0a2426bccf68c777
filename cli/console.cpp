#include "console.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "help.h"
#include "riffle/env.h"
#include "riffle/jobs.h"
#include "riffle/text.h"

namespace riffle::cli {
namespace {

// There is nowhere to report that stderr has failed.
void write_error(std::string_view text) { (void)std::fwrite(text.data(), 1, text.size(), stderr); }

// 0 if the descriptor is no terminal, or one that does not tell.
size_t stated_width(int descriptor) {
  winsize size{};
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

bool waits_for_typing(const InputOptions& input) {
  const bool reads_stdin =
      input.paths.empty() ? input.files_from.empty() : std::ranges::count(input.paths, "-") > 0;
  return reads_stdin && isatty(STDIN_FILENO) != 0;
}

std::string progress_line(const Progress& progress, size_t width) {
  if (progress.total == 0 && progress.done == 0) return std::string(progress.phase);
  if (progress.total == 0) return fmt::format("{} {}", progress.phase, show_size(progress.done));
  constexpr size_t kLongestBar = 40;
  const uint64_t done = std::min(progress.done, progress.total);
  const size_t length = std::min(width / 2, kLongestBar);
  return fmt::format("{} [{:<{}}] {}%", progress.phase,
                     std::string(done * length / progress.total, '='), length,
                     done * 100 / progress.total);
}

std::string counts_line(const Report& report) {
  std::string line = fmt::format("{} read", counted(report.read, "record"));
  if (!report.outputs.empty())
    line += fmt::format(", {} written", fmt::group_digits(report.written));
  if (report.outputs.size() > 1) line += " to " + counted(report.outputs.size(), "file");
  for (const auto& [count, what] : {std::pair(report.rejected, "rejected"),
                                    {report.filtered, "filtered out"},
                                    {report.duplicates, "dropped as duplicates"},
                                    {report.empty, "empty"},
                                    {report.skipped, "skipped"}}) {
    if (count > 0) line += fmt::format(", {} {}", fmt::group_digits(count), what);
  }
  return line;
}

}  // namespace

size_t terminal_width(int descriptor) {
  constexpr size_t kUsualWidth = 80;
  const size_t width = stated_width(descriptor);
  return width == 0 && isatty(descriptor) != 0 ? kUsualWidth : width;
}

size_t Console::screen_width_for(const OutputOptions& options) const {
  const bool is_plain = (options.path.empty() || options.path == "-") && options.format.empty();
  return is_plain ? screen_width() : 0;
}

bool wants_colour() {
  const auto value_of = [](const char* name) {
    const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): none is ever set
    return std::string_view(value == nullptr ? "" : value);
  };
  return value_of("NO_COLOR").empty() && value_of("TERM") != "dumb";
}

void print(std::string_view text) { Env::system().standard_output()->write(text); }

void Console::attach(JobOptions& options, bool writes_data) {
  if (!options.report_path.empty()) reporting_job_ = options;
  start_ = Clock::now();
  next_drawing_ = start_ + std::chrono::seconds(1);
  options.observer.on_note = [this](std::string_view text) {
    if (!quiet && (width_ == 0 || notes_.admits(text))) say("note: ", text);
  };
  options.observer.on_fault = [this](std::string_view text) { say("", text); };
  if (waits_for_typing(options.input)) {
    tell("Reading what you type, as no input file is named. Ctrl-D ends it, Ctrl-C stops.");
  }
  // A bar would be drawn over the data if that goes to the terminal too.
  const std::string& path = options.output.path;
  const bool shares_screen =
      (path.empty() || path == "-") && isatty(STDOUT_FILENO) != 0 && writes_data;
  if (width_ > 0 && !shares_screen && !quiet) {
    options.observer.on_progress = [this](const Progress& progress) { draw(progress); };
  }
}

void Console::say(std::string_view label, std::string_view message) {
  constexpr size_t kIndent = 2;
  std::string text = fmt::format("{}{}", label, printable(message));
  // Left to itself, a terminal breaks lines in the middle of words.
  if (const size_t width = width_ > 0 ? stated_width(STDERR_FILENO) : 0; width > kIndent) {
    text = wrapped(text, width, kIndent);
  }
  if (bar_length_ > 0) write_error(fmt::format("\r{:{}}\r", "", std::exchange(bar_length_, 0)));
  write_error(text + '\n');
}

void Console::sum_up_notes() {
  for (const std::string& summary : notes_.take_summaries()) say("note: ", summary);
}

void Console::print(std::string_view text) {
  sum_up_notes();
  cli::print(text);
}

ExitStatus Console::fail(const Error& error) {
  sum_up_notes();
  say("riffle: ", error.what());
  try {
    if (reporting_job_) report_failure(*reporting_job_, error);
  } catch (const std::exception& second) {
    if (std::string_view(second.what()) != error.what()) say("riffle: ", second.what());
  }
  return error.kind() == Error::Kind::usage ? kWrongUsage : kFailed;
}

void Console::tell(std::string_view message) {
  if (width_ > 0 && !quiet) say("", message);
}

void Console::draw(const Progress& progress) {
  const Clock::time_point now = Clock::now();
  if (now < next_drawing_) return;
  next_drawing_ = now + std::chrono::milliseconds(100);
  const std::string line = progress_line(progress, width_).substr(0, width_ - 1);
  bar_length_ = std::max(bar_length_, line.size());
  write_error(fmt::format("\r{:{}}", line, bar_length_));
}

ExitStatus Console::conclude(const Report& report) {
  const std::chrono::duration<double> elapsed = Clock::now() - start_;
  sum_up_notes();
  tell(fmt::format("{} in {:.2f} s", counts_line(report), elapsed.count()));
  return report.rejected > 0 ? kDoneWithRejects : kDone;
}

}  // namespace riffle::cli
