#include "io/input.h"

#include <algorithm>
#include <exception>

#include "io/path.h"
#include "io/spill.h"
#include "io/stored_input.h"
#include "io/tiny_files.h"
#include "io/zip/archive.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle {
namespace {

constexpr size_t kCopyBlock = size_t{256} << 10;

[[noreturn]] void fail_shorter(const std::string& name) {
  fail_at({name},
          "{} became shorter while it was being read. Run the job again once the file is complete.",
          name);
}

// Reads a file up to the size that it had when the job began, so that every pass sees the same.
class FileStream final : public Stream {
 public:
  FileStream(const Store& store, std::unique_ptr<File> file, Context& context)
      : store_(store), file_(std::move(file)), context_(context) {}

  size_t read(std::span<char> into) override {
    into = into.first(std::min(into.size(), store_.status.size - offset_));
    if (file_->read_at(offset_, into) != into.size()) fail_shorter(store_.name);
    offset_ += into.size();
    context_.advance(into.size());
    return into.size();
  }

  std::optional<Extent> extent() override {
    return Extent{.file = file_.get(), .begin = offset_, .end = store_.status.size};
  }

 private:
  const Store& store_;
  std::unique_ptr<File> file_;
  Context& context_;
  uint64_t offset_ = 0;
};

// Reads a copy of a file.
class KeptStream final : public Stream {
 public:
  KeptStream(Store& store, std::string_view bytes, Context& context)
      : store_(store), unread_(bytes), context_(context) {}

  size_t read(std::span<char> into) override {
    const size_t count = unread_.copy(into.data(), into.size());
    unread_.remove_prefix(count);
    context_.advance(count);
    return count;
  }

  std::optional<Extent> extent() override {
    if (!file_) file_ = store_.open_file();
    const uint64_t size = store_.status.size;
    return Extent{.file = file_.get(), .begin = size - unread_.size(), .end = size};
  }

 private:
  Store& store_;
  std::string_view unread_;
  Context& context_;
  std::unique_ptr<File> file_;
};

// A pipe, and all that previews have taken from it.
struct Pipe {
  static constexpr uint64_t kMemory = uint64_t{3} << 19;  // a head, with room for its last record

  Pipe(std::unique_ptr<File> file, const Context& context)
      : file(std::move(file)), spool(context, kMemory) {}

  std::unique_ptr<File> file;  // null once it has ended
  Spill spool;
  std::vector<Spill::Extent> kept;
  // Why some bytes were taken and not kept. A preview that read ahead may not have reported it.
  std::exception_ptr failure;
};

class PipeStream final : public Stream {
 public:
  PipeStream(std::shared_ptr<Pipe> pipe, Pass pass, Context& context)
      : pipe_(std::move(pipe)), pass_(pass), context_(context) {}

  size_t read(std::span<char> into) override {
    const size_t count = next_ < pipe_->kept.size() ? replay(into) : read_fresh(into);
    context_.advance(count);
    return count;
  }

 private:
  size_t replay(std::span<char> into) {
    const Spill::Extent extent = pipe_->kept[next_];
    const size_t count = std::min(into.size(), extent.size - used_);
    Bytes scratch;
    pipe_->spool.read({extent.offset + used_, count}, scratch).copy(into.data(), count);
    used_ += count;
    if (used_ == extent.size) {
      ++next_;
      used_ = 0;
    }
    return count;
  }

  size_t read_fresh(std::span<char> into) {
    if (pipe_->failure) std::rethrow_exception(pipe_->failure);
    if (!pipe_->file) return 0;
    const size_t count = pipe_->file->read(into);
    if (count == 0) pipe_->file.reset();
    if (pass_ == Pass::preview && count > 0) keep({into.data(), count});
    return count;
  }

  void keep(std::string_view bytes) {
    try {
      pipe_->kept.push_back(pipe_->spool.append(bytes));
      ++next_;
    } catch (...) {
      pipe_->failure = std::current_exception();
      throw;
    }
  }

  std::shared_ptr<Pipe> pipe_;
  Pass pass_;
  Context& context_;
  size_t next_ = 0;
  size_t used_ = 0;
};

class PathStore final : public Store {
 public:
  PathStore(const std::string& path, const FileStatus& found, Context& context)
      : context_(context) {
    name = path;
    status = found;
    // The kernel's files claim to be empty, so they count as pipes.
    is_pipe = status.type != FileStatus::Type::regular || status.size == 0;
    if (is_pipe || !claim_tiny_file(status.size, context)) return;
    std::string bytes(status.size, '\0');
    if (open_path()->read_at(0, bytes) != bytes.size()) fail_shorter(name);
    kept_ = std::move(bytes);
    is_kept = true;
  }

  // Redirected standard input may stand anywhere in its file, so it counts as a pipe.
  explicit PathStore(Context& context)
      : context_(context), pipe_(std::make_shared<Pipe>(context.env().standard_input(), context)) {
    name = "stdin";
    status = pipe_->file->status();
    is_stdin = is_pipe = true;
  }

  std::unique_ptr<Stream> open(Pass pass) override {
    if (is_kept) return std::make_unique<KeptStream>(*this, kept_, context_);
    if (!is_pipe) return std::make_unique<FileStream>(*this, open_path(), context_);
    if (!pipe_) pipe_ = std::make_shared<Pipe>(open_path(), context_);
    return std::make_unique<PipeStream>(pipe_, pass, context_);
  }

  std::unique_ptr<File> open_file() override { return is_pipe ? nullptr : open_path(); }

 private:
  std::unique_ptr<File> open_path() { return context_.env().open(name, Env::Open::read, name); }

  Context& context_;
  std::shared_ptr<Pipe> pipe_;
  std::string kept_;
};

}  // namespace

std::unique_ptr<Input> make_input(const std::string& path, Context& context) {
  if (is_standard_stream(path)) {
    return make_stored_input(std::make_unique<PathStore>(context), context);
  }
  if (const std::optional<FileStatus> status = context.env().status(path)) {
    return make_stored_input(std::make_unique<PathStore>(path, *status, context), context);
  }
  if (is_url(path)) {
    fail_at({path}, "{} is a URL, and riffle reads only files. Download it, or pipe it in.", path);
  }
  if (std::unique_ptr<Input> member = zip::find_member(path, context)) return member;
  fail_at({path}, "cannot read {}: there is no such file.", path);
}

bool read_more(Stream& stream, size_t count, Bytes& out) {
  while (count > 0) {
    char* to = out.room(count);
    const size_t got = stream.read({to, count});
    if (got == 0) return false;
    out.set_end(to + got);
    count -= got;
  }
  return true;
}

void drain(Input& input) {
  if (input.status().type == FileStatus::Type::regular) return;
  const std::unique_ptr<Stream> stream = input.open(Pass::preview);
  for (Bytes block; read_more(*stream, kCopyBlock, block);) block.clear();
}

std::string read_small_file(const std::string& path, Context& context, uint64_t limit) {
  const std::unique_ptr<Input> input = make_input(path, context);
  const std::unique_ptr<Stream> stream = input->open(Pass::last);
  Bytes text;
  while (read_more(*stream, kCopyBlock, text)) {
    if (text.size() > limit)
      fail_at({path}, "{} is larger than {} (--max-record).", path, show_size(limit));
  }
  return std::string(text.view().substr(text.view().starts_with(kBom) ? kBom.size() : 0));
}

void fail_shrunk(const Input& input) { fail_shorter(input.name()); }

}  // namespace riffle
