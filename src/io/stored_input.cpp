#include "io/stored_input.h"

#include <mutex>
#include <optional>
#include <set>

#include "io/compression.h"
#include "io/input.h"
#include "io/kept_start.h"
#include "io/read_ahead.h"

namespace riffle {
namespace {

class StoredInput final : public Input {
 public:
  StoredInput(std::unique_ptr<Store> store, Context& context)
      : store_(std::move(store)), context_(context) {}

  [[nodiscard]] const std::string& name() const override { return store_->name; }
  [[nodiscard]] bool is_stdin() const override { return store_->is_stdin; }
  [[nodiscard]] const FileStatus& status() const override { return store_->status; }

  std::unique_ptr<Stream> open(Pass pass) override {
    if (ahead_) return std::move(ahead_);
    if (!start_) {
      std::unique_ptr<Stream> stored = store_->open(pass);
      if (!codec_) settle_codec(*stored);
      if (!start_) return decode(std::move(stored));
    }
    return start_->open([this, pass] { return decode(store_->open(pass)); });
  }

  [[nodiscard]] bool is_compressed() const override {
    return store_->is_deflated || codec_.value_or(Codec::none) != Codec::none;
  }

  void read_ahead() override {
    // The decoders of zstd and xz take as much memory as their files ask for.
    const bool is_light = codec_ == Codec::none || codec_ == Codec::gzip || codec_ == Codec::bzip2;
    if (ahead_ || store_->is_pipe || !is_light || !is_compressed()) return;
    ahead_ = reading_ahead(open(Pass::last), context_.budget());
  }

  std::shared_ptr<File> open_file() override {
    if (!codec_) open(Pass::preview);
    if (std::unique_ptr<File> own = is_compressed() ? nullptr : store_->open_file()) return own;
    std::shared_ptr<File> copy = copy_.lock();
    if (copy) return copy;
    copy_ = copy = copy_to_temporary_file();
    // A zip may hold more workbooks than there are descriptors, and can give each again.
    if (!store_->is_deflated) kept_copy_ = copy;
    return copy;
  }

  void mark_loss(const std::string& what) override {
    const std::scoped_lock lock(mutex_);
    losses_.insert(what);
  }

  [[nodiscard]] std::vector<std::string> losses() const override {
    const std::scoped_lock lock(mutex_);
    return {losses_.begin(), losses_.end()};
  }

 private:
  void settle_codec(Stream& stored) {
    codec_ = codec_of(peek(stored), name());
    if (codec_ == Codec::bzip2 || codec_ == Codec::xz) start_ = KeptStart::make(context_);
  }

  std::unique_ptr<Stream> decode(std::unique_ptr<Stream> stored) {
    return decompressed(std::move(stored), *codec_, name(), context_.budget());
  }

  // The first bytes of a stream that has not been read, and that still has them afterwards.
  std::string peek(Stream& stored) {
    Bytes start;
    if (const std::optional<Stream::Extent> extent =
            store_->is_kept ? std::nullopt : stored.extent()) {
      start.resize(kCodecMagicSize);
      start.resize(extent->file->read_at(0, start));
    } else {
      read_more(*store_->open(Pass::preview), kCodecMagicSize, start);
    }
    return std::string(start.view());
  }

  std::unique_ptr<File> copy_to_temporary_file() {
    constexpr size_t kBlockSize = size_t{256} << 10;
    const std::unique_ptr<Stream> stream = open(Pass::last);
    std::unique_ptr<File> copy = context_.env().open_temporary(context_.budget().tmp_dir);
    Bytes block;
    for (bool more = true; more; block.clear()) {
      more = read_more(*stream, kBlockSize, block);
      copy->write(block.view());
    }
    return copy;
  }

  std::unique_ptr<Store> store_;
  Context& context_;
  std::optional<Codec> codec_;
  std::unique_ptr<KeptStart> start_;
  std::weak_ptr<File> copy_;
  std::shared_ptr<File> kept_copy_;
  mutable std::mutex mutex_;
  std::set<std::string> losses_;
  std::unique_ptr<Stream> ahead_;
};

}  // namespace

std::unique_ptr<Input> make_stored_input(std::unique_ptr<Store> store, Context& context) {
  return std::make_unique<StoredInput>(std::move(store), context);
}

}  // namespace riffle
