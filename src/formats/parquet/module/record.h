#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/parquet/module/storage.h"
#include "riffle/records.h"

namespace riffle::parquet {

template <class T>
T load(const char* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void store(char* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

// Where a column lies in an encoded record. A record has, in this order:
//
//   a bit for each column, set if it is null
//   the values of fixed width, as Parquet stores them
//   32-bit offsets: where the first value of varying width begins, and where each ends
//   the values of varying width
struct Slot {
  [[nodiscard]] bool is_null(const char* record) const {
    return (record[column / 8] >> (column % 8) & 1) != 0;
  }
  void set_null(char* record) const {
    record[column / 8] = static_cast<char>(record[column / 8] | 1 << (column % 8));
  }

  // The value, whatever its width. It is padded.
  [[nodiscard]] std::string_view bytes(const char* record) const {
    return bytes_at(record, offset, storage.width);
  }
  static std::string_view bytes_at(const char* record, size_t offset, size_t width) {
    if (width > 0) return {record + offset, width};
    const char* bounds = record + offset;
    return {record + load<uint32_t>(bounds), record + load<uint32_t>(bounds + sizeof(uint32_t))};
  }

  // Gives each record's value, as a string_view or an unsigned number. Returns whether any is null.
  template <class T>
  bool read(RecordSpan records, T* values) const {
    // No store can change these copies, so they stay in registers.
    const size_t at = offset;
    const size_t width = storage.width;
    const size_t flags_at = column / 8;
    uint8_t flags = 0;
    for (size_t row = 0; row < records.size(); ++row) {
      const char* const record = records[row].data();
      flags |= load<uint8_t>(record + flags_at);
      if constexpr (std::is_same_v<T, std::string_view>) {
        values[row] = bytes_at(record, at, width);
      } else {
        values[row] = width == 1 ? T{load<uint8_t>(record + at)} : load<T>(record + at);
      }
    }
    return (flags >> (column % 8) & 1) != 0;
  }

  Storage storage;
  size_t column = 0;
  size_t offset = 0;                          // of the value, or of the offset at which it begins
  std::shared_ptr<const Records> categories;  // what its dictionaries start with; may be null
};

struct RecordLayout {
  RecordLayout(const Schema& columns, const pq::SchemaDescriptor& stored);

  std::vector<Slot> slots;
  std::vector<Slot> varying;  // those of them whose width varies
  size_t flag_bytes;
  size_t head_size;  // of all but the values of varying width
};

// Fills the empty `out` with a record for each row, complete but for its values of fixed width.
// Returns where each starts. `nulls` are those of --null.
std::vector<char*> lay_out(const RecordLayout& layout, const Batch& batch,
                           std::span<const std::string> nulls, Records& out);

}  // namespace riffle::parquet
