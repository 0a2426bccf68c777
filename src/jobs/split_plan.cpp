#include "jobs/split_plan.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <unordered_set>

#include "formats/registry.h"
#include "io/expand.h"
#include "io/path.h"
#include "jobs/append_types.h"
#include "table/utf8.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle {

void validate(const SplitOptions& options) {
  const int limits = (options.rows ? 1 : 0) + (options.size ? 1 : 0) + (options.parts ? 1 : 0);
  if (limits > 1 || (limits == 0 && options.by.empty()) || (options.parts && !options.by.empty())) {
    fail_usage(
        "say how to split with one of --by, --rows, --size and --parts. --by also combines "
        "with --rows or --size.");
  }
  if (options.rows == 0 || options.size == 0 || options.parts == 0) {
    fail_usage("--rows, --size and --parts must be at least 1.");
  }
  if (is_standard_stream(options.output.path)) {
    fail_usage("name the pieces with -o, as in -o 'parts/{{n}}.csv' or -o parts/.");
  }
}

SplitPlan::SplitPlan(const SplitOptions& options, Job& job)
    : options_(options),
      job_(job),
      by_(find_columns()),
      path_(template_text()),
      target_(choose_target(path_, job.table, Style::like_input, options.output)),
      names_(path_, by_names_, name_parts(job.table.source(0).input.name()).stem),
      older_(glob(names_.as_glob(), job.context.env())),
      pieces_(job, settled_target(), options.max_files),
      owners_(job, by_, names_, pieces_.read_back()),
      group_names_(names_, names_every_column() ? older_ : std::span<const std::string>(),
                   [this](const std::string& piece) { return owners_.find(piece); }) {
  if (numbers_groups() && options.output.append && !names_every_column()) learn_numbered_groups();
}

std::vector<size_t> SplitPlan::find_columns() {
  std::vector<size_t> columns;
  for (const std::string_view item : list_items(options_.by)) {
    std::string& name = by_names_.emplace_back(unquoted_name(item));
    columns.push_back(job_.table.use(name));
    // A template knows a column by its name, even if --by gave its number.
    if (is_digit(name[0])) name = job_.table.columns()[columns.back()].name;
  }
  return columns;
}

std::string SplitPlan::template_text() const {
  const std::string& path = options_.output.path;
  const std::optional<FileStatus> status = job_.context.env().status(path);
  const bool is_folder =
      path.ends_with('/') || (status && status->type == FileStatus::Type::directory) ||
      (path.find('{') == path.npos && format_with_extension(name_parts(path).extension) == nullptr);
  if (!is_folder) return path;
  std::vector<std::string> parts;
  for (const std::string& name : by_names_) parts.push_back("{" + name + "}");
  if (by_.empty()) parts.emplace_back("{stem}");
  if (has_limit()) parts.emplace_back("{n:04}");
  const Source& first = job_.table.source(0);
  std::string extension = extension_of(first) + name_parts(first.input.name()).compression;
  if (!first.format.traits.text) extension = first.format.traits.extensions.front();
  if (!first.format.traits.writable) extension = ".xlsx";
  if (const std::string& format = options_.output.format; !format.empty()) {
    extension = folded(format) == "tsv" ? ".tsv" : format_named(format).extension_for({});
  }
  return join_path(path, fmt::format("{}{}", fmt::join(parts, "_"), extension));
}

bool SplitPlan::makes_sheets() const {
  return target_.format->traits.sheets && !by_.empty() && !has_limit() &&
         path_.find('{') == path_.npos;
}

// This comes before the pieces' encoder may read the inputs for their types.
const Target& SplitPlan::settled_target() {
  check_names();
  const Format& format = *target_.format;
  if (!format.traits.stores_types) return target_;
  if (!format.traits.sheets && !names_.partitions().empty()) {
    lake_ = fit_to_lake(job_.table, path_, names_, by_, format);
  } else if (options_.output.append && !older_.empty()) {
    keep_text_columns(job_.table, older_.front(), format);
  }
  return target_;
}

void SplitPlan::check_names() const {
  if (makes_sheets()) return;
  if (has_limit() && !names_.has_number()) {
    fail_usage("the pieces would all have one name. Put {{n}} in -o, or give it a folder.");
  }
  // With no limit, {n} numbers the groups.
  if (!has_limit() && names_.has_number()) return;
  for (size_t i = 0; i < by_.size(); ++i) {
    if (names_.has_column(i)) continue;
    fail_usage("groups would share a name. Put {{{}}} in -o, or give it a folder.",
               printable(by_names_[i]));
  }
}

PieceLimits SplitPlan::limits(const std::function<uint64_t()>& count_records) const {
  PieceLimits limits;
  if (options_.rows) limits.rows = *options_.rows;
  if (options_.size) {
    const Encoder& encoder = pieces_.encoder();
    const uint64_t frame = encoder.header().size() + encoder.footer().size();
    limits.bytes = *options_.size - std::min(*options_.size, frame);
  }
  if (options_.parts) {
    pieces_.allow(*options_.parts);
    const uint64_t records = count_records();
    limits.rows = records / *options_.parts;
    limits.longer_pieces = records % *options_.parts;
    limits.least_pieces = *options_.parts;
  }
  return limits;
}

bool SplitPlan::names_every_column() const {
  return std::ranges::all_of(std::views::iota(size_t{0}, by_.size()),
                             [&](size_t column) { return names_.has_column(column); });
}

void SplitPlan::learn_numbered_groups() {
  for (const std::string& piece : older_) {
    std::optional<NameTemplate::Values> owner = owners_.find(piece);
    if (!owner) {
      fail_at({piece},
              "cannot tell which group {} holds, as neither its name nor its records have the --by "
              "columns. Put those in -o, or split into another folder.",
              piece);
    }
    // A glob also matches files that are no pieces, such as 2024-01.csv for {n}.csv.
    const std::string pattern = names_.pattern(names_.spell(*owner));
    if (std::ranges::count(names_.patterns_of(piece), pattern) == 0) continue;
    numbered_groups_.emplace(std::move(*owner), piece);
  }
  last_number_ = numbered_groups_.size();
}

std::string SplitPlan::numbered_path(const Group& group, const std::string& older_file) {
  if (options_.output.append && !older_file.empty()) return older_file;
  if (const auto found = numbered_groups_.find(group.values); found != numbered_groups_.end()) {
    return found->second;
  }
  while (true) {
    std::string path = names_.path(group.names, ++last_number_);
    if (numbered_groups_.empty() || !job_.context.env().link_status(path)) return path;
  }
}

SplitPlan::Group SplitPlan::add_group(std::vector<std::string> values) {
  pieces_.allow(group_count_ + 1);
  for (const NameTemplate::Partition& partition : names_.partitions()) {
    if (!lake_ || is_utf8(values[partition.column])) continue;
    fail_at({.column = partition.key}, "the partition {}: {}", shown(partition.key),
            describe_invalid_utf8(values[partition.column]));
  }
  Group group{.number = group_count_++, .values = std::move(values)};
  // Otherwise the number tells the groups apart.
  GroupNames::Claim claim = names_every_column() ? group_names_.claim(group.values)
                                                 : GroupNames::Claim{names_.spell(group.values)};
  group.names = std::move(claim.names);
  if (numbers_groups()) group.path = numbered_path(group, claim.older_file);
  if (names_every_column() && names_.is_ambiguous(group.values)) {
    owners_.label(piece(group, 1).path, group.values);
  }
  if (options_.output.overwrite && has_limit() && !older_.empty()) series_.push_back(group.names);
  return group;
}

OutputReport SplitPlan::piece(const Group& group, uint64_t number) const {
  OutputReport piece{.path = numbers_groups() ? group.path : names_.path(group.names, number)};
  for (size_t i = 0; i < by_.size(); ++i) {
    piece.values.emplace_back(job_.table.columns()[by_[i]].name, group.values[i]);
  }
  return piece;
}

Report SplitPlan::commit() {
  std::vector<OutputReport> outputs = pieces_.finish();
  if (outputs.empty()) job_.context.note("there are no records, so no files were written.");
  refuse_shared_folders(outputs);
  if (!options_.output.append && !older_.empty()) settle_older_files(outputs);
  uint64_t written = 0;
  for (const OutputReport& output : outputs) written += output.records;
  return job_.commit({.written = written, .outputs = std::move(outputs)});
}

// Partitions may differ only in case, which some file systems cannot tell apart.
void SplitPlan::refuse_shared_folders(std::span<const OutputReport> outputs) const {
  if (names_.partitions().empty()) return;
  Env& env = job_.context.env();
  std::unordered_map<std::string, std::string_view> folders;
  for (const std::string& path : older_) folders.emplace(folded(folder_of(path)), folder_of(path));
  for (const OutputReport& output : outputs) {
    const std::string_view folder = folder_of(output.path);
    const std::string_view other = folders.emplace(folded(folder), folder).first->second;
    if (other == folder) continue;
    const std::optional<FileStatus> status = env.status(std::string(other));
    if (!status || !status->is_same_file(env.status(std::string(folder)).value_or(FileStatus())))
      continue;
    fail("{} and {} are one folder on this file system. Split onto one that tells case apart.",
         other, folder);
  }
}

// What an earlier, longer series left would pass for the end of this one. Returns what is left.
std::vector<std::string> SplitPlan::remove_older_tails(const Paths& written) {
  Paths left(older_.begin(), older_.end());
  std::vector<std::string> removed;
  for (const NameTemplate::Names& names : series_) {
    for (uint64_t number = 1;; ++number) {
      std::string path = names_.path(names, number);
      if (written.contains(path)) continue;
      if (left.erase(path) == 0) break;
      if (is_input(path)) continue;
      job_.transaction.remove(path);
      removed.push_back(std::move(path));
    }
  }
  if (!removed.empty()) {
    job_.context.note(fmt::format("removed {} whose numbers ran on from the new pieces: {}.",
                                  counted(removed.size(), "older file"), shown_list(removed)));
  }
  std::vector<std::string> kept = older_;
  std::erase_if(kept, [&](const std::string& path) { return !left.contains(path); });
  return kept;
}

bool SplitPlan::is_input(const std::string& path) const {
  return find_input(job_.table.inputs, job_.context.env().status(path)) != nullptr;
}

void SplitPlan::settle_older_files(std::span<const OutputReport> outputs) {
  Paths written = {job_.ledger.policy().path, options_.report_path};
  Paths folders;
  for (const OutputReport& output : outputs) {
    written.insert(output.path);
    folders.insert(folder_of(output.path));
  }
  if (options_.output.overwrite && !outputs.empty() && names_.has_number() &&
      !names_.has_values()) {
    series_ = {{}};
  }
  std::vector<std::string> kept = remove_older_tails(written);
  std::erase_if(kept, [&](const std::string& path) {
    // A lake's other partitions are meant to stay.
    const bool is_elsewhere = !names_.partitions().empty() && !folders.contains(folder_of(path));
    return written.contains(path) || is_elsewhere || is_input(path);
  });
  if (kept.empty()) return;
  job_.context.note(fmt::format("left {} of the same pattern in place: {}.",
                                counted(kept.size(), "older file"), shown_list(kept)));
}

}  // namespace riffle
