#include <isa-l/igzip_lib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <bit>
#include <new>

#include "io/codec_module.h"
#include "io/compression.h"
#include "io/decoded_stream.h"
#include "io/path.h"
#include "util/strings.h"

namespace riffle {
namespace {

class GzipStream final : public DecodedStream {
 public:
  GzipStream(std::unique_ptr<Stream> file, std::string path)
      : DecodedStream(std::move(file), std::move(path)) {
    isal_inflate_init(&state_);
  }

 private:
  enum class Place { between_members, header, body };

  size_t decode(std::span<char> into) override {
    if (place_ == Place::between_members && !start_member()) return 0;
    state_.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(unread_.data()));
    state_.avail_in = static_cast<uint32_t>(unread_.size());
    state_.next_out = reinterpret_cast<uint8_t*>(into.data());
    state_.avail_out = static_cast<uint32_t>(into.size());
    if (place_ == Place::header) {
      read_header();
    } else {
      read_body();
    }
    unread_.remove_prefix(unread_.size() - state_.avail_in);
    return into.size() - state_.avail_out;
  }

  bool start_member() {
    // Tapes and some transfers fill a file up with zeros.
    while (is_whole_ && unread_.starts_with('\0')) unread_.remove_prefix(1);
    if (unread_.empty()) return false;
    if (!unread_.starts_with('\x1F')) {
      report_no_header("gzip");
      return false;
    }
    isal_inflate_reset(&state_);
    isal_gzip_header_init(&header_);
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    place_ = Place::header;
    is_whole_ = false;
    return true;
  }

  // isal_inflate() could do this, but loses its place in a header that two reads share.
  void read_header() {
    const int status = isal_read_gzip_header(&state_, &header_);
    if (status == ISAL_DECOMP_OK) place_ = Place::body;
    if (status < 0) report_no_header("gzip");
  }

  void read_body() {
    const int status = isal_inflate(&state_);
    if (status != ISAL_DECOMP_OK) {
      report_damage(status == ISAL_INCORRECT_CHECKSUM ? "its checksum is wrong"
                                                      : "its compressed data is invalid");
    } else if (state_.block_state == ISAL_BLOCK_FINISH) {
      place_ = Place::between_members;
      is_whole_ = true;
    }
  }

  Place place_ = Place::between_members;
  isal_gzip_header header_{};
  inflate_state state_{};
};

class ZstdStream final : public DecodedStream {
 public:
  ZstdStream(std::unique_ptr<Stream> file, std::string path, const Budget& budget)
      : DecodedStream(std::move(file), std::move(path)) {
    constexpr int kUsualWindowLog = 27;  // what zstd itself reads unasked
    constexpr int kLargestWindowLog = 31;
    if (!context_) throw std::bad_alloc();
    const int affordable = static_cast<int>(std::bit_width(budget.memory)) - 1;
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                           std::clamp(affordable, kUsualWindowLog, kLargestWindowLog));
  }

 private:
  size_t decode(std::span<char> into) override {
    ZSTD_inBuffer in{unread_.data(), unread_.size(), 0};
    ZSTD_outBuffer out{into.data(), into.size(), 0};
    const size_t status = ZSTD_decompressStream(context_.get(), &out, &in);
    unread_.remove_prefix(in.pos);
    is_whole_ = status == 0;
    const ZSTD_ErrorCode error = ZSTD_getErrorCode(status);
    if (error == ZSTD_error_prefix_unknown) {
      report_no_header("zstd");
    } else if (error == ZSTD_error_frameParameter_windowTooLarge) {
      report_large_window();
    } else if (error == ZSTD_error_memory_allocation) {
      throw std::bad_alloc();
    } else if (error != ZSTD_error_no_error) {
      report_damage(ZSTD_getErrorString(error));
    }
    return out.pos;
  }

  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

}  // namespace

Codec codec_of(std::string_view start, const std::string& path) {
  constexpr size_t kUsualMagicSize = 4;
  const std::string_view first = start.substr(0, kUsualMagicSize);
  const std::string compression = name_parts(path).compression;
  if (first.starts_with("\x1f\x8b\x08")) return Codec::gzip;
  const bool is_skippable_frame =
      first.size() == kUsualMagicSize && (first[0] & 0xF0) == 0x50 && first.ends_with("*M\x18");
  if (first == "\x28\xb5\x2f\xfd" || is_skippable_frame) return Codec::zstd;
  if (start.starts_with("\xFD"
                        "7zXZ"))
    return Codec::xz;
  // Text may start so too, but does not go on as a block or the end of a stream does.
  const bool is_block = start.ends_with("1AY&SY") || start.ends_with("\x17rE8P\x90");
  if (first.starts_with("BZh") && (is_block || compression == ".bz2")) return Codec::bzip2;

  const auto is_text = [](char byte) {
    return is_ascii(byte) && (byte >= ' ' || is_blank(byte) || is_line_end(byte));
  };
  const bool is_plain = first.size() == kUsualMagicSize &&
                        (std::ranges::all_of(first, is_text) || first.starts_with(kBom));
  if (is_plain) return Codec::none;
  if (compression == ".gz") return Codec::gzip;
  if (compression == ".zst") return Codec::zstd;
  if (compression == ".bz2") return Codec::bzip2;
  return compression == ".xz" ? Codec::xz : Codec::none;
}

std::unique_ptr<Stream> decompressed(std::unique_ptr<Stream> file, Codec codec,
                                     const std::string& path, const Budget& budget) {
  switch (codec) {
    case Codec::gzip:
      return std::make_unique<GzipStream>(std::move(file), path);
    case Codec::zstd:
      return std::make_unique<ZstdStream>(std::move(file), path, budget);
    case Codec::bzip2:
      return codec_module(path).read_bzip2(std::move(file), path, budget);
    case Codec::xz:
      return codec_module(path).read_xz(std::move(file), path, budget);
    default:
      return file;
  }
}

}  // namespace riffle
