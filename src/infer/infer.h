#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "infer/nested_columns.h"
#include "infer/profile.h"
#include "infer/section_numbers.h"
#include "infer/type_chooser.h"
#include "pipeline/table.h"
#include "table/parsers.h"

namespace riffle {

// Profiles a table's output columns. The table must outlive it.
class TableProfile {
 public:
  explicit TableProfile(Table& table, Typing typing = Typing::by_column);

  // Has it find the fields of the nested columns in `schema` too, which is that of the table and of
  // any `other` together. It must come before any record.
  void find_fields(const Schema& schema, const Table* other);

  // Has it watch for values that belie these types, which must outlive it.
  void expect(const Schema& schema) { expected_ = &schema; }
  // Whether it has met one. If not, the types may still turn out otherwise.
  [[nodiscard]] bool is_surprised() const { return is_surprised_; }

  // Takes a batch that has the working columns. Each of a pipeline's threads may call it at once,
  // and each batch waits for those before it.
  void add(const Batch& batch, Turn& turn);
  // Adds every good record that passes the table's steps.
  void preview();
  // Then adds those of another table, which has the same output columns.
  void preview(const Table& other);

  // Ends the profile. Gives `schema` the types of its columns, where it had none.
  OutputColumns conclude(Schema schema, Context& context);

 private:
  // Some records of one source.
  struct Part {
    const Source* source = nullptr;
    std::vector<ColumnProfile> profiles;
  };

  void survey_all_records();
  void add_to(Part& part, const Batch& batch, size_t column) const;
  void begin_source(Part& part, const Source& source) const;
  void add_first_rows(const Batch& batch);
  void end_source();
  void end_table();

  Table& table_;
  const Table* reading_;  // that, or the other
  Typing typing_;
  std::vector<std::optional<Parsers>> unmeasured_;  // empty if no column is
  std::optional<NestedColumns> nested_;
  const Schema* expected_ = nullptr;
  std::atomic<bool> is_surprised_ = false;
  std::vector<Part> parts_;  // for each thread, unless the table is too wide

  // These change only in order.
  Gate gate_;
  Part whole_;  // all so far of the present source
  uint64_t rows_ = 0;
  uint64_t rows_of_source_ = 0;
  std::vector<SectionNumbers> sections_;
  std::vector<TypeChooser> choosers_;
};

// The table's output columns, each with a type. It costs a pass unless all are declared. Where the
// records will join those of `existing`, which has the same columns, the types suit both. Notes go
// to `context`. `traits` are those of the format that needs the types.
OutputColumns infer_columns(Table& table, const Table* existing, Context& context,
                            const Format::Traits& traits = {});

struct HeadTypes {
  OutputColumns columns;
  bool has_faults = false;  // some record of the head is bad
};

// The types that the table's first few megabytes suggest. It makes no notes.
HeadTypes infer_from_head(Table& table, const Resources& resources, bool finds_fields = false);

// The table's output `schema`, with the spellings of the columns whose types it knows.
OutputColumns known_columns(Schema schema, Table& table);

// Gives the numbered column of `output` these `spellings`, and has it respelled if an encoder could
// not read them all.
void set_spellings(OutputColumns& output, size_t column, KeyType type, Spellings spellings,
                   Respelling::Purpose purpose = Respelling::Purpose::typing);

// How the cells of the numbered column are spelled before they are respelled.
Spellings spellings_in(const OutputColumns& output, size_t column);

// Has cells left as they are where `output` no longer has the kind of type that was inferred.
void drop_stale_respellings(OutputColumns& output);

// Names the columns whose numbers lose a currency or a percent sign.
void note_lost_units(const Schema& schema, Context& context);

}  // namespace riffle
