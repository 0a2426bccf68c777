#include "engines/spark/staged_rows.h"

#include <utility>

#include "engines/spark/frames.h"
#include "engines/spark/stager.h"

namespace riffle::spark {
namespace {

// Each page is a frame, whose tag is the number of its rows.
class StagedPages {
 public:
  explicit StagedPages(const std::vector<Staged>& files) : files_(files) {}

  uint64_t append_next(Bytes& out) {
    for (; next_ < files_.size(); ++next_, file_.reset()) {
      if (!file_) file_ = open_staged(files_[next_].file);
      if (const std::optional<uint64_t> rows = read_frame(*file_, page_)) {
        out.append(page_.view());
        return *rows;
      }
    }
    return 0;
  }

 private:
  const std::vector<Staged>& files_;
  size_t next_ = 0;
  std::unique_ptr<File> file_;
  Bytes page_;
};

}  // namespace

std::optional<Staged> stage_rows(const StoredRows& rows, const Recipe& recipe, Env& env) {
  Staged staged;
  std::unique_ptr<File> file;
  const StoredRows::Pages pages = rows.pages();
  for (Bytes page;; page.clear()) {
    const uint64_t count = pages(page);
    if (count == 0) break;
    if (!file) file = create_staged(recipe, env, staged.file);
    write_frame(*file, count, page.view());
    staged.records += count;
  }
  if (!file) return std::nullopt;
  file->close();
  return staged;
}

void adopt_rows(std::vector<Staged> files, StoredRows& rows) {
  rows.take_from([files = std::move(files)] {
    return std::bind_front(&StagedPages::append_next, std::make_shared<StagedPages>(files));
  });
}

}  // namespace riffle::spark
