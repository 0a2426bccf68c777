#pragma once

#include <functional>
#include <memory>
#include <queue>
#include <utility>
#include <vector>

#include "formats/parquet/module/column_reader.h"
#include "formats/parquet/module/pages.h"
#include "formats/parquet/module/source.h"

namespace riffle::parquet {

// Work that must be done before some rows are read, and needs no order.
struct Preparation {
  uint64_t bytes;  // about how many it will hold
  std::function<void(PageLoader&)> run;
};

// Reads some columns of one row group. Damage throws a ParquetException. Different columns may be
// read on different threads, and further rows prepared meanwhile.
class GroupReader {
 public:
  // The group has rows, and `rows_before` lie in earlier ones. The file must outlive the reader.
  GroupReader(const ParquetSource& source, const StoredFile& file, int group, uint64_t rows_before,
              const std::vector<bool>& used);

  [[nodiscard]] uint64_t rows() const { return rows_; }
  // Of the columns that are read.
  [[nodiscard]] uint64_t stored_bytes() const { return stored_bytes_; }

  // Appends the work for the next rows, about `bytes` of it, and returns how many rows those are.
  // There is at least one, unless all are prepared.
  uint64_t prepare(uint64_t bytes, std::vector<Preparation>& work);
  [[nodiscard]] bool is_prepared() const { return rows_prepared_ == rows_; }

  // In place of prepare(): reads the dictionaries, and leaves each page until it is wanted.
  void start();

  // How many rows make a batch of about this size. It is first called once the first work is done,
  // and before any row is read.
  uint64_t rows_in(uint64_t block_size);

  // As ColumnReader::read().
  bool read(size_t field, size_t rows, Vector& out);

 private:
  struct Field {
    std::unique_ptr<PageQueue> pages;      // null unless it is a flat column of the file
    std::unique_ptr<ColumnReader> reader;  // null if it is not read
    uint64_t start_bytes = 0;              // about how many the reader holds once it has started
  };
  using Reach = std::pair<uint64_t, size_t>;  // the rows in a field's queued pages, and the field

  // Each returns the bytes of the work that it appends.
  uint64_t prepare_starts(std::vector<Preparation>& work);
  uint64_t prepare_page(Reach reach, Page& page, std::vector<Preparation>& work);
  void measure_dictionaries();

  std::vector<Field> fields_;
  uint64_t rows_;
  uint64_t stored_bytes_ = 0;
  uint64_t usual_row_ = 0;    // its bytes
  uint64_t longest_row_ = 0;  // the bytes that its dictionaries can give one; 0 until measured
  uint64_t rows_prepared_ = 0;
  std::priority_queue<Reach, std::vector<Reach>, std::greater<>> unfinished_;
};

// The rows of a group. Throws if they are negative.
uint64_t count_rows(const pq::RowGroupMetaData& group);

}  // namespace riffle::parquet
