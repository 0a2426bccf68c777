#include "io/kept_start.h"

#include <algorithm>
#include <atomic>
#include <optional>

namespace riffle {
namespace {

constexpr size_t kMostKept = size_t{2} << 20;

}  // namespace

class KeptStart::Replay final : public Stream {
 public:
  Replay(KeptStart& start, Opener decode) : start_(start), decode_(std::move(decode)) {}

  size_t read(std::span<char> into) override {
    if (into.empty()) return 0;
    if (!decoded_) {
      if (const std::optional<size_t> count = replay(into)) return *count;
      catch_up(into);
    }
    const size_t count = decoded_->read(into);
    keep({into.data(), count});
    offset_ += count;
    return count;
  }

 private:
  std::optional<size_t> replay(std::span<char> into) {
    const std::scoped_lock lock(start_.mutex_);
    const size_t count = start_.bytes_.copy(into.data(), into.size(), offset_);
    offset_ += count;
    return count > 0 || start_.is_whole_ ? std::optional(count) : std::nullopt;
  }

  void catch_up(std::span<char> scratch) {
    decoded_ = decode_();
    for (uint64_t left = offset_, count = 1; left > 0 && count > 0; left -= count) {
      count = decoded_->read(scratch.first(std::min(scratch.size(), left)));
    }
  }

  void keep(std::string_view bytes) {
    const std::scoped_lock lock(start_.mutex_);
    if (offset_ != start_.bytes_.size()) return;
    start_.is_whole_ = bytes.empty();
    start_.bytes_.append(bytes.substr(0, kMostKept - offset_));
  }

  KeptStart& start_;
  Opener decode_;
  std::unique_ptr<Stream> decoded_;
  uint64_t offset_ = 0;
};

std::unique_ptr<KeptStart> KeptStart::make(Context& context) {
  std::atomic<uint64_t>& claimed =
      *context.once("kept starts", [] { return std::make_shared<std::atomic<uint64_t>>(); });
  const Budget& budget = context.budget();
  const bool fits =
      (claimed += kMostKept) <= std::min(budget.memory / 16, budget.streaming_memory() / 4);
  return fits ? std::make_unique<KeptStart>() : nullptr;
}

std::unique_ptr<Stream> KeptStart::open(Opener decode) {
  return std::make_unique<Replay>(*this, std::move(decode));
}

}  // namespace riffle
