#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engines/spark/pack.h"
#include "jobs/lake.h"
#include "jobs/target.h"
#include "pipeline/divisible.h"
#include "split/series.h"

// What the coordinator and its tasks tell each other.

namespace riffle::spark {

struct InputFile {
  size_t number = 0;  // among the job's inputs
  std::string path;
  uint64_t size = 0;
};

// A place in the order of a sort. With a share's number, it can lie among equal keys.
struct Fence {
  std::string key;
  size_t share = 0;

  auto operator<=>(const Fence&) const = default;
};

// What all tasks of a stage need beyond the job's options.
struct Recipe {
  enum class Action : uint8_t { copy, sort, split };
  enum class Form : uint8_t { blocks, parts, pieces };  // blocks are joined by the coordinator

  Action action = Action::copy;
  Form form = Form::blocks;
  Style style = Style::like_input;
  std::string name;  // the one that decides the output's format
  std::string staging_folder;
  std::vector<InputFile> examples;  // the inputs that make the same table as all of them
  Schema columns;                   // that table's
  Schema folder_columns;            // those of them that a lake's folders give
  InferenceCache inferred;
  size_t block_size = 0;
  uint64_t tolerated_faults = 0;
  std::vector<std::string> keys;
  bool unique = false;
  std::vector<Fence> fences;
  std::vector<size_t> by;
  std::optional<LakeFit> lake;
  PieceLimits limits;
  size_t partitions = 0;
};

// The stretch of input that one task reads.
struct Share {
  InputFile file;
  size_t table = 0;  // among the file's
  std::optional<ByteRange> range;
  uint64_t first_record = 0;  // the good records before it, once they are counted
};

struct Task {
  enum class Kind : uint8_t { survey, copy, deal, gather };

  Kind kind = Kind::survey;
  size_t number = 0;  // of its share, or of the partition that it gathers
  std::optional<Share> share;
};

struct Tally {
  uint64_t read = 0;
  uint64_t good = 0;
  uint64_t bytes = 0;  // of the good records, encoded
  Omitted omitted;
  uint64_t padded = 0;
  uint64_t first_padded_line = 0;
  uint64_t source_end = 0;  // set by the share that reaches it
};

// What reading a share found. Lines count as in ReadRequest::range.
struct ShareSummary {
  Tally tally;
  std::optional<Position> rest;  // empty if faults stopped it
  std::string faults_file;       // empty if there are none
  std::vector<std::string> notes;
  std::vector<std::string> losses;
  std::vector<uint64_t> misfits;
  std::vector<std::string> keys;  // an even sample of a sort's; all of a split's, each once
};

// A finished file in the staging folder.
struct Staged {
  std::string file;
  uint64_t records = 0;
  std::vector<std::string> values;  // of its group
  uint64_t number = 0;              // of a piece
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
RIFFLE_MEMBERS(Fence, key, share);
RIFFLE_MEMBERS(Recipe, action, form, style, name, staging_folder, examples, columns, folder_columns,
               inferred, block_size, tolerated_faults, keys, unique, fences, by, lake, limits,
               partitions);
RIFFLE_MEMBERS(Share, file, table, range, first_record);
RIFFLE_MEMBERS(Task, kind, number, share);
RIFFLE_MEMBERS(ShareSummary, tally, rest, faults_file, notes, losses, misfits, keys);
RIFFLE_MEMBERS(Staged, file, records, values, number);
RIFFLE_MEMBERS(Written, files, duplicates);

#undef RIFFLE_MEMBERS

}  // namespace riffle::spark
