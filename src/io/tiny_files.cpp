#include "io/tiny_files.h"

#include <algorithm>
#include <atomic>
#include <memory>

namespace riffle {
namespace {

struct TinyFileCounts {
  std::atomic<uint64_t> files = 0;
  std::atomic<uint64_t> bytes = 0;
};

}  // namespace

bool claim_tiny_file(uint64_t size, Context& context) {
  constexpr uint64_t kLargest = uint64_t{8} << 10;
  constexpr uint64_t kTooFewToMatter = 100;
  if (size > kLargest) return false;
  TinyFileCounts& counts =
      *context.once("tiny files", [] { return std::make_shared<TinyFileCounts>(); });
  return ++counts.files > kTooFewToMatter &&
         (counts.bytes += size) <=
             std::min(context.budget().memory / 16, context.budget().streaming_memory() / 2);
}

}  // namespace riffle
