#include <bzlib.h>

#include <algorithm>
#include <new>
#include <vector>

#include "io/codecs/bzip2_cutter.h"
#include "io/codecs/codecs.h"
#include "io/codecs/thread_permit.h"
#include "io/decoded_stream.h"
#include "util/parallel.h"

namespace riffle {
namespace {

// A damaged block gives noise before it fails its checksum, so each is decoded whole before any of
// it is read. Only long runs of one byte make one so large that it comes in parts.
class BlockDecoder {
 public:
  static constexpr uint64_t kMemory = uint64_t{6} << 20;

  BlockDecoder() = default;
  BlockDecoder(const BlockDecoder&) = delete;
  BlockDecoder& operator=(const BlockDecoder&) = delete;
  ~BlockDecoder() { BZ2_bzDecompressEnd(&state_); }

  void start(const Bzip2Cutter& cutter) {
    cutter.write_stream(block, stream_);
    BZ2_bzDecompressEnd(&state_);
    if (BZ2_bzDecompressInit(&state_, 0, 0) != BZ_OK) throw std::bad_alloc();
    state_.next_in = stream_.data();
    state_.avail_in = static_cast<unsigned>(stream_.size());
    decode_part();
  }

  void decode_part() {
    constexpr size_t kRoom = size_t{3} << 19;
    state_.next_out = part_.room(kRoom);
    state_.avail_out = kRoom;
    const int status = BZ2_bzDecompress(&state_);
    if (status == BZ_MEM_ERROR) throw std::bad_alloc();
    has_more = status == BZ_OK && state_.avail_out == 0;
    has_failed = !has_more && status != BZ_STREAM_END;
    is_invalid = status < 0;
    unread = {part_.data(), has_failed ? part_.data() : state_.next_out};
  }

  Bzip2Cutter::Block block;
  std::string_view unread;
  bool has_more = false;
  bool has_failed = false;
  bool is_invalid = false;  // it has failed, and not for lack of bytes

 private:
  bz_stream state_{};
  Bytes stream_;
  Bytes part_;
};

// Works in rounds: it cuts a block for each thread, has them decoded, and hands them out in order.
class Bzip2Stream final : public DecodedStream {
 public:
  Bzip2Stream(std::unique_ptr<Stream> file, std::string path, const Budget& budget)
      : DecodedStream(std::move(file), std::move(path)),
        decoders_(std::clamp<uint64_t>(budget.streaming_memory() / 2 / BlockDecoder::kMemory, 1,
                                       permit_.is_held ? budget.threads : 1)) {}

 private:
  size_t decode(std::span<char> into) override {
    const bool has_ended = unread_.empty();
    is_whole_ = false;
    while (next_ < decoded_ || decode_round(has_ended)) {
      BlockDecoder& decoder = decoders_[next_];
      if (!decoder.unread.empty()) {
        const size_t count = decoder.unread.copy(into.data(), into.size());
        decoder.unread.remove_prefix(count);
        return count;
      }
      if (decoder.has_more) {
        decoder.decode_part();
        if (decoder.has_failed) return report_invalid();
      } else if (decoder.has_failed) {
        // One false mark is as likely as a given 48 bits, so several are not believed.
        constexpr int kMostFalseMarks = 4;
        if (++false_marks_ > kMostFalseMarks) return report_invalid();
        cutter_.lengthen(decoder.block);
        decoded_ = 0;
      } else {
        false_marks_ = 0;
        ++next_;
      }
    }
    return 0;
  }

  // Returns false if it needs more of the file, or has met its end or a fault.
  bool decode_round(bool has_ended) {
    using enum Bzip2Cutter::Found;
    decoded_ = 0;
    if (cut_ == 0) cutter_.drop_blocks();
    Bzip2Cutter::Found found = block;
    while (cut_ < decoders_.size() && found == block) {
      found = cutter_.cut(decoders_[cut_].block);
      if (found == too_little && !unread_.empty()) {
        cutter_.append(std::exchange(unread_, {}));
        found = cutter_.cut(decoders_[cut_].block);
      }
      if (found == block) ++cut_;
    }
    if (found == too_little && !has_ended) return false;
    if (cut_ == 0) {
      if (found == no_header) report_no_header("bzip2");
      if (found == damage || false_marks_ > 0 || (found == too_little && is_rest_invalid())) {
        report_invalid();
      }
      is_whole_ = cutter_.is_at_end();
      return false;
    }
    parallel_for(cut_, cut_, [&](size_t i, Turn&) { decoders_[i].start(cutter_); });
    next_ = 0;
    decoded_ = std::exchange(cut_, 0);
    return true;
  }

  // Tells a file whose last mark is damaged from one that is cut short.
  bool is_rest_invalid() {
    const std::optional<Bzip2Cutter::Block> rest = cutter_.rest();
    if (!rest) return false;
    BlockDecoder& decoder = decoders_.front();
    decoder.block = *rest;
    for (decoder.start(cutter_); decoder.has_more;) decoder.decode_part();
    return decoder.is_invalid;
  }

  size_t report_invalid() {
    report_damage("its compressed data is invalid");
    return 0;
  }

  ThreadPermit permit_;
  Bzip2Cutter cutter_;
  std::vector<BlockDecoder> decoders_;
  size_t cut_ = 0;      // the blocks that wait for the next round
  size_t decoded_ = 0;  // those of the last one
  size_t next_ = 0;     // of those, the one that is being read
  int false_marks_ = 0;
};

}  // namespace

std::unique_ptr<Stream> read_bzip2(std::unique_ptr<Stream> file, const std::string& path,
                                   const Budget& budget) {
  return std::make_unique<Bzip2Stream>(std::move(file), path, budget);
}

}  // namespace riffle
