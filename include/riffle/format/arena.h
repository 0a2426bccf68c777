#pragma once

#include <string_view>
#include <vector>

#include "riffle/buffer.h"

namespace riffle {

// Holds padded text that stays in place until clear(), so that cells can refer to it. Not
// thread-safe.
class Arena {
 public:
  // A buffer that will not move if up to `count` bytes are appended to it.
  Bytes& with_room(size_t count) {
    if (blocks_.empty() || !blocks_.back().has_room(count)) [[unlikely]] {
      add_block(count);
    }
    return blocks_.back();
  }

  std::string_view add(std::string_view text) {
    Bytes& block = with_room(text.size());
    const char* start = block.end();
    block.append(text);
    return {start, text.size()};
  }

  // Adds what `write(to)` writes, at most `room` bytes. That returns their end.
  template <class Write>
  std::string_view write(size_t room, Write write) {
    Bytes& block = with_room(room);
    char* const start = block.end();
    char* const end = write(start);
    block.set_end(end);
    return {start, end};
  }

  // The bytes of text that it holds.
  [[nodiscard]] size_t size() const;

  // Keeps its largest block for reuse.
  void clear();

 private:
  void add_block(size_t count);

  std::vector<Bytes> blocks_;
};

}  // namespace riffle
