#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/spill.h"
#include "sort/sorted_stream.h"

// The shuffle. A task leaves its keyed records, sorted, in a file on the shared storage, and each
// task of the next stage reads one range of keys from all such files. No record passes through
// Python or the JVM, and none is lost with an executor.

namespace riffle::spark {

// Fences and indexes hold no more of a key than this.
inline constexpr size_t kLongestFence = 256;

// Blocks of records, under a tree of index blocks that give each one's first key and extent.
struct SortedFile {
  std::string path;
  Spill::Extent root;
  size_t levels = 0;  // that of the records included; 0 if there are none
};

// A place in the order of some files' records. With a file's number, it can lie among equal keys.
struct Fence {
  std::string key;
  size_t file = 0;

  auto operator<=>(const Fence&) const = default;
};

struct KeyRange {
  Fence from;
  std::optional<Fence> to;
};

// Not thread-safe.
class SortedFileWriter {
 public:
  SortedFileWriter(std::unique_ptr<File> file, std::string path, size_t block_size)
      : file_(std::move(file)), path_(std::move(path)), block_size_(block_size), levels_(1) {}

  // Both are padded. Returns whether the record starts a block.
  bool add(std::string_view key, std::string_view value);
  SortedFile finish();

 private:
  struct Level {
    Records keys;
    Records values;
  };

  Spill::Extent write_block(Level& level);
  void end_block(size_t level);

  std::unique_ptr<File> file_;
  std::string path_;
  size_t block_size_;
  std::vector<Level> levels_;
  uint64_t written_ = 0;
  Bytes pending_;
};

struct KeyedBlock {
  Bytes bytes;
  Records keys;
  Records values;
};

// Reads a file's blocks in order, from the first that may hold a key of at least `from`.
class SortedFileReader {
 public:
  // `opened` may be null.
  SortedFileReader(const SortedFile& sorted, std::string_view from,
                   std::shared_ptr<File> opened = nullptr);

  bool next(KeyedBlock& block) { return advance(0, block); }

 private:
  struct Index {
    KeyedBlock block;
    size_t next = 0;
  };

  bool advance(size_t level, KeyedBlock& block);

  const SortedFile& sorted_;
  std::string from_;
  std::shared_ptr<File> file_;
  std::vector<Index> indexes_;  // the first is just above the records
  bool has_read_root_ = false;
};

// Passes on the records of a range, file after file, on the context's threads.
void gather(std::span<const SortedFile> files, const KeyRange& range, Context& context,
            const KeyedConsumer& consume);

}  // namespace riffle::spark
