#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "formats/sheets/cell_formats.h"
#include "formats/sheets/named_range.h"
#include "formats/sheets/row_scanner.h"
#include "formats/sheets/serial.h"
#include "formats/sheets/shared_strings.h"
#include "io/damage.h"
#include "riffle/format/stream.h"

namespace riffle::sheets {

class SheetSource;

struct Worksheet {
  std::string name;
  bool is_hidden = false;
};

// `sheet` may be null.
[[noreturn]] void fail_damaged(const Input& input, const Worksheet* sheet, const Damage& damage);
[[noreturn]] void fail_encrypted(const Input& input);

// One input, as the tables that are read from it share it. Each format of workbook derives from
// this, and all else about reading sheets is common to them. It holds a descriptor and what is
// large only from their first use until release(). Thread-safe. Throws Damage.
class Workbook {
 public:
  virtual ~Workbook() = default;

  virtual std::unique_ptr<RowBlocks> open_rows(const Worksheet& sheet, ByteRange range) = 0;
  // For blocks that start with the sheet, or else after the row with the number `previous_row`.
  virtual std::unique_ptr<RowScanner> make_scanner(const Worksheet& sheet,
                                                   std::optional<uint32_t> previous_row) = 0;

  virtual std::vector<NamedRange> named_ranges() = 0;

  // Whether a table that fills the sheet `first` may go on on a sheet of this name.
  [[nodiscard]] virtual bool continues(std::string_view /*name*/,
                                       std::string_view /*first*/) const {
    return false;
  }

  // As Source::find_losses().
  virtual void find_losses(const SheetSource& source) const;

  // `block_size` is that of the reader, which tells its share of the memory.
  std::shared_ptr<SharedStrings> strings(size_t block_size);
  // The same, loaded in full, so that threads can share them.
  std::shared_ptr<SharedStrings> all_strings(size_t block_size);
  void release();
  // If so it has nothing to make room for, and release() keeps what later passes need again.
  [[nodiscard]] bool is_only_input() const {
    return options.paths.size() == 1 && options.paths[0] == input.name() &&
           options.files_from.empty();
  }

  // Runs `work`, and turns Damage into an Error that names the file, and the sheet if one is given.
  template <class Work>
  auto guard(const Worksheet* sheet, Work work) const {
    try {
      return work();
    } catch (const Damage& damage) {
      fail_damaged(input, sheet, damage);
    }
  }

  [[nodiscard]] size_t number_of(const Worksheet& sheet) const {
    return static_cast<size_t>(&sheet - sheets.data());
  }

  Input& input;
  const InputOptions& options;
  Context& context;

  // The derived class's constructor sets these.
  std::vector<Worksheet> sheets;
  bool has_charts = false;          // sheets that are not worksheets
  std::vector<CellFormat> formats;  // never empty
  Epoch epoch = Epoch::year_1900;

 protected:
  Workbook(Input& input, const InputOptions& options, Context& context)
      : input(input), options(options), context(context) {}

  // Null if the workbook has no shared strings.
  virtual std::unique_ptr<StringSource> open_strings() { return nullptr; }
  // Drops what can be read again. Called with the lock held.
  virtual void forget() {}

  std::shared_ptr<File> file();
  // What one workbook may hold in memory, of its strings or of its rows.
  [[nodiscard]] uint64_t memory_share() const;

  std::recursive_mutex mutex_;

 private:
  std::shared_ptr<File> file_;
  std::shared_ptr<SharedStrings> strings_;
};

}  // namespace riffle::sheets
