#include "io/trailer.h"

#include <algorithm>

#include "io/input.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle {
namespace {

constexpr size_t kTrailerStep = size_t{64} << 10;

// Where the last `lines` lines of `text` start; 0 if it has no more than those.
size_t trailer_start(std::string_view text, uint64_t lines) {
  const std::string filler = {' ', '\t', '\r', '\n', kEndOfDosFile};
  text = text.substr(0, text.find_last_not_of(filler) + 1);
  for (;; text = without_line_end(text)) {
    text = text.substr(0, text.find_last_of("\r\n") + 1);
    if (--lines == 0 || text.empty()) return text.size();
  }
}

// Holds back what would be the trailer if the text ended here.
class TrailerCutter final : public Stream {
 public:
  TrailerCutter(std::unique_ptr<Stream> text, Input& input, const InputOptions& options)
      : text_(std::move(text)), input_(input), options_(options) {}

  size_t read(std::span<char> into) override {
    while (given_ == released_ && !has_ended_) refill();
    const size_t count = held_.view().substr(0, released_).copy(into.data(), into.size(), given_);
    given_ += count;
    return count;
  }

  std::optional<Extent> extent() override {
    std::optional<Extent> extent = text_->extent();
    if (!extent) return std::nullopt;
    const uint64_t size = extent->end - extent->begin;
    for (uint64_t window = kTrailerStep;; window *= 2) {
      held_.clear();
      held_.resize(std::min(window, size));
      const uint64_t from = extent->end - held_.size();
      if (extent->file->read_at(from, held_) != held_.size()) fail_shrunk(input_);
      const size_t start = trailer_start(held_.view(), options_.skip_last);
      check_size(held_.size() - start);
      if (start > 0 || held_.size() == size)
        return Extent{extent->file, extent->begin, from + start};
    }
  }

 private:
  void refill() {
    const size_t kept = held_.size() - released_;
    check_size(kept);
    std::copy(held_.begin() + released_, held_.end(), held_.begin());
    held_.resize(kept);
    has_ended_ = !read_more(*text_, std::max(kTrailerStep, kept), held_);
    given_ = 0;
    released_ = trailer_start(held_.view(), options_.skip_last);
  }

  void check_size(size_t trailer) const {
    if (trailer <= options_.max_record) return;
    fail_at({input_.name()},
            "{}: the lines that --skip-last names are longer than {}. Raise --max-record.",
            input_.name(), show_size(options_.max_record));
  }

  std::unique_ptr<Stream> text_;
  Input& input_;
  const InputOptions& options_;
  Bytes held_;
  size_t given_ = 0;
  size_t released_ = 0;
  bool has_ended_ = false;
};

}  // namespace

std::unique_ptr<Stream> without_trailer(std::unique_ptr<Stream> text, Input& input,
                                        const InputOptions& options) {
  if (options.skip_last == 0) return text;
  input.mark_loss("its skipped lines");
  return std::make_unique<TrailerCutter>(std::move(text), input, options);
}

}  // namespace riffle
