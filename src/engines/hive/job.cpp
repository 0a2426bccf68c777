#include "engines/hive/job.h"

#include <atomic>
#include <mutex>
#include <unordered_set>

#include "engines/hive/names.h"
#include "formats/registry.h"
#include "infer/infer.h"
#include "infer/text_spellings.h"
#include "io/path.h"
#include "jobs/type_guess.h"
#include "pipeline/respeller.h"
#include "split/grouper.h"
#include "table/utf8.h"
#include "util/fail.h"

namespace riffle {
namespace {

using hive_sql::Field;
using Storage = HiveOptions::Storage;

JobOptions with_folder(JobOptions options) {
  std::string& folder = options.output.path;
  if (folder == "-") fail_usage("a Hive table takes several files, so -o must name a folder.");
  if (folder.empty()) folder += '.';
  if (!folder.ends_with('/')) folder += '/';
  // These are about the table, never about a file.
  options.output.overwrite = options.output.append = false;
  return options;
}

std::string data_name(const hive_sql::Table& table, bool as_parquet) {
  return table.name + (as_parquet ? ".hive.parquet" : ".hive");
}

// Gives the columns types that Hive has, and returns them as fields that have no names yet.
hive_sql::Fields fields_for(Schema& schema, Context& context) {
  constexpr int kMostPrecision = 38;
  hive_sql::Fields fields;
  for (Column& column : schema) {
    const bool is_zoned = column.type == Type::timestamp && column.zoned;
    if (is_zoned || (column.type == Type::decimal && column.precision > kMostPrecision)) {
      context.note(
          fmt::format("column {} is a string, as Hive's {}.", shown(column.name),
                      is_zoned ? "timestamp has no UTC offset" : "decimal has at most 38 digits"));
      column.type = Type::string;
    }
    if (is_string(column.type)) column.type = Type::string;
    column.details = {};
    if (column.type == Type::decimal) column.details.variant = TypeDetails::Variant::byte_decimal;
    fields.push_back({.type = type_name(column), .column = column});
  }
  return fields;
}

// Counts the distinct keys of many batches, by their hashes.
class PartitionCounter {
 public:
  void add(const Records& keys) {
    constexpr size_t kMostPartitions = 100'000;
    const std::scoped_lock lock(mutex_);
    for (size_t i = 0; i < keys.size(); ++i) hashes_.insert(std::hash<std::string_view>()(keys[i]));
    if (hashes_.size() <= kMostPartitions) return;
    fail("a table can have at most {}. Give --partition-by columns that have fewer values.",
         counted(kMostPartitions, "partition"));
  }

  [[nodiscard]] size_t count() const { return hashes_.size(); }

 private:
  std::mutex mutex_;
  std::unordered_set<size_t> hashes_;
};

}  // namespace

HiveJob::HiveJob(const JobOptions& options)
    : options_(with_folder(options)),
      job_(options_, Job::Writes::pieces),
      folder_(std::filesystem::weakly_canonical(std::filesystem::absolute(options_.output.path))) {
  if (!job_.table.output().empty()) return;
  fail("{} is empty, and a table needs a column.", job_.table.inputs.files.front()->name());
}

std::string HiveJob::path_for(const std::string& name) {
  const std::string path = options_.output.path == "./" ? name : options_.output.path + name;
  Env& env = job_.context.env();
  const std::optional<FileStatus> file = env.status(path);
  const auto is_named = [&](const std::string& other) {
    return !other.empty() && env.status(other).value_or(FileStatus()).is_same_file(*file);
  };
  const InputOptions& input = options_.input;
  if (file && (find_input(job_.table.inputs, file) != nullptr || is_named(input.header_file) ||
               is_named(input.schema) || is_named(input.layout) || is_named(input.files_from))) {
    fail_at({path}, "{} is both an input and an output. Write to another folder.", path);
  }
  return path;
}

hive_sql::Table HiveJob::name_table(const HiveTableName& given) {
  const auto clean = [&](const std::string& text, std::string_view what, bool is_chosen) {
    std::string name = hive_sql::cleaned(text);
    if (name.empty()) {
      fail_usage("{} cannot name a {} in Hive, which takes ASCII letters and digits. Give {}.",
                 shown(text), what, what == "table" ? "--table-name" : "another --db-name");
    }
    if (is_chosen && name != text) {
      job_.context.note(
          fmt::format("the {} is called {}, as Hive does not allow {}.", what, name, shown(text)));
    }
    return name;
  };
  const std::string stem =
      sql::table_stem(options_.input, job_.table.inputs.files.front()->name(), job_.context.env());
  const bool has_name = !given.name.empty();
  return {.database = given.database.empty() ? "" : clean(given.database, "database", true),
          .name = clean(given.prefix + (has_name ? given.name : stem) + given.suffix, "table",
                        has_name)};
}

void HiveJob::try_one_pass(const hive_sql::Table& table) {
  if (table.storage == Storage::parquet || !table.partition_by.empty()) return;
  require_utf8_names(job_.table.output_schema());
  const Format::Traits traits{.typed = true};
  const std::string path = path_for(data_name(table, false));
  const std::optional<OutputColumns> guess = guess_types(job_, traits, path);
  if (!guess || std::ranges::count(guess->schema, Type::binary, &Column::type) > 0) return;

  const Observer silent;
  Context unheard(options_.resources, silent);
  Schema schema = guess->schema;
  auto encoder = std::make_unique<hive_sql::TextEncoder>(fields_for(schema, unheard), table.storage,
                                                         options_.input);
  std::unique_ptr<Sink> sink = job_.transaction.create(path);
  std::unique_ptr<Writer> writer = encoder->open(*sink);
  std::atomic<uint64_t> count = 0;
  const auto deliver = [&](Work& work, Turn& turn) {
    count += work.records.size();
    writer->write(work.records, turn);
  };
  if (write_on_guess(job_, *guess, traits, *encoder, deliver)) {
    writer->finish();
    written_ = count;
    text_encoder_ = std::move(encoder);
    return;
  }
  writer.reset();
  sink.reset();
  withdraw_guess(job_);
}

hive_sql::Fields HiveJob::infer_fields() {
  require_utf8_names(job_.table.output_schema());
  const std::optional<OutputColumns>& found = job_.table.inferred.output;
  OutputColumns output = found ? *found : infer_columns(job_.table, nullptr, job_.context);
  spell_bytes(output);
  hive_sql::Fields fields = fields_for(output.schema, job_.context);
  std::vector<size_t> strings;
  for (size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].column.type == Type::string) strings.push_back(i);
  }
  drop_stale_respellings(output);
  std::ranges::move(reconcile_text(job_.table, strings, nullptr, options_.output),
                    std::back_inserter(output.respellings));
  add_respelling_step(job_.table, output);
  note_lost_units(output.schema, job_.context);
  hive_sql::name_fields(fields);
  return fields;
}

void HiveJob::check_records() {
  std::atomic<uint64_t> count = 0;
  job_.run("checking", {.deliver = [&](Work& work, Turn&) { count += work.batch.size(); }});
  written_ = count;
}

void HiveJob::check_folder(const hive_sql::Table& table) {
  if (table.folder.empty() && folder_.native().find(':') != std::string::npos) {
    fail("Hadoop cannot load from {}, as its path has a colon. Write to another folder.",
         folder_.native());
  }
  // Only delimited text that is copied whole tells how large the data will be.
  const Table& input = job_.table;
  if (table.storage != Storage::text || !input.source(0).format.traits.delimited ||
      !options_.input.encoding.empty() || !options_.shape.where.empty() || options_.shape.limit ||
      input.output().size() < input.columns().size()) {
    return;
  }
  // A caller's own Env may keep its files anywhere, so this machine's disks say nothing of its
  // room.
  Env& env = job_.context.env();
  if (&env != &Env::system()) return;
  std::filesystem::path existing = folder_;
  while (!env.status(existing)) existing = existing.parent_path();
  std::error_code unknown;
  const uint64_t free = std::filesystem::space(existing, unknown).available;
  if (unknown || free >= input_size(input)) return;
  fail("the data will take about {}, and {} has {} free. Free some space, or use another folder.",
       show_size(input_size(input)), existing.native(), show_size(free));
}

// Returns the number of partitions.
uint64_t HiveJob::write_records(const std::string& path, const Encoder& encoder,
                                const hive_sql::Table& table) {
  std::vector<size_t> by;
  for (const size_t column : table.partition_by) by.push_back(job_.table.output()[column]);
  Keyer keyer;
  if (!by.empty()) keyer = [&](Batch& batch, Records& keys) { encode_group_keys(batch, by, keys); };

  const std::unique_ptr<Sink> sink = job_.transaction.create(path);
  const std::unique_ptr<Writer> writer = encoder.open(*sink);
  std::atomic<uint64_t> count = 0;
  PartitionCounter partitions;
  job_.run("writing", {.keyer = keyer, .encoder = &encoder, .deliver = [&](Work& work, Turn& turn) {
                         partitions.add(work.keys);
                         count += work.records.size();
                         writer->write(work.records, turn);
                       }});
  writer->finish();
  written_ = count;
  return partitions.count();
}

hive_sql::Data HiveJob::write_data(hive_sql::Fields fields, const hive_sql::Table& table,
                                   bool as_parquet) {
  const std::string name = data_name(table, as_parquet);
  const std::string path = path_for(name);
  hive_sql::Data data{.path = folder_ / name};
  for (const size_t column : table.partition_by) fields[column].is_partition = true;
  if (as_parquet) {
    // Readers match columns by name.
    WriteRequest request{
        .options = options_.output, .input = options_.input, .extension = ".parquet"};
    for (const Field& field : fields) request.schema.emplace_back(field.column).name = field.name;
    write_records(path, *format_named("parquet").encoder(request, job_.context), table);
    data.storage = Storage::parquet;
    data.fields = std::move(fields);
  } else {
    if (!text_encoder_) {
      text_encoder_ =
          std::make_unique<hive_sql::TextEncoder>(fields, table.storage, options_.input);
      data.partitions = write_records(path, *text_encoder_, table);
    }
    data.fields = text_encoder_->conclude(std::move(fields), job_.context);
  }
  outputs_.push_back({.path = path, .records = written_});
  data.rows = written_;
  return data;
}

void HiveJob::write_file(const std::string& path, std::string_view text) {
  const std::unique_ptr<Sink> sink = job_.transaction.create(path);
  Turn alone;
  sink->write(text, alone);
  sink->finish();
}

Report HiveJob::commit() {
  return job_.commit({.written = written_, .outputs = std::move(outputs_)});
}

}  // namespace riffle
