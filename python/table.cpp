#include "table.h"

#include <algorithm>
#include <cerrno>

#include "arguments.h"
#include "signatures.h"

namespace riffle::python {
namespace {

// Consumers pull from threads of their own too, which must never wait for the GIL.
bool is_python_thread() { return PyGILState_GetThisThreadState() != nullptr; }

// A consumer may hold the GIL, and the job may be reading a stream that needs it.
template <class Call>
auto without_gil(Call call) {
  if (!is_python_thread()) return call();
  const nb::gil_scoped_acquire in_case_it_is_not_held;
  const nb::gil_scoped_release others_may_run;
  return call();
}

// Polars keeps strings as views, which it would make on one thread once it had read everything. It
// requests no schema, so it is known by the module that calls. Its frame is the same either way.
bool is_called_by_polars() {
  PyObject* const globals = PyEval_GetGlobals();
  if (globals == nullptr) return false;
  const nb::str module(nb::handle(globals).attr("get")("__name__"));
  return std::string_view(module.c_str()).starts_with("polars.");
}

template <class T>
nb::capsule to_capsule(std::unique_ptr<T> exported, const char* name) {
  return {exported.release(), name, [](void* pointer) noexcept {
            const std::unique_ptr<T> owned(static_cast<T*>(pointer));
            if (owned->release != nullptr) owned->release(owned.get());
          }};
}

}  // namespace

// One job's stream, and the callbacks that pass it on.
struct Table::Reading {
  ~Reading() {
    if (stream.release != nullptr) without_gil([&] { stream.release(&stream); });
  }

  static Reading& of(ArrowArrayStream* outer) {
    return **static_cast<std::shared_ptr<Reading>*>(outer->private_data);
  }

  static int get_schema(ArrowArrayStream* outer, ArrowSchema* out) {
    ArrowArrayStream& stream = of(outer).stream;
    return stream.get_schema(&stream, out);
  }

  static int get_next(ArrowArrayStream* outer, ArrowArray* out) {
    Reading& self = of(outer);
    if (!self.attend_to_python()) return EINTR;
    const int status = without_gil([&] { return self.stream.get_next(&self.stream, out); });
    const bool has_ended = status == 0 && out->release == nullptr;
    return has_ended && !self.attend_to_python() ? EINTR : status;
  }

  static const char* get_last_error(ArrowArrayStream* outer) {
    Reading& self = of(outer);
    return self.is_interrupted ? "interrupted" : self.stream.get_last_error(&self.stream);
  }

  static void release(ArrowArrayStream* outer) {
    delete static_cast<std::shared_ptr<Reading>*>(outer->private_data);
    outer->release = nullptr;
  }

  // No exception can pass through the consumer, so Ctrl-C is pressed again for when that returns.
  bool attend_to_python() {
    if (!is_python_thread()) return true;
    const nb::gil_scoped_acquire gil;
    try {
      session->log();
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    } catch (const nb::python_error& error) {
      is_interrupted = true;
      if (error.matches(PyExc_KeyboardInterrupt)) PyErr_SetInterrupt();
    }
    return !is_interrupted;
  }

  std::shared_ptr<Session> session = std::make_shared<Session>();
  ArrowArrayStream stream{};
  std::shared_future<Report> report;
  bool is_interrupted = false;
};

Table::Table(nb::tuple inputs, nb::dict keywords)
    : inputs_(std::move(inputs)), keywords_(std::move(keywords)), unread_(open()) {}

std::shared_ptr<Table::Reading> Table::open() {
  if (reads_stdin_) throw Error("stdin (-) can be read only once.", Error::Kind::usage);
  auto reading = std::make_shared<Reading>();
  Session& session = *reading->session;
  const cli::Command command = read_command();
  set_options(command, inputs_, keywords_, session.quiet);
  command.run(session);
  reads_stdin_ = std::ranges::count(session.attached->input.paths, "-") > 0;
  session.run([&] { reading->report = read_arrow(*session.attached, &reading->stream).share(); });
  return reading;
}

nb::capsule Table::schema() {
  if (!unread_) unread_ = open();
  ArrowArrayStream& stream = unread_->stream;
  auto schema = std::make_unique<ArrowSchema>();
  if (stream.get_schema(&stream, schema.get()) != 0) throw Error(stream.get_last_error(&stream));
  return to_capsule(std::move(schema), "arrow_schema");
}

nb::capsule Table::stream() {
  std::shared_ptr<Reading> reading = unread_ ? std::move(unread_) : open();
  if (is_called_by_polars()) prefer_string_views(&reading->stream);
  last_session_ = reading->session;
  last_report_ = reading->report;
  return to_capsule(std::make_unique<ArrowArrayStream>(ArrowArrayStream{
                        Reading::get_schema, Reading::get_next, Reading::get_last_error,
                        Reading::release, new std::shared_ptr(std::move(reading))}),
                    "arrow_array_stream");
}

nb::object Table::report() {
  if (!last_session_ ||
      last_report_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    return nb::none();
  }
  last_session_->log();
  return to_report(last_report_.get());
}

}  // namespace riffle::python
