#include <bzlib.h>

#include <new>

#include "io/chunked_sink.h"
#include "io/codecs/codecs.h"
#include "util/fail.h"

namespace riffle {
namespace {

// A stream for each chunk, as pbzip2 writes them.
class Bzip2Sink final : public ChunkedSink {
 public:
  Bzip2Sink(std::unique_ptr<Sink> file, const Budget& budget)
      : ChunkedSink(kChunk, kPackerMemory, budget), file_(std::move(file)) {}

  void finish() override {
    flush();
    file_->finish();
  }

 private:
  // Larger blocks would not fit the least memory limit, and make tables little smaller.
  static constexpr int kLevel = 5;
  static constexpr size_t kChunk = kLevel * size_t{98'000};  // leaves room for what runs may add
  static constexpr size_t kPackerMemory = 9 * kChunk;

  class StreamPacker final : public Packer {
   public:
    explicit StreamPacker(Sink& file) : file_(file) {}

    void pack(std::string_view chunk) override {
      auto size = static_cast<unsigned>(chunk.size() + chunk.size() / 100 + 600);
      char* to = streams_.room(size);
      char* from = chunk.empty() ? to : const_cast<char*>(chunk.data());
      const int status = BZ2_bzBuffToBuffCompress(
          to, &size, from, static_cast<unsigned>(chunk.size()), kLevel, 0, 0);
      if (status == BZ_MEM_ERROR) throw std::bad_alloc();
      if (status != BZ_OK) fail("cannot compress: libbz2 reports error {}.", status);
      streams_.set_end(to + size);
    }

    void deliver() override {
      Turn alone;
      file_.write(streams_.view(), alone);
      streams_.clear();
    }

   private:
    Sink& file_;
    Bytes streams_;
  };

  std::unique_ptr<Packer> make_packer() override { return std::make_unique<StreamPacker>(*file_); }

  std::unique_ptr<Sink> file_;
};

}  // namespace

std::unique_ptr<Sink> write_bzip2(std::unique_ptr<Sink> file, const Budget& budget) {
  return std::make_unique<Bzip2Sink>(std::move(file), budget);
}

}  // namespace riffle
