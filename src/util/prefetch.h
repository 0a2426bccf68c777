#pragma once

#include <string_view>

namespace riffle {

// Asks for the cache lines that copy_padded() will read of a record, which reach past its end: all,
// if it is of a usual length.
inline void prefetch(std::string_view record) {
  const size_t last = record.size() | 31;
  __builtin_prefetch(record.data());
  __builtin_prefetch(record.data() + last / 2);
  __builtin_prefetch(record.data() + last);
}

}  // namespace riffle
