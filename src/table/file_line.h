#pragma once

#include <cstdint>

#include "riffle/format/batch.h"

namespace riffle {

// The line of its file on which the record with one of a batch's lines starts.
inline uint64_t file_line(const Batch& batch, uint64_t line) {
  const Buffer<uint64_t>& lines = batch.storage.file_lines;
  return lines.empty() ? line : lines[line - batch.storage.first_line];
}

}  // namespace riffle
