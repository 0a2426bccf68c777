#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "riffle/buffer.h"

namespace riffle {

// Byte strings that lie back to back, with under 4 GiB in all. Encoded records and sort keys
// travel in these. Views last until the next change. Not thread-safe.
class Records {
 public:
  Records();

  [[nodiscard]] size_t size() const { return offsets_.size() - 1; }
  [[nodiscard]] bool empty() const { return size() == 0; }

  // Followed by kPadding readable bytes.
  std::string_view operator[](size_t index) const { return slice(index, index + 1); }

  // The bytes of the records from `first` up to `last`.
  [[nodiscard]] std::string_view slice(size_t first, size_t last) const {
    const char* base = borrowed_ != nullptr ? borrowed_ : bytes_.data();
    return {base + offsets_[first], offsets_[last] - offsets_[first]};
  }
  [[nodiscard]] std::string_view view() const { return slice(0, size()); }

  // Memory in use, offsets included.
  [[nodiscard]] size_t footprint() const { return offsets_.back() + size() * sizeof(uint32_t); }

  // To add a record, append to bytes() and call end_record().
  Bytes& bytes() { return bytes_; }
  void end_record() { offsets_.push_back(static_cast<uint32_t>(bytes_.size())); }

  // To add many, append all to bytes(), and fill in the returned offsets of their ends there.
  std::span<uint32_t> add_ends(size_t count) {
    offsets_.resize(offsets_.size() + count);
    return {offsets_.end() - count, count};
  }

  void add(std::string_view record) {
    bytes_.append(record);
    end_record();
  }
  void append(const Records& other, size_t first, size_t last);
  void append(const Records& other) { append(other, 0, other.size()); }

  // Makes an empty Records a view of `count` records that already lie at `base`, inside a Buffer.
  // The caller fills in the returned end offsets.
  std::span<uint32_t> borrow(const char* base, size_t count);

  // Removes the records at the given indexes, which ascend.
  void erase(std::span<const uint32_t> indexes);

  void clear();

 private:
  Bytes bytes_;
  Buffer<uint32_t> offsets_;
  const char* borrowed_ = nullptr;
};

// A stretch of a Records, which must outlive it.
class RecordSpan {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): converts as a container does to std::span
  RecordSpan(const Records& records) : RecordSpan(records, 0, records.size()) {}
  RecordSpan(const Records& records, size_t first, size_t last)
      : records_(&records), first_(first), last_(last) {}

  [[nodiscard]] size_t size() const { return last_ - first_; }
  [[nodiscard]] bool empty() const { return first_ == last_; }
  std::string_view operator[](size_t index) const { return (*records_)[first_ + index]; }
  [[nodiscard]] std::string_view view() const { return records_->slice(first_, last_); }
  [[nodiscard]] RecordSpan subspan(size_t first, size_t count) const {
    return {*records_, first_ + first, first_ + first + count};
  }
  void append_to(Records& other) const { other.append(*records_, first_, last_); }

 private:
  const Records* records_;
  size_t first_;
  size_t last_;
};

}  // namespace riffle
