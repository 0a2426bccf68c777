#pragma once

#include <parquet/statistics.h>

#include <algorithm>
#include <bit>
#include <span>
#include <string_view>

#include "formats/parquet/module/dictionary.h"
#include "formats/parquet/module/levels.h"
#include "formats/parquet/module/page_packer.h"
#include "formats/parquet/module/record.h"
#include "formats/parquet/module/runs.h"
#include "formats/parquet/module/statistics.h"

namespace riffle::parquet {

// So few records that they stay in the first cache while all their columns are taken.
inline constexpr size_t kTileRows = 256;

// One column of one row group, encoded.
struct Chunk {
  PackedPages dictionary;  // none if the values are stored plainly
  PackedPages data;
  pq::EncodedStatistics statistics;
};

template <class T>
void append_plain(std::span<const T> values, const Storage& storage, Bytes& out) {
  if constexpr (std::is_same_v<T, std::string_view>) {
    const size_t prefix = storage.width == 0 ? sizeof(uint32_t) : 0;
    size_t size = 0;
    for (const T value : values) size += plain_size(value);
    char* to = out.room(size);
    for (const T value : values) {
      store(to, static_cast<uint32_t>(value.size()));
      to = copy_padded(to + prefix, value);
    }
    out.set_end(to);
  } else {
    out.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  }
}

// Makes one column's chunk, a tile at a time. It starts with a dictionary, and starts again without
// one as soon as that turns out not to pay. T is as for a Dictionary.
template <class T>
class ChunkBuilder {
 public:
  // All must outlive the work.
  void begin(const Records& records, const Slot& slot, PagePacker& packer, Chunk& chunk) {
    records_ = &records;
    slot_ = &slot;
    packer_ = &packer;
    chunk_ = &chunk;
    dictionary_.clear();
    if constexpr (std::is_same_v<T, std::string_view>) {
      if (slot.categories) dictionary_.add(*slot.categories);
    }
    restart(!is_boolean());
  }

  void add_up_to(size_t end) {
    while (row_ < end) {
      add(gather(std::min(kTileRows, end - row_)));
      if (has_dictionary_ && !slot_->categories && !dictionary_.may_pay(values_, most_values())) {
        restart(false);
      } else if (levels_.rows() >= kPageRows || plain_.size() >= kPageBytes) {
        end_page();
      }
    }
  }

  void end() {
    if (levels_.rows() > 0) end_page();
    if (has_dictionary_) {
      if (!slot_->categories) range_.widen(dictionary_.entries(), slot_->storage);
      page_.clear();
      append_plain(dictionary_.entries(), slot_->storage, page_);
      packer_->append({.type = PageHeader::kDictionary,
                       .values = static_cast<int32_t>(dictionary_.entries().size()),
                       .encoding = pq::Encoding::PLAIN},
                      page_.view(), chunk_->dictionary);
    }
    chunk_->statistics = range_.encode(slot_->storage);
    chunk_->statistics.set_null_count(static_cast<int64_t>(row_ - values_));
  }

 private:
  static constexpr size_t kPageRows = 32'768;
  static constexpr size_t kPageBytes = size_t{256} << 10;

  [[nodiscard]] bool is_boolean() const { return slot_->storage.physical == pq::Type::BOOLEAN; }
  [[nodiscard]] size_t most_values() const { return values_ + records_->size() - row_; }

  void restart(bool with_dictionary) {
    has_dictionary_ = with_dictionary;
    row_ = values_ = 0;
    levels_.clear();
    plain_.clear();
    small_numbers_.clear();
    range_ = {};
    chunk_->dictionary.clear();
    chunk_->data.clear();
  }

  // Takes the levels of the next rows, and returns their values that are not null.
  std::span<const T> gather(size_t rows) {
    const RecordSpan records(*records_, row_, row_ + rows);
    row_ += rows;
    tile_.resize(rows);
    T* const values = tile_.data();
    if (!slot_->read(records, values)) {
      levels_.add_present(rows);
      return {values, rows};
    }
    uint32_t* const levels = levels_.add(rows);
    for (size_t row = 0; row < rows; ++row)
      levels[row] = slot_->is_null(records[row].data()) ? 0 : 1;
    size_t kept = 0;
    for (size_t row = 0; row < rows; kept += levels[row++]) values[kept] = values[row];
    return {values, kept};
  }

  void add(std::span<const T> values) {
    values_ += values.size();
    if (!has_dictionary_ || slot_->categories) range_.widen(values, slot_->storage);
    if (has_dictionary_) return dictionary_.look_up(values, small_numbers_);
    if constexpr (std::is_same_v<T, uint32_t>) {
      if (is_boolean()) return small_numbers_.append(values.data(), values.size());
    }
    append_plain(values, slot_->storage, plain_);
  }

  void end_page() {
    const PageHeader header{
        .type = PageHeader::kData,
        .values = static_cast<int32_t>(levels_.rows()),
        .encoding = has_dictionary_ ? pq::Encoding::RLE_DICTIONARY : pq::Encoding::PLAIN,
        .definition_encoding = pq::Encoding::RLE,
        .repetition_encoding = pq::Encoding::RLE};
    levels_.move_to(page_);
    if (has_dictionary_) {
      const size_t last = std::max<size_t>(dictionary_.entries().size(), 2) - 1;
      const auto bits = static_cast<int>(std::bit_width(last));
      page_.push_back(static_cast<char>(bits));
      encode_runs(small_numbers_, bits, page_);
    } else if (is_boolean()) {
      pack_bits(small_numbers_, 1, page_);
    } else {
      page_.append(plain_.view());
    }
    packer_->append(header, page_.view(), chunk_->data);
    plain_.clear();
    small_numbers_.clear();
  }

  const Records* records_ = nullptr;
  const Slot* slot_ = nullptr;
  PagePacker* packer_ = nullptr;
  Chunk* chunk_ = nullptr;

  bool has_dictionary_ = false;
  size_t row_ = 0;     // the next
  size_t values_ = 0;  // in the rows before it
  Dictionary<T> dictionary_;
  Range<T> range_;
  Buffer<T> tile_;

  // The page that is being filled.
  Levels levels_;
  Bytes plain_;
  Buffer<uint32_t> small_numbers_;  // indexes or booleans
  Bytes page_;
};

}  // namespace riffle::parquet
