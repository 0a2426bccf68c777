#pragma once

#include <arrow/io/interfaces.h>
#include <arrow/result.h>

#include <memory>

#include "riffle/buffer.h"
#include "riffle/format/stream.h"

// Arrow's view of riffle's files. Their errors pass through Arrow as exceptions.

namespace riffle::parquet {

std::shared_ptr<arrow::io::RandomAccessFile> as_arrow_file(std::shared_ptr<File> file);

// Gathers Arrow's many small writes. For use inside an ordered section.
class SinkStream final : public arrow::io::OutputStream {
 public:
  explicit SinkStream(Sink& sink) : sink_(sink) {}

  using OutputStream::Write;
  arrow::Status Write(const void* data, int64_t size) override;
  [[nodiscard]] arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  [[nodiscard]] bool closed() const override { return false; }

  void put(std::string_view bytes);
  // Writes what is left, and finishes the sink.
  void finish();

 private:
  void drain();

  Sink& sink_;
  Bytes gathered_;
  int64_t position_ = 0;
};

}  // namespace riffle::parquet
