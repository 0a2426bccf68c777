#include "formats/sheets/workbook.h"

#include <algorithm>

#include "util/fail.h"
#include "util/strings.h"

namespace riffle::sheets {

void fail_damaged(const Input& input, const Worksheet* sheet, const Damage& damage) {
  fail_at(
      {input.name()},
      "{}{} is damaged: {}. Get the file again, or open it in a spreadsheet program and save it.",
      input.name(), sheet == nullptr ? "" : fmt::format(", sheet {},", shown(sheet->name)),
      damage.what());
}

void fail_encrypted(const Input& input) {
  fail_at({input.name()},
          "{} is an encrypted workbook. Open it, remove its password and save it again.",
          input.name());
}

void Workbook::find_losses(const SheetSource& /*source*/) const {
  input.mark_loss("its own format, which riffle does not write");
}

std::shared_ptr<File> Workbook::file() {
  const std::scoped_lock lock(mutex_);
  if (!file_) file_ = input.open_file();
  return file_;
}

uint64_t Workbook::memory_share() const {
  const Budget& budget = context.budget();
  // Each thread may be at work on a workbook of its own.
  return std::min(budget.streaming_memory(), budget.memory / (4 * budget.threads));
}

std::shared_ptr<SharedStrings> Workbook::strings(size_t block_size) {
  const std::scoped_lock lock(mutex_);
  if (strings_) return strings_;
  const size_t usual = context.budget().block_size;
  strings_ = std::make_shared<SharedStrings>(open_strings(), context,
                                             memory_share() * std::min(block_size, usual) / usual);
  return strings_;
}

std::shared_ptr<SharedStrings> Workbook::all_strings(size_t block_size) {
  std::shared_ptr<SharedStrings> all = strings(block_size);
  const std::scoped_lock lock(mutex_);
  strings_.reset();  // a load that fails cannot be resumed, so a later pass must start again
  all->load();
  strings_ = all;
  return all;
}

void Workbook::release() {
  if (is_only_input()) return;
  const std::scoped_lock lock(mutex_);
  file_.reset();
  strings_.reset();
  forget();
}

}  // namespace riffle::sheets
