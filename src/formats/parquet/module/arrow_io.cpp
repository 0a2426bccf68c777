#include "formats/parquet/module/arrow_io.h"

#include <arrow/buffer.h>
#include <arrow/memory_pool.h>

#include <algorithm>

namespace riffle::parquet {
namespace {

// Threads call ReadAt(), which seeks and reads under a lock.
class ArrowFile final : public arrow::io::RandomAccessFile {
 public:
  explicit ArrowFile(std::shared_ptr<File> file)
      : file_(std::move(file)), size_(static_cast<int64_t>(file_->status().size)) {}

  arrow::Result<int64_t> Read(int64_t count, void* out) override {
    if (position_ < 0 || count < 0) return arrow::Status::IOError("an offset is negative");
    const auto got = static_cast<int64_t>(file_->read_at(
        static_cast<uint64_t>(position_), {static_cast<char*>(out), static_cast<size_t>(count)}));
    position_ += got;
    return got;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t count) override {
    ARROW_ASSIGN_OR_RAISE(
        std::shared_ptr<arrow::Buffer> buffer,
        arrow::AllocateBuffer(std::min(count, size_), arrow::system_memory_pool()));
    ARROW_ASSIGN_OR_RAISE(const int64_t got, Read(buffer->size(), buffer->mutable_data()));
    return arrow::SliceBuffer(buffer, 0, got);
  }

  arrow::Status Seek(int64_t position) override {
    position_ = position;
    return arrow::Status::OK();
  }

  [[nodiscard]] arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Result<int64_t> GetSize() override { return size_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  [[nodiscard]] bool closed() const override { return false; }

 private:
  std::shared_ptr<File> file_;
  int64_t size_;
  int64_t position_ = 0;
};

}  // namespace

std::shared_ptr<arrow::io::RandomAccessFile> as_arrow_file(std::shared_ptr<File> file) {
  return std::make_shared<ArrowFile>(std::move(file));
}

arrow::Status SinkStream::Write(const void* data, int64_t size) {
  put({static_cast<const char*>(data), static_cast<size_t>(size)});
  return arrow::Status::OK();
}

void SinkStream::put(std::string_view bytes) {
  constexpr size_t kGathered = size_t{256} << 10;
  position_ += std::ssize(bytes);
  if (gathered_.size() + bytes.size() >= kGathered) drain();
  if (bytes.size() >= kGathered) {
    Turn alone;
    sink_.write(bytes, alone);
  } else {
    gathered_.append(bytes);
  }
}

void SinkStream::finish() {
  drain();
  sink_.finish();
}

void SinkStream::drain() {
  Turn alone;
  sink_.write(gathered_.view(), alone);
  gathered_.clear();
}

}  // namespace riffle::parquet
