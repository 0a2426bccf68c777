#include "engines/spark/staged_matches.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "engines/spark/frames.h"
#include "util/fail.h"

namespace riffle::spark {

std::string key_of_row(RowId row) {
  Bytes key;
  row.append_to(key);
  return std::string(key.view());
}

std::unique_ptr<Lookup> look_in_whole(std::span<const SortedFile> right, PhasedJoin& job) {
  Context& context = job.job().context;
  if (job.right_size() > context.budget().memory / 2) {
    fail("an executor has less memory than the job was planned for. Give a lower --memory.");
  }
  auto rows = std::make_unique<KeyedRows>(context);
  gather(right, {}, context, std::bind_front(&KeyedRows::add, rows.get()));
  return job.look_in(std::move(rows));
}

// A batch that the coordinator reads may have rows of several shares.
class StagedMatches::Reader final : public Cursor {
 public:
  Reader(const StagedMatches& matches, const Batch& batch) : matches_(matches), batch_(batch) {}

  void next(size_t row, size_t most, std::vector<std::string_view>& out, Arena& arena) override {
    for (std::optional<std::string_view> match; most-- > 0 && (match = next_of(row));) {
      out.push_back(arena.add(*match));
    }
  }

  // It lasts until the next call.
  std::optional<std::string_view> next_of(size_t row) {
    const uint64_t line = batch_.line(row);
    if (line > last_line_) seek(line);
    while (blocks_) {
      if (place_ == block_.keys.size()) {
        place_ = 0;
        if (!blocks_->next(block_)) blocks_.reset();
        continue;
      }
      std::string_view key = block_.keys[place_];
      const uint64_t owner = RowId::take(key).line() + lines_above_;
      if (owner > line) break;
      if (++place_; owner == line) return block_.values[place_ - 1];
    }
    return std::nullopt;
  }

 private:
  void seek(uint64_t line) {
    const std::vector<Part>& parts = matches_.parts_;
    const size_t source = batch_.source_number;
    const auto after = std::ranges::partition_point(parts, [&](const Part& part) {
      return std::pair(part.source, part.lines_above) < std::pair(source, line);
    });
    last_line_ = after != parts.end() && after->source == source ? after->lines_above : UINT64_MAX;
    blocks_.reset();
    if (after == parts.begin() || std::prev(after)->source != source) return;
    const Part& part = *std::prev(after);
    lines_above_ = part.lines_above;
    blocks_.emplace(part.file, key_of_row({part.share, line - lines_above_}), matches_.open(part));
    place_ = block_.keys.size();
  }

  const StagedMatches& matches_;
  const Batch& batch_;
  uint64_t lines_above_ = 0;
  uint64_t last_line_ = 0;  // of the share that is being read
  std::optional<SortedFileReader> blocks_;
  KeyedBlock block_;
  size_t place_ = 0;
};

std::unique_ptr<Lookup::Cursor> StagedMatches::look_up(const Batch& batch,
                                                       const Records& /*keys*/) const {
  return std::make_unique<Reader>(*this, batch);
}

void StagedMatches::keep_matched(Batch& batch) const {
  Reader reader(*this, batch);
  batch.keep_rows([&](size_t row) { return reader.next_of(row).has_value(); });
}

std::shared_ptr<File> StagedMatches::open(const Part& part) const {
  const std::scoped_lock lock(mutex_);
  if (last_part_ != &part) last_file_ = open_staged(part.file.path);
  last_part_ = &part;
  return last_file_;
}

}  // namespace riffle::spark
