#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/cleanup.h"
#include "io/locks.h"
#include "riffle/format/context.h"
#include "riffle/format/stream.h"

namespace riffle {

// For a name that no other process chooses.
uint64_t random_number();

// The files that one job writes. Each is staged under a hidden name beside its destination, and
// all appear at commit() or none does. Without a commit, nothing is left behind. Thread-safe.
class Transaction {
 public:
  // What to do where the destination is a symlink.
  enum class Links { follow, replace };

  explicit Transaction(const Context& context);

  // A sink for `path`, which must be finished before the commit. Standard output ("-"), pipes and
  // devices cannot be staged, and are written directly.
  std::unique_ptr<Sink> create(const std::string& path, Links links = Links::follow);

  // Whether create() would stage it.
  [[nodiscard]] bool can_stage(const std::string& path) const;
  // Removes the file that was staged last, whose sink must be gone.
  void withdraw_last();

  // A new file in the folder of `path` that will not outlive the transaction. `scratch_path`
  // receives its name, which ends with `suffix`.
  std::unique_ptr<Sink> create_scratch(const std::string& path, const std::string& suffix,
                                       std::string& scratch_path);

  // Takes a finished `file` on the same file system for `path`, which it replaces even if that is a
  // symlink.
  void adopt(const std::string& file, const std::string& path);

  // Deletes `path` at the commit, if it exists.
  void remove(const std::string& path);

  // Makes the commit fail unless `path` is still as it was, which for an empty `seen` is absent.
  // For a file whose new content builds on its old: what others have added since would be lost.
  void expect(const std::string& path, const std::optional<FileStatus>& seen);

  // Waits until no other job is changing the file at `path` or, if that is empty or ends with a
  // slash, the pieces in that folder. Other jobs then wait for this one. Neither need exist yet.
  // `while_waiting` is called now and then, and may throw. Only the first call has an effect.
  void lock(const std::string& path, const std::function<void()>& while_waiting);

  void commit();

 private:
  struct Entry {
    std::string staged;  // empty to delete the target
    std::string target;  // empty for a scratch file
    std::string backup;
    bool replaces = false;
    bool awaits_sync = false;
    bool is_placed = false;
  };

  std::unique_ptr<File> stage(Entry entry, Env::Open mode, const std::string& name);
  std::string hidden_name(const std::string& beside);
  void make_folders(const std::string& folder);
  void copy_access(File& file, const std::string& path, FileStatus old);
  bool puts_off_sync(const FileStatus& old);
  void sync_the_rest();
  void verify_expected();
  void place(Entry& entry, bool is_last);
  void roll_back() noexcept;
  void discard() noexcept;

  Env& env_;
  std::atomic<int64_t> spare_memory_;  // for its sinks
  std::atomic<uint64_t> next_name_;
  std::atomic<uint64_t> replacements_ = 0;
  size_t open_files_;
  std::deque<Entry> entries_;
  std::vector<std::pair<std::string, std::optional<FileStatus>>> expected_;
  std::vector<std::string> new_folders_;
  size_t folders_for_lock_ = 0;  // the first of those, which may stay empty
  Locks locks_;
  Cleanup cleanup_;
};

}  // namespace riffle
