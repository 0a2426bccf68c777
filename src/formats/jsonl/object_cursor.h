#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "nested/walker.h"
#include "riffle/format/batch.h"

namespace riffle::jsonl {

// Goes through the records of one block, and leaves each object's values in a walker.
class ObjectCursor {
 public:
  enum class Found : uint8_t { object, blank, comment, bad, end };

  virtual ~ObjectCursor() = default;
  virtual Found next() = 0;

  // All that follows is about the record that next() has found.

  // How many it has found. The last one's line in its batch is one less.
  [[nodiscard]] uint32_t count() const { return count_; }
  // With its line end, if it has one.
  [[nodiscard]] std::string_view raw() const { return raw_; }
  // For a bad record. Its line counts from 0 in the block.
  Fault take_fault() { return std::move(fault_); }

 protected:
  // `remedy` is as in explain_bad_object(), and `line_end` as in Walker::load().
  ObjectCursor(Bytes& block, nested::Walker& walker, std::string_view remedy, char line_end = '\0');

  void begin(std::string_view raw) {
    ++count_;
    raw_ = raw;
  }
  // Reads the object at `at`, and returns the end of the white space after it; null if it is none.
  const char* read_object(const char* at) {
    const char* const end = walker_.read(at, walker_.root());
    return end != nullptr && walker_.root().text.starts_with('{') &&
                   walker_.root().kind == Kind::json
               ? end
               : nullptr;
  }
  // Judges the record, given whether read_object() took just that.
  Found conclude(bool is_object) {
    if (!is_object || !is_unicode_) [[unlikely]] {
      return examine(is_object);
    }
    walker_.accept();
    return Found::object;
  }
  Found refuse(Fault fault);

 private:
  Found examine(bool is_object);

  nested::Walker& walker_;
  std::string_view remedy_;
  bool is_unicode_;  // all of the block is
  uint32_t count_ = 0;
  std::string_view raw_;
  Fault fault_;
};

}  // namespace riffle::jsonl
