#pragma once

#include <functional>
#include <future>
#include <memory>

#include "formats/arrow/owned.h"

namespace riffle::arrow_c {

// What makes the record batches of a stream.
class Producer {
 public:
  // Waits while the consumer is behind, and throws once it has gone. One call at a time.
  using Deliver = std::function<void(Owned<ArrowArray>)>;

  virtual ~Producer() = default;

  [[nodiscard]] virtual Owned<ArrowSchema> schema() const = 0;
  // As prefer_string_views() says. Called only before run().
  virtual void prefer_views() = 0;
  // Called at most once, on a thread of its own, when the first batch is asked for.
  virtual Report run(const Deliver& deliver) = 0;
  // Has run() throw soon. Called from another thread.
  virtual void stop() = 0;
};

// Makes `out` a stream that owns the producer. The result is as for read_arrow().
std::future<Report> export_stream(std::unique_ptr<Producer> producer, ArrowArrayStream* out);

}  // namespace riffle::arrow_c
