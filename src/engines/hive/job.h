#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "engines/hive/encoder.h"
#include "engines/hive/script.h"
#include "jobs/job.h"
#include "riffle/hive.h"

namespace riffle {

// What `hive` and the Csv2Hive steps share: from inputs to a data file and its statements.
class HiveJob {
 public:
  // `options.output.path` is the folder to write in. Throws if the inputs have no columns.
  explicit HiveJob(const JobOptions& options);

  Table& input() { return job_.table; }
  Context& context() { return job_.context; }

  // The path of an output. Throws if that is one of the files that the job reads.
  std::string path_for(const std::string& name);

  // A table with no more than its names, cleaned.
  hive_sql::Table name_table(const HiveTableName& given);

  // Throws if the data cannot be loaded from the folder, or will not fit there.
  void check_folder(const hive_sql::Table& table);

  // Where the head of the input foretells the types, stages the table's text in the pass that finds
  // them. That leaves little for infer_fields() and write_data() to do.
  void try_one_pass(const hive_sql::Table& table);

  // The output columns, with types from every record.
  hive_sql::Fields infer_fields();

  // Reads the records and writes them nowhere, so that a bad one is found.
  void check_records();

  // Stages the data file, named after the table. It is text unless `as_parquet`.
  hive_sql::Data write_data(hive_sql::Fields fields, const hive_sql::Table& table, bool as_parquet);

  void write_file(const std::string& path, std::string_view text);

  Report commit();

 private:
  uint64_t write_records(const std::string& path, const Encoder& encoder,
                         const hive_sql::Table& table);

  JobOptions options_;
  Job job_;
  std::filesystem::path folder_;                         // absolute
  std::unique_ptr<hive_sql::TextEncoder> text_encoder_;  // once it has written the data
  std::vector<OutputReport> outputs_;
  uint64_t written_ = 0;
};

}  // namespace riffle
