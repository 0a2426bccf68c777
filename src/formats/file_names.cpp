#include "formats/file_names.h"

#include <algorithm>
#include <set>

#include "formats/foreign.h"
#include "formats/registry.h"
#include "io/path.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle {
namespace {

bool is_data_extension(std::string_view extension) {
  if (format_with_extension(extension) != nullptr) return true;
  const ForeignKind* kind = foreign_kind_named(extension);
  return kind != nullptr && kind->is_data;
}

// Without the numbers and dates that rotation appends, as in a.log.1 and a.log-2024-02-01.
std::string_view unrotated(std::string_view name) {
  while (true) {
    const size_t last = name.find_last_not_of("0123456789");
    const bool ends_with_number =
        last < name.size() - 1 && std::string_view("._-").find(name[last]) != name.npos;
    if (!ends_with_number) return name;
    name = name.substr(0, last);
  }
}

// Hive writes 000000_0 and 000000_0_copy_1; Spark and MapReduce part-00000 and part-r-00000.
bool is_part(std::string_view name) {
  constexpr size_t kLeastDigits = 5;
  for (const std::string_view prefix : {"part-r-", "part-m-", "part-"}) {
    if (!name.starts_with(prefix)) continue;
    name.remove_prefix(prefix.size());
    return take_digits(name).size() >= kLeastDigits;
  }
  return take_digits(name).size() > kLeastDigits && take(name, '_') && !take_digits(name).empty();
}

// Whether one letter is missing, added or changed.
bool differs_by_one_letter(std::string_view a, std::string_view b) {
  while (!a.empty() && !b.empty() && a.front() == b.front()) {
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  const size_t rest = std::max({a.size(), b.size(), size_t{1}}) - 1;
  return std::min(a.size(), b.size()) >= rest && a.ends_with(b.substr(b.size() - rest));
}

// The extension for which this one is a slip; empty if there is none. Many that are a letter away
// from a short one are meant: .ssv, .dsv.
std::string_view intended_extension(std::string_view extension) {
  if (extension == ".pq" || extension == ".parq" || extension == ".pqt") return ".parquet";
  const std::set<char> letters(extension.begin(), extension.end());
  for (const std::string_view known : {".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson", ".parquet"}) {
    if (letters == std::set<char>(known.begin(), known.end())) return known;
    if (known.size() > 4 && differs_by_one_letter(extension, known)) return known;
  }
  return {};
}

}  // namespace

std::string format_extension(std::string_view path) {
  const NameParts parts = name_parts(path);
  const std::string name = parts.stem + parts.extension;
  const std::string_view original = unrotated(name);
  if (original.size() == name.size()) return parts.extension;
  const std::string extension = name_parts(original).extension;
  return is_data_extension(extension) ? extension : parts.extension;
}

bool is_data_file(std::string_view path) {
  if (name_parts(path).compression == ".zip") return true;
  const std::string extension = format_extension(path);
  return extension.empty() ? is_part(file_name(path)) : is_data_extension(extension);
}

void refuse_misleading_name(const OutputOptions& options) {
  const std::string& path = options.path;
  const std::string extension = name_parts(path).extension;
  if (extension.empty() && name_parts(path).compression == ".zip") {
    fail_usage("{} does not say what the zip is to hold. Give a name such as {}.csv.zip.", path,
               name_parts(path).stem);
  }
  const Format* named = format_with_extension(extension);
  if (extension.empty() || (named != nullptr && named->traits.writable)) return;
  const ForeignKind* kind = foreign_kind_named(extension);
  if (kind != nullptr && kind->role == ForeignKind::Role::packing) {
    fail_usage(
        "{} would be taken for {}, which riffle does not write. To compress the output, end its "
        "name in .gz, .zst, .bz2, .xz or .zip.",
        path, kind->name);
  }
  if (!options.format.empty() || format_claiming(options) != nullptr) return;
  if (extension == ".sql") {
    fail_usage("{} does not say which database it is for. Add --to postgres, mysql or sqlite.",
               path);
  }
  if (kind != nullptr && kind == foreign_kind_named(".sqlite")) {
    fail_usage(
        "{} would be taken for {}, which riffle does not write. To load one, pipe a script to it: "
        "--to sqlite | sqlite3 FILE. To keep the name for another format, give that with --to.",
        path, kind->name);
  }
  if (kind != nullptr || named != nullptr) {
    fail_usage(
        "{} would be taken for {}, which riffle does not write. End the name in .csv, .xlsx, "
        ".jsonl or .parquet, or keep it and give the format with --to.",
        path, kind != nullptr ? std::string(kind->name) : "an " + extension + " workbook");
  }
  if (const std::string_view intended = intended_extension(extension); !intended.empty()) {
    fail_usage("{} names no format. Did you mean {}? To keep the name, give the format with --to.",
               path, intended);
  }
}

}  // namespace riffle
