#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "riffle/format/batch.h"
#include "table/column_chunk.h"

namespace riffle::arrow_c {

// Copies a column's texts to the end of `bytes`. Each is shown to `note(row, text, offset,
// is_present)`, which returns whether it is to stay there. A null is empty.
template <class Note>
void copy_texts(const Batch& batch, size_t column, std::span<const std::string> nulls, Bytes& bytes,
                Note note) {
  thread_local ColumnChunk chunk;
  const bool has_named_nulls = !nulls.empty();
  for (size_t row = 0; row < batch.size();) {
    chunk.read(batch, column, row, std::min(ColumnChunk::kUsualSize, batch.size() - row));
    const std::span<const std::string_view> texts = chunk.texts();
    size_t size = 0;
    for (const std::string_view text : texts) size += text.size();
    bytes.room(size);
    char* const base = bytes.data();
    size_t offset = bytes.size();
    for (std::string_view text : texts) {
      const bool may_be_null = text.empty() || text.front() == '\\' || has_named_nulls;
      const bool is_present = !may_be_null || !is_null(batch.cell(row, column), nulls);
      if (!is_present) text = text.substr(0, 0);
      copy_padded(base + offset, text);
      offset += note(row++, text, offset, is_present) ? text.size() : 0;
    }
    bytes.set_end(base + offset);
  }
}

}  // namespace riffle::arrow_c
