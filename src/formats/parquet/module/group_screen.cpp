#include "formats/parquet/module/group_screen.h"

#include <algorithm>
#include <span>
#include <utility>

#include "formats/parquet/module/bounds.h"
#include "formats/parquet/module/group_reader.h"
#include "util/parallel.h"

namespace riffle::parquet {

GroupScreen::GroupScreen(const ParquetSource& source, const StoredFile& file, Screen screen,
                         const std::vector<bool>& used)
    : source_(source), file_(file), screen_(std::move(screen)) {
  for (size_t i = 0; i < used.size(); ++i) reads_others_ |= used[i] && !screen_.fields[i];
}

bool GroupScreen::rules_out(int group) {
  while (std::cmp_less_equal(verdicts_.size(), group)) judge_next_groups();
  return verdicts_[static_cast<size_t>(group)] != Verdict::kept;
}

// The first pages of a group that is kept are read twice. So where every group turns out to have
// rows that the filter keeps, trials are given up for a while.
void GroupScreen::judge_next_groups() {
  constexpr size_t kGroups = 8;
  constexpr size_t kPause = 7 * kGroups;
  constexpr uint64_t kWorthThreads = 50'000;
  const pq::FileMetaData& metadata = file_.metadata();
  const size_t first = verdicts_.size();
  verdicts_.resize(std::min(first + kGroups, static_cast<size_t>(metadata.num_row_groups())));
  std::vector<std::pair<int, uint64_t>> trials;  // each group, and the rows before it
  uint64_t rows_in_trials = 0;
  for (size_t i = first; i < verdicts_.size(); ++i) {
    const auto group = static_cast<int>(i);
    const uint64_t rows = count_rows(*metadata.RowGroup(group));
    if (rows == 0 || is_out_of_bounds(group)) {
      verdicts_[i] = Verdict::out_of_bounds;
    } else if (reads_others_ && i >= next_trial_) {
      trials.emplace_back(group, rows_judged_);
      rows_in_trials += rows;
    }
    rows_judged_ += rows;
  }
  const size_t threads = rows_in_trials < kWorthThreads ? 1 : source_.context.budget().threads;
  parallel_for(threads, trials.size(), [&](size_t i, Turn&) {
    const auto [group, rows_before] = trials[i];
    if (keeps_no_row(group, rows_before)) {
      verdicts_[static_cast<size_t>(group)] = Verdict::tried_in_vain;
    }
  });
  if (trials.size() == kGroups &&
      std::ranges::count(std::span(verdicts_).subspan(first), Verdict::tried_in_vain) == 0) {
    next_trial_ = verdicts_.size() + kPause;
  }
}

bool GroupScreen::is_out_of_bounds(int group) const {
  if (has_faulty_writer(file_.metadata())) return false;
  const std::unique_ptr<pq::RowGroupMetaData> metadata = file_.metadata().RowGroup(group);
  Batch batch;
  batch.reset(source_, source_.fields.size());
  for (size_t i = 0; Vector& vector : batch.hold_vectors(2)) {
    const ParquetSource::Field& field = source_.fields[i];
    const bool is_asked =
        screen_.fields[i] && field.index >= 0 && source_.schema[i].type != Type::nested;
    ++i;
    if (!is_asked) continue;
    if (auto bounds = find_bounds(*metadata->ColumnChunk(field.index), field.storage)) {
      vector.type = {.kind = field.storage.kind()};
      vector.texts = std::move(*bounds);
    }
  }
  return screen_.drops_all_between(batch);
}

bool GroupScreen::keeps_no_row(int group, uint64_t rows_before) const {
  constexpr uint64_t kBlockSize = uint64_t{128} << 10;
  const size_t width = source_.fields.size();
  GroupReader reader(source_, file_, group, rows_before, screen_.fields);
  reader.start();
  const uint64_t batch_rows = reader.rows_in(kBlockSize);
  Batch batch;
  for (uint64_t done = 0; done < reader.rows(); done += batch_rows) {
    source_.context.advance(0);  // a chance to be stopped
    const size_t rows = std::min(batch_rows, reader.rows() - done);
    batch.reset(source_, width);
    for (size_t field = 0; Vector& vector : batch.hold_vectors(rows)) {
      if (reader.read(field++, rows, vector)) return false;
    }
    if (!screen_.drops_all(batch)) return false;
  }
  return true;
}

}  // namespace riffle::parquet
