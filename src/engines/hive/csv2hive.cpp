#include <algorithm>

#include "engines/hive/client.h"
#include "engines/hive/job.h"
#include "engines/hive/names.h"
#include "engines/hive/schema_file.h"
#include "infer/infer.h"
#include "io/input.h"
#include "io/path.h"
#include "pipeline/respeller.h"
#include "riffle/hive.h"
#include "table/values.h"
#include "util/fail.h"

namespace riffle {
namespace {

using hive_sql::Fields;

Csv2HiveOptions with_work_folder(Csv2HiveOptions options) {
  const std::vector<std::string>& paths = options.input.paths;
  if (paths.size() != 1 || is_standard_stream(paths.front())) {
    fail_usage("name one CSV file. The outputs take their names from it.");
  }
  if (options.output.path.empty()) options.output.path = folder_of(paths.front());
  return options;
}

std::string stem_of(const Csv2HiveOptions& options) {
  return name_parts(options.input.paths.front()).stem;
}

// Whether the text could be a value of the type, in any spelling and at any size.
bool could_be(Type type, const std::string& text) {
  const Cell cell{.text = text, .kind = Kind::untyped};
  if (type == Type::string || is_missing(cell, {})) return true;
  if (type == Type::boolean) return ValueParser::boolean(cell).has_value();
  if (Number number; is_number(type) && parse_number(text, '.', number)) return true;
  return is_marker(text) || apparent_type(text) == key_type_of(type);
}

// Decides whether the first row is a header, and says which it chose.
bool starts_with_header(const Fields& fields, const JobOptions& options, Context& context) {
  const Observer silent;
  Context quiet(options.resources, silent);
  const Inputs inputs = inspect_inputs(options.input.paths, options.input, quiet);
  Fields row;
  for (const Column& column : inputs.sources.front()->schema) row.push_back({.column = column});
  hive_sql::name_fields(row);
  size_t matches = 0;
  bool has_misfit = false;
  for (size_t i = 0; i < std::min(row.size(), fields.size()); ++i) {
    const std::string& text = row[i].column.name;
    // A name such as column2 may have been made up for this very cell.
    const bool is_own = row[i].name != fmt::format("column{}", i + 1) || row[i].name == text;
    matches += is_own && is_word(row[i].name, hive_sql::lower_case(fields[i].name)) ? 1 : 0;
    has_misfit |= !could_be(fields[i].column.type, text);
  }
  const bool has_names = 2 * matches > fields.size();
  if (has_names || has_misfit) {
    context.note(fmt::format("took the first row for a header, as it {}. --no-header keeps it.",
                             has_names ? "has the schema's names" : "misfits the schema's types"));
    return true;
  }
  context.note("took the first row for data, as it fits the schema's types and lacks its names.");
  return false;
}

// A schema file has types but no spellings, such as that of 31/01/2024, so the values tell them.
void learn_spellings(Fields& fields, Table& input) {
  // The notes of this inference would be about types that the user has overruled.
  const Observer silent;
  Context quiet({}, silent);
  OutputColumns output = infer_columns(input, nullptr, quiet);
  Schema& found = output.schema;
  for (size_t i = 0; i < fields.size(); ++i) {
    Column& column = fields[i].column;
    const bool has_numbers = is_number(found[i].type);
    column.decimal_mark =
        has_numbers ? found[i].decimal_mark : input.options.decimal_mark.value_or('.');
    column.date_format = found[i].date_format;
    fields[i].lacks_mark = is_number(column.type) && !has_numbers && !input.options.decimal_mark;
    found[i].type = column.type;
  }
  drop_stale_respellings(output);
  add_respelling_step(input, output);
  note_lost_units(found, input.context);
}

void refuse_parquet_file(const std::string& path, Env& env) {
  constexpr std::string_view kMagic = "PAR";
  const std::optional<FileStatus> status = env.status(path);
  if (!status || status->type != FileStatus::Type::regular) return;
  std::string start(kMagic.size(), '\0');
  env.open(path, Env::Open::read, path)->read_at(0, start);
  if (start != kMagic) return;
  fail_at({path},
          "{} is a Parquet file, and statements will not replace it. Move it, or give a WORK_DIR.",
          path);
}

// The tables that the options ask for. Each has a script of its own that loads the same data.
class Tables {
 public:
  Tables(const Csv2HiveOptions& options, HiveJob& job) : job_(job), login_{.url = options.url} {
    hive_sql::validate_url(options.url);
    add(options.table, stem_of(options) + ".hql", options.create);
    job.check_folder(entries_.front().table);
    if (!options.parquet_create && options.parquet_table == HiveTableName()) return;
    add(options.parquet_table, stem_of(options) + ".parquet", options.parquet_create);
    Entry& parquet = entries_.back();
    parquet.table.storage = HiveOptions::Storage::parquet;
    refuse_parquet_file(parquet.script, job.context().env());
    if (is_word(parquet.table.full_name(),
                hive_sql::lower_case(entries_.front().table.full_name()))) {
      job.context().note(
          "the Parquet table has the text table's name, and replaces it. --parquet-table-name or "
          "--parquet-db-name keeps both.");
    }
  }

  Report load(const Fields& fields) {
    const hive_sql::Table strictest{.name = entries_.front().table.name,
                                    .storage = entries_.back().table.storage};
    const hive_sql::Data data = job_.write_data(fields, strictest, false);
    for (const Entry& entry : entries_) {
      job_.write_file(entry.script, hive_sql::load_script(data, entry.table));
    }
    Report report = job_.commit();
    for (const Entry& entry : entries_) {
      if (entry.is_run)
        hive_sql::create_table(entry.script, data, entry.table, login_, job_.context());
    }
    return report;
  }

 private:
  struct Entry {
    hive_sql::Table table;
    std::string script;
    bool is_run;
  };

  void add(const HiveTableName& name, const std::string& script, bool is_run) {
    entries_.push_back({job_.name_table(name), job_.path_for(script), is_run});
    entries_.back().table.mode = hive_sql::Table::Mode::replace;
  }

  HiveJob& job_;
  hive_sql::Login login_;
  std::vector<Entry> entries_;
};

}  // namespace

Report csv2schema(const Csv2HiveOptions& options) {
  HiveJob job(with_work_folder(options));
  const std::string path = job.path_for(stem_of(options) + ".schema");
  job.write_file(path, hive_sql::schema_file_text(job.infer_fields()));
  job.check_records();
  return job.commit();
}

Report schema2hive(const Csv2HiveOptions& options) {
  Csv2HiveOptions settled = with_work_folder(options);
  Context context(options.resources, options.observer);
  const std::string path = join_path(settled.output.path, stem_of(settled) + ".schema");
  if (!context.env().status(path))
    fail_at({path}, "there is no {}. Make it with csv2schema.", path);
  Fields fields = hive_sql::read_schema_file(path, context);
  InputOptions& input = settled.input;
  if (!input.no_header && input.header_file.empty()) {
    // The schema decides, so the first row is read as names whatever it looks like.
    input.header = true;
    input.header = starts_with_header(fields, settled, context);
    input.no_header = !input.header;
  }

  HiveJob job(settled);
  if (const size_t width = job.input().output().size(); width != fields.size()) {
    fail_at({path}, "{} has {}, and {} has {}. Give the schema a line for each column.", path,
            counted(fields.size(), "column"), input.paths.front(), width);
  }
  Tables tables(settled, job);
  learn_spellings(fields, job.input());
  return tables.load(fields);
}

Report csv2hive(const Csv2HiveOptions& options) {
  HiveJob job(with_work_folder(options));
  const std::string path = job.path_for(stem_of(options) + ".schema");
  Tables tables(options, job);
  const Fields fields = job.infer_fields();
  const std::string schema = hive_sql::schema_file_text(fields);
  if (!job.context().env().status(path)) {
    job.write_file(path, schema);
  } else if (read_small_file(path, job.context()) != schema) {
    // It may hold somebody's edits.
    job.context().note(fmt::format(
        "left {} as it is, and did not use it. schema2hive uses it, and csv2schema renews it.",
        path));
  }
  return tables.load(fields);
}

}  // namespace riffle
