#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "riffle/format/context.h"
#include "riffle/format/stream.h"

namespace riffle {

// The first bytes of an input that is slow to decode, as a job looks at those several times.
// Thread-safe.
class KeptStart {
 public:
  using Opener = std::function<std::unique_ptr<Stream>()>;

  // Null if the job has no more memory for such bytes.
  static std::unique_ptr<KeptStart> make(Context& context);

  // A stream that calls `decode` only once it is read past those bytes. It must not outlive this.
  std::unique_ptr<Stream> open(Opener decode);

 private:
  class Replay;

  std::mutex mutex_;
  std::string bytes_;
  bool is_whole_ = false;
};

}  // namespace riffle
