#include "io/transaction.h"

#include <algorithm>
#include <random>
#include <ranges>

#include "io/file_sink.h"
#include "io/path.h"
#include "util/fail.h"
#include "util/parallel.h"

namespace riffle {
namespace {

constexpr uint64_t kMostSpareMemory = uint64_t{16} << 20;

// Where a chain of symlinks ends, whether or not anything is there.
std::string resolve_links(std::string path, Env& env) {
  while (true) {
    const std::optional<FileStatus> status = env.link_status(path);
    if (!status || status->type != FileStatus::Type::symlink) return path;
    const std::string target = env.read_link(path);
    path = target.starts_with('/') ? target : join_path(folder_of(path), target);
  }
}

[[noreturn]] void fail_changed(const std::string& path) {
  fail_at({path},
          "{} was changed by another program during this job, so it is left as that wrote it. Run "
          "the job again.",
          path);
}

[[noreturn]] void fail_folder(const std::string& path) {
  fail_at({path}, "cannot write {}: it is a folder. Name a file.", path);
}

}  // namespace

// Such a name leads to a file if the descriptor was redirected, but that file is not ours to
// replace.
bool names_descriptor(std::string_view path) {
  return path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/fd/");
}

uint64_t random_number() {
  std::random_device device;
  return uint64_t{device()} << 32 | device();
}

Transaction::Transaction(const Context& context)
    : env_(context.env()),
      spare_memory_(static_cast<int64_t>(std::min(context.budget().memory / 32, kMostSpareMemory))),
      next_name_(random_number()),
      open_files_(context.budget().open_files),
      locks_(env_),
      cleanup_([this] { discard(); }) {}

std::unique_ptr<Sink> Transaction::create(const std::string& path, Links links) {
  if (is_standard_stream(path) || path == "/dev/stdout") {
    return std::make_unique<FileSink>(env_.standard_output());
  }
  const bool follows = links == Links::follow;
  const std::optional<FileStatus> old = follows ? env_.status(path) : env_.link_status(path);
  if (path.ends_with('/') || (old && old->type == FileStatus::Type::directory)) {
    fail_folder(path);
  }
  if (old && (old->type == FileStatus::Type::other || names_descriptor(path))) {
    return std::make_unique<FileSink>(env_.open(path, Env::Open::append, path));
  }
  const std::string target = follows ? resolve_links(path, env_) : path;
  const bool replaces_file = old && old->type == FileStatus::Type::regular;
  const bool awaits_sync = replaces_file && puts_off_sync(*old);
  std::unique_ptr<File> file =
      stage({.staged = hidden_name(target),
             .target = target,
             .replaces = old.has_value(),
             .awaits_sync = awaits_sync},
            replaces_file ? Env::Open::create_private : Env::Open::create, path);
  if (replaces_file) copy_access(*file, target, *old);
  return std::make_unique<FileSink>(
      std::move(file),
      FileSink::Options{.syncs = replaces_file && !awaits_sync, .spare_memory = &spare_memory_});
}

bool Transaction::can_stage(const std::string& path) const {
  if (is_standard_stream(path) || path == "/dev/stdout" || names_descriptor(path)) return false;
  const std::optional<FileStatus> old = env_.status(path);
  return !old || old->type == FileStatus::Type::regular;
}

void Transaction::withdraw_last() {
  const auto lock = Cleanup::hold();
  env_.remove(entries_.back().staged);
  entries_.pop_back();
}

std::unique_ptr<Sink> Transaction::create_scratch(const std::string& path,
                                                  const std::string& suffix,
                                                  std::string& scratch_path) {
  scratch_path = hidden_name(path) + suffix;
  return std::make_unique<FileSink>(
      stage({.staged = scratch_path}, Env::Open::create_private, path));
}

void Transaction::adopt(const std::string& file, const std::string& path) {
  const std::optional<FileStatus> old = env_.link_status(path);
  if (old && old->type == FileStatus::Type::directory) fail_folder(path);
  if (old && old->type == FileStatus::Type::regular) {
    std::unique_ptr<File> opened = env_.open(file, Env::Open::append, path);
    copy_access(*opened, path, *old);
    FileSink(std::move(opened), {.syncs = true}).finish();
  }
  const auto lock = Cleanup::hold();
  make_folders(std::string(folder_of(path)));
  entries_.push_back({.staged = file, .target = path, .replaces = old.has_value()});
}

void Transaction::remove(const std::string& path) {
  if (!env_.link_status(path)) return;
  const auto lock = Cleanup::hold();
  entries_.push_back({.target = path, .replaces = true});
}

std::unique_ptr<File> Transaction::stage(Entry entry, Env::Open mode, const std::string& name) {
  const auto lock = Cleanup::hold();
  make_folders(std::string(folder_of(entry.staged)));
  entries_.push_back(std::move(entry));
  return env_.open(entries_.back().staged, mode, name);
}

void Transaction::copy_access(File& file, const std::string& path, FileStatus old) {
  old.acl = env_.acl(path);
  file.copy_access(old);
}

std::string Transaction::hidden_name(const std::string& beside) {
  return fmt::format("{}.riffle-{:016x}", folder_of(beside), next_name_++);
}

void Transaction::make_folders(const std::string& folder) {
  if (folder.empty() || env_.status(folder)) return;
  const std::string path = folder.substr(0, folder.find_last_not_of('/') + 1);
  make_folders(std::string(folder_of(path)));
  if (env_.make_directory(path)) new_folders_.push_back(path);
}

void Transaction::expect(const std::string& path, const std::optional<FileStatus>& seen) {
  if (seen && seen->type != FileStatus::Type::regular) return;
  const auto lock = Cleanup::hold();
  expected_.emplace_back(path, seen);
}

void Transaction::lock(const std::string& path, const std::function<void()>& while_waiting) {
  if (!locks_.is_empty()) return;
  const bool is_folder = path.empty() || path.ends_with('/');
  if (!is_folder) {
    const std::optional<FileStatus> status = env_.status(path);
    const bool is_direct = path == "/dev/stdout" || names_descriptor(path);
    if (is_direct || (status && status->type != FileStatus::Type::regular)) return;
  }
  const std::string target = is_folder ? path : resolve_links(path, env_);
  const std::string folder(folder_of(target));
  retry_until([&] {
    {
      const auto lock = Cleanup::hold();
      make_folders(folder);
      folders_for_lock_ = new_folders_.size();
    }
    try {
      if (is_folder ? locks_.try_folder(target) : locks_.try_file(target)) return true;
    } catch (const Error&) {
      // A job that fails removes the folders that it made, perhaps just now.
      if (folder.size() < 2 || env_.link_status(folder.substr(0, folder.size() - 1))) throw;
    }
    while_waiting();
    return false;
  });
}

void Transaction::verify_expected() {
  for (const Entry& entry : entries_) {
    if (!locks_.has_folder() || entry.target.empty()) continue;
    if (locks_.is_in_use(entry.target) || (!entry.replaces && env_.link_status(entry.target))) {
      fail_changed(entry.target);
    }
  }
  for (const auto& [path, seen] : expected_) {
    const std::optional<FileStatus> now = env_.status(path);
    const bool is_same = seen ? now && now->is_same_file(*seen) && now->size == seen->size &&
                                    now->modified == seen->modified
                              : !now;
    if (!is_same) fail_changed(path);
  }
}

// A sync mostly waits for the disk, and many at once share that wait. A job that is stopped before
// them also has less to take back.
bool Transaction::puts_off_sync(const FileStatus& old) {
  constexpr uint64_t kFewFiles = 16;
  constexpr uint32_t kOwnerMayRead = 0400;  // it has to be opened again
  return ++replacements_ > kFewFiles && (old.permissions & kOwnerMayRead) != 0;
}

void Transaction::sync_the_rest() {
  constexpr size_t kAtOnce = 16;
  if (std::ranges::none_of(entries_, &Entry::awaits_sync)) return;
  parallel_for(std::min(kAtOnce, open_files_), entries_.size(), [&](size_t i, Turn&) {
    const Entry& entry = entries_[i];
    if (entry.awaits_sync) env_.open(entry.staged, Env::Open::read, entry.target)->sync();
  });
}

void Transaction::commit() {
  sync_the_rest();
  locks_.mark_commit();
  const auto lock = Cleanup::hold();
  verify_expected();
  const auto is_output = [](const Entry& entry) { return !entry.target.empty(); };
  auto outputs = entries_ | std::views::filter(is_output);
  try {
    // The first output is the main one. It goes last, where one rename does it.
    for (Entry& entry : std::views::reverse(outputs)) place(entry, &entry == &outputs.front());
  } catch (...) {
    roll_back();
    throw;
  }
  for (const Entry& entry : outputs) {
    if (!entry.backup.empty()) env_.remove(entry.backup);
  }
  if (std::erase_if(entries_, is_output) > 0) Cleanup::mark_job_done();
  locks_.release();
  new_folders_.resize(folders_for_lock_);
}

// Until the last file is in place a failure may yet come, so what is replaced is kept.
void Transaction::place(Entry& entry, bool is_last) {
  if (entry.replaces && (!is_last || entry.staged.empty())) {
    std::string backup = hidden_name(entry.target);
    env_.keep_as(entry.target, backup);
    entry.backup = std::move(backup);
  }
  if (entry.staged.empty()) {
    env_.remove(entry.target);
  } else {
    env_.rename(entry.staged, entry.target);
    entry.is_placed = true;
  }
}

void Transaction::roll_back() noexcept {
  for (const Entry& entry : entries_) {
    if (entry.backup.empty()) {
      if (entry.is_placed) env_.remove(entry.target);
      continue;
    }
    try {
      env_.rename(entry.backup, entry.target);
      env_.remove(entry.backup);       // renaming a link over its twin leaves both
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the backup is the only copy
    }
  }
}

void Transaction::discard() noexcept {
  for (const Entry& entry : entries_) {
    if (!entry.staged.empty() && !entry.is_placed) env_.remove(entry.staged);
  }
  locks_.release();
  for (const std::string& folder : std::views::reverse(new_folders_)) env_.remove(folder);
}

}  // namespace riffle
