#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "io/spill.h"
#include "riffle/format/stream.h"
#include "riffle/format/turn.h"

namespace riffle::zip {

// Holds an entry's compressed bytes back until it is known which header must stand before them.
class HoldingSink final : public Sink {
 public:
  // `out` must outlive this. `usual_header` is written if release_soon() is called.
  HoldingSink(Sink& out, std::string usual_header, const Context& context);

  void write(std::string_view bytes, Turn& turn) override;
  void finish() override {}

  // The next write lets everything through. Thread-safe.
  void release_soon() { may_release_ = true; }
  [[nodiscard]] bool is_released() const { return may_release_; }

  // After the last write. `header` is used only if release_soon() was never called.
  void release(std::string_view header);

 private:
  Sink& out_;
  std::string usual_header_;
  std::atomic<bool> may_release_ = false;
  Gate gate_;
  std::optional<Spill> spill_;  // empty once all has been let through
  std::vector<Spill::Extent> held_;
};

}  // namespace riffle::zip
