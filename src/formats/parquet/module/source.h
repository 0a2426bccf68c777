#pragma once

#include <arrow/memory_pool.h>
#include <parquet/exception.h>

#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <vector>

#include "formats/parquet/module/pages.h"
#include "formats/parquet/module/pandas_notes.h"
#include "formats/parquet/module/storage.h"
#include "riffle/format.h"

namespace riffle::parquet {

struct NestedField;

class ParquetSource final : public Source {
 public:
  // One for each column of `schema`.
  struct Field {
    // The file's columns that hold it.
    [[nodiscard]] std::span<const int> leaves() const;

    int index;  // among the file's columns; -1 if it is nested, or not one that can be read
    Storage storage;
    std::shared_ptr<const NestedField> nested;
  };

  ParquetSource(const Format& format, Input& input, Context& context);

  [[nodiscard]] std::unique_ptr<Reader> open(const ReadRequest& request) const override;
  [[nodiscard]] std::string locate(uint64_t line, std::string_view column) const override;

  // Reads the footer again, as it may be large and a job may have thousands of sources.
  [[nodiscard]] StoredFile open_file(arrow::MemoryPool* pool = arrow::system_memory_pool()) const;

  // Runs calls into libparquet, and turns their complaints into an Error that names the file.
  template <class Calls>
  auto guard(Calls calls) const {
    try {
      return calls();
    } catch (const pq::ParquetException& damage) {
      fail_damaged(damage.what());
    } catch (const std::logic_error& damage) {  // such as a vector of an impossible length
      fail_damaged(damage.what());
    }
  }

  Context& context;
  std::vector<Field> fields;
  std::optional<RangeIndex> range;  // if set, the last column, which the file does not store

 private:
  [[noreturn]] void fail_damaged(std::string_view detail) const;
  void add_column(Column column, const Field& field, const StoredFile& file);
  void add_range(const RangeIndex& index);
};

std::unique_ptr<Source> inspect(const Format& format, Input& input, Context& context);

}  // namespace riffle::parquet
