#include "formats/sql/format.h"

#include "formats/option_groups.h"
#include "formats/sql/database.h"
#include "formats/sql/encoder.h"
#include "io/path.h"
#include "riffle/text.h"
#include "util/fail.h"

namespace riffle::sql {
namespace {

// The script would take the place of the database that it was meant for.
void refuse_database_file(const std::string& path) {
  const std::string extension = name_parts(path).extension;
  if (extension != ".db" && extension != ".db3" && !extension.starts_with(".sqlite")) return;
  fail_usage(
      "riffle writes a script, and {0} is the name of a database. In place of -o, pipe the "
      "script into its client, as in | sqlite3 {0}",
      printable(path));
}

class ScriptFormat final : public Format {
 public:
  ScriptFormat(std::string name, const Database& database)
      : Format({.name = std::move(name),
                .text = false,
                .stores_types = true,
                .script = true,
                .extensible = false,
                .light_writer = false,
                .typed = true,
                .nests = database.facts.has_json}),
        database_(database) {}

  [[nodiscard]] bool heeds(std::string_view option) const override {
    return is_among(option, {"--table-name", "--if-exists"});
  }

  [[nodiscard]] std::string extension_for(const Dialect& /*dialect*/) const override {
    return ".sql";
  }

  std::vector<std::unique_ptr<Source>> inspect(Input& /*input*/, const InputOptions& /*options*/,
                                               Context& /*context*/) const override {
    fail_usage(
        "riffle writes scripts for {}, and does not read them. To read a table's text dump, "
        "use --dialect.",
        database_.facts.title);
  }

  std::unique_ptr<Encoder> encoder(const WriteRequest& request, Context& context) const override {
    refuse_database_file(request.options.path);
    return make_encoder(database_, design_table(database_, request, context), request.input);
  }

  [[nodiscard]] std::string declaration(const WriteRequest& request,
                                        Context& context) const override {
    refuse_database_file(request.options.path);
    const Table table = design_table(database_, request, context);
    return database_.create_table(table, table.name);
  }

 private:
  const Database& database_;
};

}  // namespace

std::unique_ptr<Format> make_postgres_format() {
  return std::make_unique<ScriptFormat>("postgres", postgres());
}

std::unique_ptr<Format> make_mysql_format() {
  return std::make_unique<ScriptFormat>("mysql", mysql());
}

std::unique_ptr<Format> make_sqlite_format() {
  return std::make_unique<ScriptFormat>("sqlite", sqlite());
}

}  // namespace riffle::sql
