#include "riffle/format/context.h"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "util/fail.h"
#include "util/strings.h"

namespace riffle {
namespace {

constexpr uint64_t kKiB = 1024;
constexpr uint64_t kMiB = kKiB * kKiB;
constexpr uint64_t kLeastMemory = 16 * kMiB;
constexpr uint64_t kProgramMemory = 8 * kMiB;  // code, stacks and the head of an input
constexpr uint64_t kMostBatchMemory = 48 * kMiB;
constexpr uint64_t kStreamingMemory = 32 * kMiB;
constexpr uint64_t kSmallestBlock = 32 * kKiB;
constexpr uint64_t kLargestBlock = 256 * kKiB;  // with its index and output, it fits an L2 cache
// A block of one-byte records needs this many times its size in offsets, keys and output.
constexpr uint64_t kBlockGrowth = 24;
constexpr size_t kMostThreadsPerCpu = 4;  // threads wait for each other, so more only slow a job
constexpr size_t kReservedFiles = 12;     // standard streams, spill files, rejects and the report

std::string default_tmp_dir() {
  const char* directory = std::getenv("TMPDIR");
  return directory != nullptr && *directory != '\0' ? directory : "/tmp";
}

Budget make_budget(const Resources& resources, const Allowance& allowance) {
  if (resources.memory.value_or(kLeastMemory) < kLeastMemory) {
    fail_usage("--memory must be at least 16M.");
  }
  if (resources.threads == 0) fail_usage("--threads must be at least 1.");
  const uint64_t limit =
      std::min(resources.memory.value_or(allowance.memory / 2), allowance.memory);
  const uint64_t usable = std::max(limit, kLeastMemory) - kProgramMemory;
  const uint64_t for_batches = std::min(usable / 4, kMostBatchMemory);
  const size_t open_files = std::max(allowance.open_files, kReservedFiles + 2) - kReservedFiles;
  const auto threads = std::min<size_t>(
      {resources.threads.value_or(allowance.threads), allowance.threads * kMostThreadsPerCpu,
       for_batches / kBlockGrowth / kSmallestBlock, std::max<size_t>(open_files / 4, 1)});
  const uint64_t block_size = std::min(for_batches / kBlockGrowth / threads, kLargestBlock);
  return {.threads = threads,
          .block_size = std::max<size_t>(resources.block_size.value_or(block_size), 1),
          .open_files = open_files,
          .memory = usable - threads * block_size * kBlockGrowth,
          .tmp_dir = resources.tmp_dir.empty() ? default_tmp_dir() : resources.tmp_dir};
}

}  // namespace

uint64_t Budget::streaming_memory() const { return std::min(memory, kStreamingMemory); }

uint16_t Styles::add(std::string_view format) {
  const std::scoped_lock lock(mutex_);
  const auto style = std::ranges::find(formats_, format) - formats_.begin();
  if (style > std::numeric_limits<uint16_t>::max()) fail("the inputs have too many cell formats.");
  if (style == std::ssize(formats_)) formats_.emplace_back(format);
  return static_cast<uint16_t>(style);
}

std::string Styles::format(uint16_t style) const {
  const std::scoped_lock lock(mutex_);
  return formats_[style];
}

size_t Styles::size() const {
  const std::scoped_lock lock(mutex_);
  return formats_.size();
}

Context::Context(const Resources& resources, const Observer& observer)
    : observer_(observer),
      env_(resources.env != nullptr ? *resources.env : Env::system()),
      budget_(make_budget(resources, env_.allowance())) {}

void Context::note(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  if (held_notes_) {
    held_notes_->push_back(text);
  } else if (observer_.on_note && notes_.insert(text).second) {
    observer_.on_note(text);
  }
}

void Context::sort_notes_of(const std::function<void()>& work) {
  // A format may inspect a file of its own, such as a layout, from one of the threads.
  if (held_notes_) return work();
  held_notes_.emplace();
  work();
  std::vector<std::string> notes = *std::exchange(held_notes_, std::nullopt);
  std::ranges::sort(notes, natural_less);
  for (const std::string& text : notes) note(text);
}

void Context::report_fault(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  if (observer_.on_fault) observer_.on_fault(text);
}

void Context::begin_phase(std::string_view name, uint64_t total) {
  const std::scoped_lock lock(mutex_);
  progress_ = {.phase = name, .done = 0, .total = total};
}

void Context::advance(uint64_t amount) {
  if (observer_.stop.stop_requested()) throw Error("the job was stopped.", Error::Kind::cancelled);
  if (!observer_.on_progress) return;
  const std::scoped_lock lock(mutex_);
  progress_.done += amount;
  observer_.on_progress(progress_);
}

}  // namespace riffle
