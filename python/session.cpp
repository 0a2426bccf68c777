#include "session.h"

#include <chrono>
#include <future>

#include "riffle/jobs.h"
#include "riffle/text.h"

namespace riffle::python {

nb::str to_str(std::string_view text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape"));
}

nb::object to_report(const Report& report) {
  const nb::object counts = nb::module_::import_("json").attr("loads")(to_str(to_json(report)));
  return nb::module_::import_("riffle._report").attr("Report")(counts);
}

void Session::attach(JobOptions& options, bool /*writes_data*/) {
  if (!quiet) options.observer.on_note = [this](std::string_view note) { hold(note); };
  options.observer.on_fault = [this](std::string_view fault) { hold(fault); };
  options.observer.stop = stop_.get_token();
  attached = options;
}

cli::ExitStatus Session::conclude(const Report& counts) {
  report = counts;
  return cli::kDone;
}

void Session::hold(std::string_view message) {
  const std::scoped_lock lock(mutex_);
  messages_.push_back(printable(message));
}

void Session::log() {
  std::unique_lock lock(mutex_);
  const std::vector<std::string> messages = std::exchange(messages_, {});
  lock.unlock();
  if (messages.empty()) return;
  const nb::object logger = nb::module_::import_("logging").attr("getLogger")("riffle");
  for (const std::string& message : messages) logger.attr("warning")("%s", to_str(message));
}

void Session::run(const std::function<void()>& job) {
  constexpr std::chrono::milliseconds kPatience(50);
  std::future<void> done = std::async(std::launch::async, [&] {
    try {
      job();
    } catch (const Error& error) {
      if (attached && !attached->report_path.empty()) report_failure(*attached, error);
      throw;
    }
  });
  const auto has_ended = [&] {
    const nb::gil_scoped_release others_may_run;
    return done.wait_for(kPatience) == std::future_status::ready;
  };
  try {
    for (bool is_last = false; !is_last; log()) {
      is_last = has_ended();
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    }
  } catch (...) {
    stop_.request_stop();
    while (!has_ended()) continue;
    throw;
  }
  done.get();
}

}  // namespace riffle::python
