#include "io/blocks.h"

#include <algorithm>

#include "io/input.h"
#include "riffle/text.h"
#include "util/fail.h"

namespace riffle {
namespace {

constexpr size_t kWindow = 2048;

}  // namespace

Blocks::Blocks(Input& input, std::unique_ptr<Stream> stream, Request request, Context& context)
    : input_(input),
      stream_(std::move(stream)),
      request_(std::move(request)),
      context_(context),
      largest_block_(request_.block_size + request_.max_record + kWindow),
      // One block is read no sooner in place, and a tiny file is not even opened for a stream.
      extent_(request_.range || input.status().size > request_.block_size ? stream_->extent()
                                                                          : std::nullopt),
      offset_(request_.start) {
  if (extent_ && request_.range) {
    offset_ = std::max(offset_, request_.range->begin);
    ends_midway_ = extent_->begin + request_.range->end < extent_->end;
    if (ends_midway_) extent_->end = extent_->begin + request_.range->end;
  }
  if (extent_) return;
  for (uint64_t left = request_.start; left > 0; spare_.clear()) {
    const size_t count = std::min(left, request_.block_size + kWindow);
    if (!read_more(*stream_, count, spare_)) fail_shrunk(input_);
    left -= count;
  }
}

bool Blocks::next(Batch::Storage& block) {
  if (failure_) std::rethrow_exception(failure_);
  if (has_ended_) return false;
  if (extent_) {
    block.raw.resize(measure_in_file(*extent_));
    context_.advance(block.raw.size());
  } else {
    read_from_stream(block.raw);
  }
  block.offset = std::exchange(offset_, offset_ + block.raw.size());
  block.is_last = has_ended_ && !ends_midway_;
  return true;
}

void Blocks::load(Batch::Storage& block) {
  if (!extent_) return;
  const size_t got = extent_->file->read_at(extent_->begin + block.offset, block.raw);
  if (got != block.raw.size()) fail_shrunk(input_);
}

// Looks for a cut in the last few bytes of a block, and then in ever more of a longer one.
size_t Blocks::measure_in_file(const Stream::Extent& extent) {
  const uint64_t begin = extent.begin + offset_;
  const uint64_t left = extent.end - std::min(begin, extent.end);
  size_t size = request_.block_size;
  size_t window = std::min(kWindow, size);
  while (size < left) {
    spare_.clear();
    spare_.resize(window);
    if (extent.file->read_at(begin + size - window, spare_) != window) fail_shrunk(input_);
    if (const size_t cut = request_.cutter(spare_.view(), size - window))
      return size - window + cut;
    if (window == size) {
      if (size == largest_block_) return size;
      size = std::min(size + size / 4 + 1, largest_block_);
    }
    window = std::min(window * 8, size);
  }
  has_ended_ = true;
  return left;
}

void Blocks::read_from_stream(Bytes& block) {
  block.append(spare_.view());
  spare_.clear();
  size_t cut = 0;
  try {
    for (size_t step = request_.block_size; cut == 0; step = std::max(step, block.size() / 4)) {
      if (block.size() >= largest_block_) return;
      has_ended_ = !read_more(*stream_, std::min(step, largest_block_ - block.size()), block);
      if (has_ended_) return;
      cut = request_.cutter(block.view(), 0);
    }
  } catch (const Error&) {
    // The records before a break in the stream come first, whatever the block size.
    failure_ = std::current_exception();
    cut = request_.cutter(block.view(), 0);
  }
  spare_.append(block.view().substr(cut));
  block.resize(cut);
}

size_t Blocks::after_last_line(std::string_view window, size_t /*offset*/) {
  return window.rfind('\n') + 1;
}

Fault too_long(uint64_t line, const InputOptions& options, std::string_view hint) {
  return {.line = line,
          .reason = fmt::format("the record is longer than {}. {}, or raise --max-record.",
                                show_size(options.max_record), hint),
          .fatal = true};
}

}  // namespace riffle
