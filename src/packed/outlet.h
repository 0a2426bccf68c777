#pragma once

#include <memory>

#include "io/transaction.h"
#include "riffle/detail/packed.h"
#include "riffle/format/context.h"

namespace riffle {

// Gives packed records to a caller's writer.
class Outlet {
 public:
  virtual ~Outlet() = default;

  // Called by many threads, once in each turn; records land in the order of the turns.
  virtual void write(Records& records, Turn& turn) = 0;
  // Completes the file, if there is one, and lists it in the report.
  virtual void finish(Report& /*report*/) {}
};

// `destination` must outlive the outlet.
std::unique_ptr<Outlet> make_outlet(const detail::Destination& destination,
                                    Transaction& transaction, Context& context);

}  // namespace riffle
