#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "pipeline/inference_cache.h"
#include "pipeline/paths.h"
#include "pipeline/plan.h"
#include "pipeline/selection.h"
#include "pipeline/share.h"
#include "pipeline/steps.h"

namespace riffle {

// Some inputs, and the sources in them.
struct Inputs {
  std::vector<std::unique_ptr<InputOptions>> own_options;  // of the files that --encoding picks out
  std::vector<std::unique_ptr<Input>> files;
  std::vector<std::unique_ptr<Source>> sources;
  Schema partitions;               // the columns that KEY=value folders give
  std::set<std::string> exploded;  // the items of --explode that some source had
  bool is_flattened = false;       // some source had objects for --flatten
};

// Inputs that are read as one table, under options of their own.
//
// Its *working* columns are those of its plan, and then those that its steps add, or that a path
// such as customer.address.zip names inside another. Keys and steps see these. Its *output* columns
// are a selection of them.
//
// A job sets a table up through a mutable reference. A pass over the records has only a const one,
// which is thread-safe.
class Table {
 public:
  // The options must outlive the table. Its output has all columns, unchecked, until select().
  Table(Inputs inputs, const InputOptions& options, const ShapeOptions& shape, Context& context);

  // A table that nothing reshapes. Throws as select() does.
  Table(Inputs inputs, const InputOptions& options, Context& context);

  // Empty sources are left out.
  [[nodiscard]] size_t source_count() const { return plan.source_count() + (tail_ ? 1 : 0); }
  [[nodiscard]] const Source& source(size_t index) const {
    return index < plan.source_count() ? plan.source(index) : *tail_;
  }
  // Null if all inputs are empty, in which case there are no columns either.
  [[nodiscard]] const Source* first_source() const;

  [[nodiscard]] const Schema& columns() const { return columns_; }
  // Whether a working column is none of the sources' own.
  [[nodiscard]] bool is_added(size_t column) const { return column >= plan.columns().size(); }
  // Whether it has its values only after the steps.
  [[nodiscard]] bool needs_steps(size_t column) const {
    return is_added(column) && !paths_.has(column);
  }
  // The working column that has this name, or to which --select gives it.
  [[nodiscard]] std::optional<size_t> find(const std::string& name) const;
  // Whether there is such a column, or such a path. To tell that, it may read the inputs.
  [[nodiscard]] bool has_column(const std::string& name) const;
  // Those that make up a record: all but the sources' names, paths, what --common leaves out,
  // and what an added column has replaced.
  [[nodiscard]] std::vector<size_t> record_columns() const;
  // The working column behind each output column.
  [[nodiscard]] std::span<const size_t> output() const { return selection_.columns; }
  [[nodiscard]] Schema output_schema() const;

  // Setting up.

  // Has a working column read though it may not be written. Throws if it cannot be read, or if a
  // source lacks it and missing columns are not allowed.
  void use(size_t column);
  // The same for the column with this name, path or number, which it returns.
  size_t use(const std::string& name);
  // As find(), but a path becomes a working column. With `must_exist`, throws for one that starts
  // in a nested column and leads nowhere.
  std::optional<size_t> reach(const std::string& name, bool must_exist = false);
  // If the name is a path, writes it last unless it is written already.
  void write_path(const std::string& name);
  // Columns that a job has made cannot be searched. So the tables of its inputs look for a path
  // while they can be read, and its result borrows what they have found.
  void look_for_path(const std::string& name);
  void borrow_paths(const Table& other);

  // For declaring a working column's type.
  Column& column(size_t index) { return columns_[index]; }
  // Adds a working column, which is absent until a step derives it. It takes its name from any that
  // has it, and that one's place in the output; or else it is written last.
  size_t add_column(Column column);
  // Adds a last source, which has the working columns, and to which only later steps apply.
  void add_source(std::unique_ptr<Source> source);

  // Narrows the output by --select, --drop and --common. Throws if a source lacks a column that is
  // left, and nothing settles it.
  void select(const ShapeOptions& narrowing);
  // Narrows it to the columns that were given to use().
  void select_used();
  // Moves output column order[i] to place i.
  void reorder_output(std::span<const size_t> order);

  // Makes blocks smaller, as records may grow by this factor.
  void allow_growth(size_t factor) { growth_ = std::max(growth_, factor); }
  // The same, if the encoder's records may be far longer than those that are read.
  void allow_for(const Encoder& encoder);
  // Promises that only the encoder looks at the output columns, but for those given to use(). Where
  // it copies whole records, readers may then leave their fields out.
  void pass_through(const Encoder& encoder) { only_encoder_ = &encoder; }

  // Reading.

  // For each column of the numbered source, whether it is written, checked or otherwise used.
  [[nodiscard]] std::vector<bool> used_fields(size_t source) const;
  [[nodiscard]] std::vector<FieldPath> paths_for_reader(size_t source) const {
    return paths_.for_reader(source);
  }
  [[nodiscard]] size_t block_size(size_t usual) const { return (usual + growth_ - 1) / growth_; }
  // Gives a batch that was read from one of the sources the working columns.
  void arrange(Batch& batch) const;
  // Returns as Steps::apply() does.
  size_t apply_steps(Batch& batch) const;

  const InputOptions& options;
  const ShapeOptions& shape;
  Context& context;
  const Inputs inputs;
  const Plan plan;

  Steps steps;
  std::optional<uint64_t> limit;  // only so many of the rows that leave the steps are wanted
  bool strict = false;            // a row that is short of fields is a fault
  bool has_kinds = true;          // all cells come from formats that tell their kinds
  bool has_highlights = false;
  InferenceCache inferred;          // inference looks here first, and keeps its answers here
  std::optional<TableShare> share;  // if set, all that read_rows() reads
  std::function<ShareOrigin(size_t share)> origin_of_share;  // set if rows come from shares

 private:
  [[nodiscard]] size_t latest(size_t column) const;
  [[nodiscard]] bool is_path(size_t column) const;
  std::optional<InferenceCache::Path> find_path(const std::string& name, std::string& advice) const;
  size_t add_path(const InferenceCache::Path& path);
  void add_selected_paths(const ShapeOptions& narrowing);

  Schema columns_;
  ColumnFinder finder_;        // of all but the paths
  std::vector<size_t> named_;  // the working column for each of its names
  PlanPaths paths_{plan};
  std::map<std::string, size_t> reached_;  // the paths, by the names that they were given
  std::vector<InferenceCache::Path> lent_paths_;
  std::map<size_t, size_t> successors_;  // the added columns that have taken others' names
  Selection renamed_;
  ColumnFinder renamed_finder_;
  Selection selection_;
  std::optional<ColumnFinder> output_finder_;  // kept while columns are being added
  std::vector<bool> is_used_;                  // whether or not it is written
  std::unique_ptr<Source> tail_;
  size_t first_step_of_tail_ = 0;
  const Encoder* only_encoder_ = nullptr;
  size_t growth_ = 1;
};

}  // namespace riffle
