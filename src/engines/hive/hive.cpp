#include "riffle/hive.h"

#include <algorithm>
#include <atomic>
#include <random>

#include "engines/hive/client.h"
#include "engines/hive/job.h"
#include "engines/hive/values.h"
#include "io/input.h"
#include "io/path.h"
#include "jobs/lake.h"
#include "table/utf8.h"
#include "table/values.h"
#include "util/fail.h"

namespace riffle {
namespace {

using Storage = HiveOptions::Storage;

void validate(const HiveOptions& options) {
  if (options.url.empty() && !(options.user.empty() && options.password_file.empty())) {
    fail_usage("--user and --password-file are for beeline. Name its server with --url.");
  }
  hive_sql::validate_url(options.url);
  if (options.output.append && options.output.overwrite && options.partition_by.empty()) {
    fail_usage("--append keeps the table's rows and --overwrite replaces them. Give only one.");
  }
  const std::string& location = options.location;
  if (location.empty() && hive_sql::is_remote(options.url)) {
    fail_usage(
        "--url names another machine, whose LOAD DATA LOCAL cannot read this one's files. Add "
        "--location URI to upload the data to storage that the server sees.");
  }
  const bool is_absolute = location.starts_with('/') || location.find(":/") != location.npos;
  if (!location.empty() && (!is_absolute || location.starts_with('-'))) {
    fail_usage("--location must be a URI, such as hdfs:///data/orders, or start with /.");
  }
}

hive_sql::Table::Mode mode_of(const HiveOptions& options) {
  using enum hive_sql::Table::Mode;
  if (options.output.overwrite) return options.partition_by.empty() ? replace : replace_partitions;
  return options.output.append ? append : refuse;
}

// A table that is loaded bit by bit needs types that later loads fit too.
void leave_room(hive_sql::Fields& fields, const Table& input) {
  for (size_t i = 0; i < fields.size(); ++i) {
    if (is_settled(input.columns()[input.output()[i]])) continue;
    leave_room(fields[i].column);
    fields[i].type = type_name(fields[i].column);
  }
}

hive_sql::Login read_login(const HiveOptions& options, Context& context) {
  hive_sql::Login login{.url = options.url, .user = options.user};
  if (!options.password_file.empty()) {
    login.password = without_line_end(read_small_file(options.password_file, context));
  }
  if (!is_utf8(login.url + login.user + login.password)) {
    fail_usage("the URL, the user and the password must be UTF-8.");
  }
  return login;
}

// As places among the output columns.
std::vector<size_t> find_partition_columns(const HiveOptions& options, Table& table) {
  std::vector<size_t> places;
  for (const std::string_view item : list_items(options.partition_by)) {
    const std::string name = unquoted_name(item);
    const auto found = std::ranges::find(table.output(), table.use(name));
    const auto place = static_cast<size_t>(found - table.output().begin());
    if (found == table.output().end()) {
      fail_usage("--partition-by names {}, which --select or --drop leaves out.", shown(name));
    }
    if (std::ranges::count(places, place) > 0) {
      fail_usage("--partition-by names {} twice.", shown(name));
    }
    places.push_back(place);
  }
  if (places.size() == table.output().size()) {
    fail_usage("--partition-by takes every column, and a table needs one more to store.");
  }
  return places;
}

// Whether riffle can write the table's Parquet file itself. If not, the engine makes it from text.
// Only the engine knows the time zone in which it will read a stored timestamp.
bool suits_parquet_file(const hive_sql::Fields& fields, HiveJob& job) {
  std::vector<std::pair<size_t, ValueParser>> dates;
  for (size_t i = 0; i < fields.size(); ++i) {
    const Column& column = fields[i].column;
    if (column.type == Type::timestamp) return false;
    if (column.type == Type::date)
      dates.emplace_back(job.input().output()[i], ValueParser(column, {}));
  }
  if (dates.empty()) return true;
  std::atomic<bool> suits = true;
  read_rows(job.input(), Pass::preview, "checking dates", [&](Work& work, Turn&) {
    DateTime date;
    for (const auto& [column, parser] : dates) {
      for (size_t row = 0; row < work.batch.size(); ++row) {
        if (!parser.date(work.batch.cell(row, column), date)) continue;
        if (!hive_sql::holds_date(Storage::parquet, date)) suits = false;
      }
    }
    return suits.load();
  });
  return suits;
}

}  // namespace

Report hive(const HiveOptions& options) {
  validate(options);
  HiveJob job(options);
  const hive_sql::Login login = read_login(options, job.context());
  hive_sql::Table table = job.name_table(options.table);
  table.storage = options.stored_as;
  table.mode = mode_of(options);
  table.partition_by = find_partition_columns(options, job.input());
  if (!options.location.empty()) {
    // Each load has a new folder, so it never touches files that a table is using.
    const std::string name = fmt::format("{}_{:08x}", table.name, std::random_device()());
    table.folder = join_path(options.location, name);
  }
  const std::string script = job.path_for(table.name + ".hql");
  job.check_folder(table);

  job.try_one_pass(table);
  hive_sql::Fields fields = job.infer_fields();
  if (table.keeps_old_rows()) leave_room(fields, job.input());
  const bool as_parquet = table.storage == Storage::parquet && table.partition_by.empty() &&
                          !table.keeps_old_rows() && suits_parquet_file(fields, job);
  const hive_sql::Data data = job.write_data(fields, table, as_parquet);
  job.write_file(script, hive_sql::load_script(data, table));
  Report report = job.commit();

  if (!table.folder.empty()) hive_sql::upload(data, table, options.create, job.context());
  if (options.create) hive_sql::create_table(script, data, table, login, job.context());
  return report;
}

}  // namespace riffle
