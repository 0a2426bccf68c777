#pragma once

#include <cstdint>
#include <string>

#include "infer/date_profile.h"
#include "infer/number_profile.h"
#include "riffle/format/batch.h"
#include "riffle/schema.h"
#include "table/values.h"

namespace riffle {

// Whether one value that is no number or date makes its whole column text, or only its own cell.
enum class Typing : uint8_t { by_column, cell_by_cell };

// What is known of a column's values whatever their spelling.
struct ColumnFacts {
  // Makes room for the values of a declared type, so that the result is no narrower.
  void admit(const Column& declared);
  // `other` is of later records.
  void merge(const ColumnFacts& other);

  uint32_t longest = 0;
  bool has_values = false;
  bool has_numbers = false;  // and not only words, such as a name Nan
  bool has_dates = false;
  bool has_words = false;  // which are passed over where cells are typed one by one
  bool has_markers = false;
  bool may_be_boolean = true;
  NumberRange numbers;  // these two are of typed cells and declared types
  DateRange dates;
  std::string not_number;  // the first value that ruled numbers out, unless it is a code
  std::string not_date;
};

// What the values in one source's column have in common. Profiles of any parts of it merge into the
// profile of the whole, and a part may be merged more than once.
class ColumnProfile {
 public:
  // If the column's type is declared, its values are only measured. `options` must outlive it.
  ColumnProfile(const Column& column, const InputOptions& options, Typing typing);

  // `declared` reads a column whose type is declared but not measured, and is null for others.
  void add(const Batch& batch, size_t column, const ValueParser* declared);
  // Merges, unless that would rule numbers or dates out. Then it changes nothing and returns
  // false, so that the caller can add the records in order and so name the value at fault.
  bool merge_if_alike(const ColumnProfile& other);
  // Forgets how the values were spelled, so that it can go on with another source.
  void forget_spellings();

  // Whether its values have shown that `inferred`, which was found from some of them, is wrong.
  [[nodiscard]] bool belies(const Column& inferred) const;

  [[nodiscard]] const ColumnFacts& facts() const { return facts_; }
  // These two are of the untyped cells, and null if there is none.
  [[nodiscard]] const NumberProfile* numbers() const {
    return spells_numbers_ ? &numbers_ : nullptr;
  }
  [[nodiscard]] const DateProfile* dates() const { return spells_dates_ ? &dates_ : nullptr; }

 private:
  [[nodiscard]] bool may_be_number() const { return facts_.numbers.fits && numbers_.fits(); }
  [[nodiscard]] bool may_be_date() const { return facts_.dates.fits && dates_.fits(); }
  [[nodiscard]] bool is_text() const;

  void merge(const ColumnProfile& other);
  void add(const Cell& cell, bool expects_comma);
  void add_alone(const Cell& cell, bool expects_comma);
  void add_declared(const Cell& cell, const ValueParser& parser);
  void add_number(const Cell& cell, bool expects_comma);
  void add_date(const Cell& cell);
  [[nodiscard]] size_t skip_known(const Batch& batch, size_t column, size_t row, Kind kind,
                                  const ValueParser* declared) const;
  [[nodiscard]] size_t skip_known_dates(const Batch& batch, size_t column, size_t row, Kind kind,
                                        const ValueParser* declared) const;

  const InputOptions* options_;
  Typing typing_;
  bool ignores_values_;
  bool spells_numbers_ = false;
  bool spells_dates_ = false;
  ColumnFacts facts_;
  NumberProfile numbers_;
  DateProfile dates_;
};

}  // namespace riffle
