#pragma once

#include <memory>

#include "formats/parquet/module/pages.h"
#include "formats/parquet/module/speller.h"

namespace riffle::parquet {

// Reads one column of one row group, a page at a time. Damage throws a ParquetException. Not
// thread-safe.
class ColumnReader {
 public:
  // `pages` and `column` must outlive the reader.
  static std::unique_ptr<ColumnReader> open(PageQueue& pages, const pq::ColumnDescriptor& column,
                                            const Storage& storage);

  // For a column that is not stored, as it only counts from `first` in steps.
  static std::unique_ptr<ColumnReader> counting(int64_t first, int64_t step);

  virtual ~ColumnReader() = default;

  // Reads what comes before the values, of which there must be some.
  virtual void start() = 0;

  // Between start() and read(): the entries of a column that is read as text, if it has any.
  [[nodiscard]] virtual const Texts& dictionary() const = 0;

  // Refills `out` with the next rows. Returns whether some may be misfits, for defer_misfits().
  virtual bool read(size_t rows, Vector& out) = 0;
};

}  // namespace riffle::parquet
