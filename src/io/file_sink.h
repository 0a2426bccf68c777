#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "riffle/env.h"
#include "riffle/format/stream.h"

namespace riffle {

// Writes a file from its start, or a pipe.
class FileSink final : public Sink {
 public:
  struct Options {
    bool syncs = false;
    // The kernel caches writes that end at round offsets in large pages, at half the cost. Holding
    // the rest back takes a little memory, which is borrowed from here until finish().
    std::atomic<int64_t>* spare_memory = nullptr;
  };

  explicit FileSink(std::unique_ptr<File> file) : file_(std::move(file)) {}
  FileSink(std::unique_ptr<File> file, Options options)
      : file_(std::move(file)), options_(options) {}

  void write(std::string_view bytes, Turn& turn) override;
  void finish() override;

 private:
  [[nodiscard]] bool borrow_memory() const;
  void write_whole_steps(std::string_view bytes);

  std::unique_ptr<File> file_;
  Options options_;
  Gate gate_;
  uint64_t size_ = 0;  // with what is held
  bool may_hold_ = false;
  std::string held_;
};

}  // namespace riffle
