#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "engines/hive/field.h"
#include "riffle/format.h"
#include "riffle/hive.h"
#include "schema/value_check.h"

namespace riffle::hive_sql {

// Writes the text that LazySimpleSerDe reads back exactly: 0x01 between fields, \N for null,
// backslash escapes, and one spelling for each type. Hive turns what it cannot read into null
// without a word, so a value that does not fit its field is a bad record here.
class TextEncoder final : public Encoder {
 public:
  // `storage` is that of the table in which the rows end.
  TextEncoder(const Fields& fields, HiveOptions::Storage storage, const InputOptions& options);

  void encode(Batch& batch, Records& out) const override;

  // After the last batch: the fields as the statements must declare them. They may differ from the
  // encoder's own in their names and sizes. Values that Hive would change make their column a
  // string, with a note; their text is the same either way.
  [[nodiscard]] Fields conclude(Fields fields, Context& context) const;

 private:
  // Which values are sure to be in Hive's spelling already, if they have no marked byte.
  enum class Shortcut : uint8_t { none, text, number, boolean, date };

  static Shortcut shortcut_for(const Field& field, const InputOptions& options);

  struct Slot {
    Field field;
    ValueCheck check;
    bool starts_rows = false;  // of text that the engine writes
  };
  // Something to know of a value, if its row is written.
  struct Sighting {
    uint32_t row;
    uint32_t column;
    uint32_t minutes = 0;
    bool is_changed = false;  // by the field's type
    bool lacks_partition = false;
  };
  struct ColumnTally {
    uint64_t clock_sum = 0;
    uint64_t without_partition = 0;
    std::string changed;  // the least such value, so that any order gives the same example
  };

  struct Speller;

  // Why a value cannot go into its field; empty if it can.
  static std::string objection(const Slot& slot, const Cell& cell, const Source& source);
  // Both return the end. write_typed() returns null if the value does not fit.
  char* write_cell(char* to, const Cell& cell, Batch& batch, Sighting& sighting) const;
  char* write_typed(char* to, const Cell& cell, Sighting& sighting) const;
  void record(Batch& batch, const Buffer<Sighting>& sightings) const;

  std::vector<Slot> slots_;
  std::vector<Shortcut> shortcuts_;
  Schema schema_;
  Dialect dialect_;
  HiveOptions::Storage storage_;
  mutable std::mutex mutex_;
  mutable std::vector<ColumnTally> tallies_;
};

}  // namespace riffle::hive_sql
