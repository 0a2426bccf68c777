#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "riffle/format/batch.h"
#include "riffle/options.h"
#include "riffle/records.h"
#include "riffle/report.h"
#include "riffle/schema.h"

// Where the templates of record_sort.h hand over to the compiled library, which sees a caller's
// records only as packed bytes. Not part of the API.

namespace riffle {

struct RecordOptions;

namespace detail {

// Some records and their keys. Under a comparator a record is its own key, and values are empty.
struct Packed {
  // Adds the record whose bytes `append(key, value)` appends. If that throws, nothing is added.
  template <class Append>
  void add(Append append) {
    const size_t key_start = keys.bytes().size();
    const size_t value_start = values.bytes().size();
    try {
      append(keys.bytes(), values.bytes());
      if (keys.bytes().size() - key_start + values.bytes().size() - value_start > kLargest) {
        fail_too_large();
      }
    } catch (...) {
      keys.bytes().resize(key_start);
      values.bytes().resize(value_start);
      throw;
    }
    keys.end_record();
    values.end_record();
  }

  [[nodiscard]] size_t footprint() const { return keys.footprint() + values.footprint(); }
  void clear();

  Records keys;
  Records values;
  uint64_t skipped = 0;

 private:
  static constexpr size_t kLargest = size_t{64} << 20;
  [[noreturn]] static void fail_too_large();
};

// Where records come from.
struct FromFile {
  std::string path;
  size_t record_size = 0;  // 0 for lines
  std::function<void(std::string_view, Packed&)> add;
};
struct FromTable {
  std::string path;
  Schema schema;
  InputOptions options;
  // Returns how many cells it could read, and adds the record if that is all of them.
  std::function<size_t(std::span<const Cell>, Packed&)> add;
};
struct FromCaller {
  std::function<bool(Packed&)> add;  // false at the end
};
using Origin = std::variant<FromFile, FromTable, FromCaller>;

// Where they go.
struct ToFile {
  std::string path;
  std::string header;
  std::function<void(const Records&, Bytes&)> spell;
};
struct ToTable {
  std::string path;
  Schema schema;
  std::function<void(const Records&, Batch&)> add_rows;
};
struct ToCaller {
  std::function<void(Records&)> accept;  // may take the records
};
using Destination = std::variant<ToFile, ToTable, ToCaller>;

// Throws unless there is one name for each column.
void name_columns(Schema& schema, std::span<const std::string> names);

// A comparator, on packed records.
struct Comparator {
  std::function<int(std::string_view, std::string_view)> compare;
  // Puts the records' indexes in `order`, stably sorted.
  std::function<void(std::span<const std::string_view> records, std::span<uint64_t> order)> sort;
  size_t unpacked_size = 0;
  size_t least_packed_size = 0;
};

// Without a comparator, keys compare as bytes.
Report sort_packed(const Origin& origin, const Destination& destination,
                   const std::optional<Comparator>& comparator, const RecordOptions& options);
Report merge_packed(std::span<const Origin> origins, const Destination& destination,
                    const std::optional<Comparator>& comparator, const RecordOptions& options);

// Runs sort_packed() on a thread of its own, between the caller's pushes and pulls.
class PackedSorter {
 public:
  PackedSorter(std::optional<Comparator> comparator, RecordOptions options);
  ~PackedSorter();

  // Takes the records, and leaves `packed` empty.
  void push(Packed& packed);
  // Ends the input, and gives the next stretch of the result. False at the end.
  bool pull(Records& records);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace detail
}  // namespace riffle
