#pragma once

#include <cstdint>
#include <vector>

#include "formats/parquet/module/source.h"

namespace riffle::parquet {

// Finds the row groups of which a job's filter keeps nothing: by their statistics, or else by
// reading only the filter's columns. What it reads does not depend on threads or memory. Damage
// throws a ParquetException.
class GroupScreen {
 public:
  // `used` is as in ReadRequest. The source and the file must outlive it.
  GroupScreen(const ParquetSource& source, const StoredFile& file, Screen screen,
              const std::vector<bool>& used);

  bool rules_out(int group);

 private:
  enum class Verdict : uint8_t { kept, out_of_bounds, tried_in_vain };

  void judge_next_groups();
  [[nodiscard]] bool is_out_of_bounds(int group) const;
  [[nodiscard]] bool keeps_no_row(int group, uint64_t rows_before) const;

  const ParquetSource& source_;
  const StoredFile& file_;
  Screen screen_;
  bool reads_others_ = false;  // the job reads columns that the filter does not
  std::vector<Verdict> verdicts_;
  uint64_t rows_judged_ = 0;
  size_t next_trial_ = 0;  // the first group whose rows may be tried again
};

}  // namespace riffle::parquet
