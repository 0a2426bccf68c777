#include <lzma.h>

#include <algorithm>
#include <array>
#include <new>

#include "io/codecs/codecs.h"
#include "io/codecs/thread_permit.h"
#include "io/decoded_stream.h"
#include "util/fail.h"

namespace riffle {
namespace {

class Coder {
 public:
  Coder() = default;
  Coder(const Coder&) = delete;
  Coder& operator=(const Coder&) = delete;
  ~Coder() { lzma_end(&state); }

  // Takes from `from`, and makes `into` what it has filled of that.
  lzma_ret run(std::string_view& from, std::span<char>& into, lzma_action action) {
    state.next_in = reinterpret_cast<const uint8_t*>(from.data());
    state.avail_in = from.size();
    state.next_out = reinterpret_cast<uint8_t*>(into.data());
    state.avail_out = into.size();
    const lzma_ret status = lzma_code(&state, action);
    if (status == LZMA_MEM_ERROR) throw std::bad_alloc();
    from.remove_prefix(from.size() - state.avail_in);
    into = into.first(into.size() - state.avail_out);
    return status;
  }

  lzma_stream state = LZMA_STREAM_INIT;
};

// liblzma decodes side by side those blocks whose headers give their sizes, as xz -T writes them.
class XzStream final : public DecodedStream {
 public:
  XzStream(std::unique_ptr<Stream> file, std::string path, const Budget& budget)
      : DecodedStream(std::move(file), std::move(path)) {
    constexpr uint64_t kUsualMemory = uint64_t{128} << 20;  // twice what xz -9 asks for
    constexpr uint64_t kMemoryForThreads = uint64_t{76} << 20;
    const lzma_mt options{.flags = LZMA_CONCATENATED,
                          .threads = static_cast<uint32_t>(budget.threads),
                          .memlimit_threading = permit_.is_held && budget.threads > 1
                                                    ? std::min(kMemoryForThreads, budget.memory / 8)
                                                    : 1,
                          .memlimit_stop = std::max(kUsualMemory, budget.memory)};
    if (lzma_stream_decoder_mt(&coder_.state, &options) != LZMA_OK) throw std::bad_alloc();
  }

 private:
  size_t decode(std::span<char> into) override {
    const lzma_ret status = coder_.run(unread_, into, unread_.empty() ? LZMA_FINISH : LZMA_RUN);
    is_whole_ = status == LZMA_STREAM_END;
    if (status == LZMA_FORMAT_ERROR) {
      report_no_header("xz");
    } else if (status == LZMA_MEMLIMIT_ERROR) {
      report_large_window();
    } else if (status != LZMA_OK && status != LZMA_BUF_ERROR && !is_whole_) {
      report_damage("its compressed data is invalid");
    }
    return into.size();
  }

  ThreadPermit permit_;
  Coder coder_;
};

// One stream, in blocks of a fixed size, which liblzma's own threads compress.
class XzSink final : public Sink {
 public:
  XzSink(std::unique_ptr<Sink> file, const Budget& budget) : file_(std::move(file)) {
    constexpr uint32_t kPreset = 1;
    constexpr uint32_t kBlockSize = uint32_t{512}
                                    << 10;  // lets a thread fit the least memory limit
    lzma_options_lzma lzma;
    lzma_lzma_preset(&lzma, kPreset);
    lzma.dict_size = kBlockSize;
    const std::array<lzma_filter, 2> filters = {
        {{LZMA_FILTER_LZMA2, &lzma}, {LZMA_VLI_UNKNOWN, nullptr}}};
    lzma_mt options{.threads = 1,
                    .block_size = kBlockSize,
                    .filters = filters.data(),
                    .check = LZMA_CHECK_CRC64};
    const uint64_t affordable =
        budget.streaming_memory() / lzma_stream_encoder_mt_memusage(&options);
    options.threads = static_cast<uint32_t>(std::clamp<uint64_t>(affordable, 1, budget.threads));
    if (lzma_stream_encoder_mt(&coder_.state, &options) != LZMA_OK) throw std::bad_alloc();
  }

  void write(std::string_view bytes, Turn& turn) override {
    turn.in_order(gate_, [&] {
      while (!bytes.empty()) encode(bytes, LZMA_RUN);
    });
  }

  void finish() override {
    for (std::string_view nothing; encode(nothing, LZMA_FINISH) != LZMA_STREAM_END;) {
    }
    file_->finish();
  }

 private:
  lzma_ret encode(std::string_view& bytes, lzma_action action) {
    constexpr size_t kRoom = size_t{256} << 10;
    std::span<char> packed(packed_.room(kRoom), kRoom);
    const lzma_ret status = coder_.run(bytes, packed, action);
    if (status != LZMA_OK && status != LZMA_STREAM_END) {
      fail("cannot compress: liblzma reports error {}.", static_cast<int>(status));
    }
    Turn alone;
    if (!packed.empty()) file_->write({packed.data(), packed.size()}, alone);
    return status;
  }

  std::unique_ptr<Sink> file_;
  Coder coder_;
  Gate gate_;
  Bytes packed_;
};

}  // namespace

std::unique_ptr<Stream> read_xz(std::unique_ptr<Stream> file, const std::string& path,
                                const Budget& budget) {
  return std::make_unique<XzStream>(std::move(file), path, budget);
}

std::unique_ptr<Sink> write_xz(std::unique_ptr<Sink> file, const Budget& budget) {
  return std::make_unique<XzSink>(std::move(file), budget);
}

}  // namespace riffle
