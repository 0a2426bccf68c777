#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/sheets/row_blocks.h"
#include "io/zip/reader.h"
#include "riffle/buffer.h"
#include "riffle/format/stream.h"

namespace riffle::sheets {

// How to tell apart the items of a long list, such as rows or strings.
struct Items {
  std::string name;  // of one, for messages
  // Where the last item starts in a block; npos if none does.
  std::function<size_t(std::string_view)> last_start;
  // Whether the list ends in a block.
  std::function<bool(std::string_view)> has_end;
};

// Cuts a stream into blocks of whole items. Throws Damage.
class ItemBlocks {
 public:
  // No item may be longer than `max_item`.
  ItemBlocks(std::unique_ptr<Stream> stream, Items items, uint64_t max_item, ByteRange range = {});

  // Replaces `block` with the next one, of about `size` bytes. False at the end of the list.
  bool next(size_t size, Bytes& block);

  // Where the last block starts in the stream.
  [[nodiscard]] uint64_t offset() const { return block_offset_; }

  // Reads what is left, so that the stream's checksum is verified.
  void drain() { discard(ByteRange().end); }
  // The same, and shows it to `use`, in pieces that are cut anywhere.
  void drain(const std::function<void(std::string_view)>& use);

 private:
  void discard(uint64_t count);

  std::unique_ptr<Stream> stream_;
  Items items_;
  uint64_t max_item_;
  ByteRange unread_;
  uint64_t block_offset_ = 0;
  Bytes carried_;
  bool has_ended_ = false;
};

// The rows of a sheet that is a part of a zip. The format adds how its merged cells are found.
class PartRows : public RowBlocks {
 public:
  PartRows(const zip::Entry& part, ItemBlocks blocks)
      : RowBlocks(part.size, part.compressed_size), blocks_(std::move(blocks)) {}

  bool next(size_t size, Bytes& block) final { return blocks_.next(size, block); }
  [[nodiscard]] uint64_t offset() const final { return blocks_.offset(); }
  void verify() final { blocks_.drain(); }
  [[nodiscard]] bool is_costly() const final { return true; }

 protected:
  ItemBlocks blocks_;
};

}  // namespace riffle::sheets
