#pragma once

#include <nanobind/nanobind.h>

#include <future>
#include <memory>

#include "riffle/arrow.h"
#include "session.h"

namespace riffle::python {

// What read() returns: a table for Arrow's PyCapsule interface. Each stream of it is a job of its
// own. The first is opened at once, so that read() itself raises what is wrong with the options.
class Table {
 public:
  Table(nb::tuple inputs, nb::dict keywords);

  nb::capsule schema();
  nb::capsule stream();
  // Of the last stream, once that has ended. Throws its Error.
  nb::object report();

 private:
  struct Reading;

  std::shared_ptr<Reading> open();

  nb::tuple inputs_;
  nb::dict keywords_;
  bool reads_stdin_ = false;
  std::shared_ptr<Reading> unread_;
  std::shared_ptr<Session> last_session_;
  std::shared_future<Report> last_report_;
};

}  // namespace riffle::python
