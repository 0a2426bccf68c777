#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engines/spark/pack.h"
#include "engines/spark/shuffle.h"
#include "jobs/lake.h"
#include "jobs/target.h"
#include "operators/near_misses.h"
#include "pipeline/divisible.h"
#include "riffle/error.h"
#include "split/series.h"

// What the coordinator and its tasks tell each other.

namespace riffle::spark {

inline constexpr uint64_t kTaskMemory = uint64_t{512} << 20;  // unless the options say

struct InputFile {
  size_t number = 0;  // among the table's inputs
  std::string path;
  uint64_t size = 0;
};

// A finished file in the staging folder.
struct Staged {
  std::string file;
  uint64_t records = 0;
  std::vector<std::string> values;  // of its group
  uint64_t number = 0;              // of a piece
};

// The stretch of a table that one task reads.
struct Share {
  InputFile file;
  size_t table = 0;  // among the file's
  std::optional<ByteRange> range;
  std::optional<Staged> rows;  // in place of those: some rows of the table's last, computed source
};

// Where a share lies, for a task that has only its rows.
struct Origin {
  std::string path;
  std::string sheet;
  uint64_t lines_above = 0;
};

// What a task needs to make one of the job's tables.
struct TableRecipe {
  std::vector<InputFile> examples;  // the inputs that make the same table as all of them
  Schema columns;                   // that table's
  Schema folder_columns;            // those of them that a lake's folders give
  InferenceCache inferred;
  std::vector<Origin> origins;  // of each share, once it is read
};

// What all tasks of a stage need beyond the job's options.
struct Recipe {
  enum class Action : uint8_t { copy, sort, split, join, diff, dedupe, group };
  enum class Form : uint8_t { blocks, parts, pieces };  // blocks are joined by the coordinator

  Action action = Action::copy;
  std::string staging_folder;
  std::vector<TableRecipe> tables;
  bool omits_inputs = false;  // some are not among the tables' examples
  bool goes_on = false;       // past bad records
  uint64_t most_rejects = 0;
  std::vector<uint64_t> counts;  // the job's counters so far

  size_t block_size = 0;  // for sorted files
  std::vector<SortedFile> shuffled;
  size_t right_files = 0;  // the first of those, which are of a join's right side
  size_t partitions = 0;

  Form form = Form::blocks;
  Style style = Style::like_input;
  std::string name;  // the one that decides the output's format
  InferenceCache inferred_of_result;

  std::vector<std::string> keys;
  bool unique = false;
  std::vector<size_t> by;
  std::optional<LakeFit> lake;
  PieceLimits limits;
};

struct Task {
  enum class Kind : uint8_t {
    deal,     // a share, into a sorted file
    gather,   // a range of keys
    collect,  // the matches of a share's rows, into a sorted file
    store,    // some unmatched rows of a join's right side
    write,    // a share, into a part of the output
  };

  Kind kind = Kind::deal;
  size_t number = 0;  // among those of its stage
  size_t table = 0;
  std::optional<Share> share;
  KeyRange keys;
  uint64_t pieces_before = 0;         // that range, in a split by count
  std::optional<SortedFile> matches;  // of the share
};

struct Tally {
  uint64_t read = 0;
  uint64_t good = 0;
  Omitted omitted;
  uint64_t padded = 0;
  uint64_t first_padded_line = 0;
  uint64_t source_end = 0;  // set by the share that reaches it
};

// A batch's faults, and what tells their lines in the file.
struct BatchFaults {
  std::vector<Fault> faults;
  uint64_t first_line = 0;
  std::vector<uint64_t> file_lines;
};

struct Failure {
  std::string message;
  Error::Kind kind = Error::Kind::failed;
  Error::Place place;
};

// What a task did, up to any failure. Lines count from the start of its share.
struct Outcome {
  std::vector<std::string> notes;
  std::optional<Failure> failure;
  bool needs_all_inputs = false;  // so it must be run again
  std::vector<uint64_t> counts;   // what it adds to the job's counters

  Tally tally;
  std::optional<Position> rest;  // empty if it stopped early
  std::string faults_file;       // empty if there are none
  std::vector<std::string> losses;

  std::optional<SortedFile> sorted;
  std::vector<std::string> sample;  // of that file's keys
  std::vector<std::string> groups;  // a split's keys, each once
  std::string findings_file;        // for a join's notes and counts

  std::vector<Staged> files;
  uint64_t duplicates = 0;
};

// What writing one share of a join's left side found.
struct JoinFindings {
  std::vector<NearMisses::Unmatched> unmatched;
  std::vector<uint8_t> matched;  // a bit for each row of a right side that it had whole
};

struct Written {
  std::vector<Staged> files;
  uint64_t duplicates = 0;
};

// The binding stops compiling if a struct gains a member that is not listed.
#define RIFFLE_MEMBERS(Type, ...)   \
  template <>                       \
  struct Members<Type> {            \
    template <class Self>           \
    static auto of(Self& self) {    \
      auto& [__VA_ARGS__] = self;   \
      return std::tie(__VA_ARGS__); \
    }                               \
  }

RIFFLE_MEMBERS(TypeDetails, variant, size, scale, is_required, time_zone, categories, extension);
RIFFLE_MEMBERS(Column, name, type, precision, scale, zoned, is_unmeasured, is_declared,
               decimal_mark, date_format, unit, spelling_varies, nesting, fields, details, obstacle,
               shown_date_format, quoted, longest);
RIFFLE_MEMBERS(Spelling, decimal_mark, is_mark_assumed, unit, date_format, first_year, first_month);
RIFFLE_MEMBERS(Spellings::Exception, spelling, sources);
RIFFLE_MEMBERS(Spellings, usual, exceptions);
RIFFLE_MEMBERS(Respelling, column, type, purpose, from, to);
RIFFLE_MEMBERS(OutputColumns, schema, respellings);
RIFFLE_MEMBERS(InferenceCache::Reading, column, given, date_format, type, spellings, doubt);
RIFFLE_MEMBERS(InferenceCache::Path, name, parent, keys, column);
RIFFLE_MEMBERS(InferenceCache::Joint, columns, given, type, spellings, doubt, has_typed_values);
RIFFLE_MEMBERS(InferenceCache, readings, joint, paths, output, text);
RIFFLE_MEMBERS(Fault, line, column, reason, record, fatal);
RIFFLE_MEMBERS(InputFile, number, path, size);
RIFFLE_MEMBERS(LakeFit, advice, order, doubtful);
RIFFLE_MEMBERS(Error::Place, file, line, column);
RIFFLE_MEMBERS(NearMisses::Unmatched, loose_hash, text);
RIFFLE_MEMBERS(SortedFile, path, root, levels);
RIFFLE_MEMBERS(Fence, key, file);
RIFFLE_MEMBERS(KeyRange, from, to);
RIFFLE_MEMBERS(Staged, file, records, values, number);
RIFFLE_MEMBERS(Share, file, table, range, rows);
RIFFLE_MEMBERS(Origin, path, sheet, lines_above);
RIFFLE_MEMBERS(TableRecipe, examples, columns, folder_columns, inferred, origins);
RIFFLE_MEMBERS(Recipe, action, staging_folder, tables, omits_inputs, goes_on, most_rejects, counts,
               block_size, shuffled, right_files, partitions, form, style, name, inferred_of_result,
               keys, unique, by, lake, limits);
RIFFLE_MEMBERS(Task, kind, number, table, share, keys, pieces_before, matches);
RIFFLE_MEMBERS(BatchFaults, faults, first_line, file_lines);
RIFFLE_MEMBERS(Failure, message, kind, place);
RIFFLE_MEMBERS(Outcome, notes, failure, needs_all_inputs, counts, tally, rest, faults_file, losses,
               sorted, sample, groups, findings_file, files, duplicates);
RIFFLE_MEMBERS(JoinFindings, unmatched, matched);

#undef RIFFLE_MEMBERS

}  // namespace riffle::spark
