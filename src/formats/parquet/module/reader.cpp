#include "formats/parquet/module/reader.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "formats/parquet/module/group_reader.h"
#include "formats/parquet/module/group_screen.h"
#include "formats/parquet/module/recycling_pool.h"
#include "table/vectors.h"
#include "util/parallel.h"

namespace riffle::parquet {
namespace {

constexpr size_t kMostLanes = 16;

// A column's pages must be decoded in order, so threads follow each other across the columns: while
// one is at the second lane of columns, the next is at the first. A thread that stopped to
// decompress a page would hold up all behind it. So they decompress many pages together, ahead.
class ParquetReader final : public Reader {
 public:
  ParquetReader(const ParquetSource& source, const ReadRequest& request)
      : source_(source),
        file_(source.open_file(&pool_)),
        block_size_(request.block_size),
        used_(request.used),
        loaders_(source.context.budget().threads) {
    used_.resize(source.fields.size(), true);
    if (request.screen) screen_.emplace(source, file_, *request.screen, used_);
  }

  bool next(Batch& batch) override {
    if (ready_.empty()) source_.guard([&] { read_ahead(); });
    if (ready_.empty()) return false;
    Ready& ready = ready_.front();
    const size_t rows = std::min(ready.rows, ready.batch_rows);
    batch.storage.first_line = rows_read_ + 1;
    rows_read_ += rows;
    ready.rows -= rows;
    source_.context.advance(static_cast<uint64_t>(ready.row_bytes * static_cast<double>(rows)));
    const std::scoped_lock lock(mutex_);
    stretches_[batch.storage.first_line] = {ready.reader, rows};
    if (ready.rows == 0) ready_.pop_front();
    return true;
  }

  void decode(Batch& batch, Turn& turn) override {
    const Stretch stretch = take_stretch(batch.storage.first_line);
    if (!stretch.reader) {
      batch.omitted.filtered = stretch.rows;
      return;
    }
    const std::span<Vector> vectors = batch.hold_vectors(stretch.rows);
    const size_t width = vectors.size();
    std::vector<size_t> doubtful;
    source_.guard([&] {
      const size_t lanes = std::min(width, kMostLanes);
      for (size_t lane = 0; lane < lanes; ++lane) {
        turn.in_order(lanes_[lane], [&] {
          for (size_t i = lane * width / lanes; i < (lane + 1) * width / lanes; ++i) {
            if (stretch.reader->read(i, stretch.rows, vectors[i])) doubtful.push_back(i);
          }
        });
      }
    });
    if (!doubtful.empty()) defer_misfits(doubtful, batch);
  }

 private:
  // Rows of one group whose pages are loaded.
  struct Ready {
    std::shared_ptr<GroupReader> reader;  // null if the filter has ruled the group out
    uint64_t rows = 0;
    double row_bytes = 0;  // in the file
    uint64_t batch_rows = 0;
  };
  struct Stretch {
    std::shared_ptr<GroupReader> reader;
    size_t rows;
  };

  // It goes a little further each time, as a job may want only the first rows.
  void read_ahead() {
    constexpr size_t kMostGroups = 16;
    constexpr uint64_t kMostBytes = uint64_t{16} << 20;
    constexpr uint64_t kWorthThreads = uint64_t{256} << 10;
    std::vector<Preparation> work;
    uint64_t bytes = 0;
    for (size_t counted = 0; bytes < bytes_ahead_ && ready_.size() < kMostGroups;) {
      if (!open_.reader && !open_next_group()) break;
      Ready& ready = ready_.emplace_back(open_);
      if (ready.reader) ready.rows = ready.reader->prepare(bytes_ahead_ - bytes, work);
      if (ready.reader && ready.reader->is_prepared()) open_ = {};
      for (; counted < work.size(); ++counted) bytes += work[counted].bytes;
    }
    if (ready_.empty()) return check_row_count();
    bytes_ahead_ = std::min(4 * bytes_ahead_, kMostBytes);
    std::ranges::stable_sort(work, std::greater(), &Preparation::bytes);
    parallel_for(bytes < kWorthThreads ? 1 : loaders_.size(), work.size(),
                 [&](size_t i, Turn& turn) { work[i].run(loaders_[turn.worker()]); });
    for (Ready& ready : ready_) {
      ready.batch_rows = ready.reader ? ready.reader->rows_in(block_size_) : ready.rows;
    }
  }

  // Returns false if there is none with rows.
  bool open_next_group() {
    while (next_group_ < file_.metadata().num_row_groups()) {
      const int number = next_group_++;
      const std::unique_ptr<pq::RowGroupMetaData> metadata = file_.metadata().RowGroup(number);
      open_ = {.rows = count_rows(*metadata)};
      if (open_.rows == 0) continue;
      const uint64_t rows_before = std::exchange(rows_opened_, rows_opened_ + open_.rows);
      if (!screen_ || !screen_->rules_out(number)) {
        open_.reader = std::make_shared<GroupReader>(source_, file_, number, rows_before, used_);
      }
      const uint64_t bytes = open_.reader
                                 ? open_.reader->stored_bytes()
                                 : static_cast<uint64_t>(metadata->total_compressed_size());
      open_.row_bytes =
          static_cast<double>(std::min(bytes, file_.size)) / static_cast<double>(open_.rows);
      return true;
    }
    return false;
  }

  // Some early writers leave the count at 0.
  void check_row_count() const {
    const int64_t rows = file_.metadata().num_rows();
    require(rows == 0 || std::cmp_equal(rows_read_, rows),
            "its row groups do not add up to its row count");
  }

  Stretch take_stretch(uint64_t first_line) {
    const std::scoped_lock lock(mutex_);
    return std::move(stretches_.extract(first_line).mapped());
  }

  const ParquetSource& source_;
  RecyclingPool pool_;
  StoredFile file_;
  uint64_t block_size_;
  std::vector<bool> used_;
  std::optional<GroupScreen> screen_;

  int next_group_ = 0;
  Ready open_;  // with a reader if that has rows left to prepare
  std::deque<Ready> ready_;
  uint64_t bytes_ahead_ = uint64_t{1} << 20;
  std::vector<PerWorker<PageLoader>> loaders_;
  uint64_t rows_opened_ = 0;
  uint64_t rows_read_ = 0;

  std::mutex mutex_;
  std::map<uint64_t, Stretch> stretches_;  // by first row, from next() until decode()
  std::array<Gate, kMostLanes> lanes_;
};

}  // namespace

std::unique_ptr<Reader> make_reader(const ParquetSource& source, const ReadRequest& request) {
  return std::make_unique<ParquetReader>(source, request);
}

}  // namespace riffle::parquet
