#include "jobs/append.h"

#include <algorithm>

#include "io/path.h"
#include "io/zip/archive.h"
#include "jobs/append_types.h"
#include "jobs/input_guard.h"
#include "jobs/inputs.h"
#include "pipeline/encoding_guard.h"
#include "util/fail.h"

namespace riffle {
namespace {

bool reads_sheets(const Table& table) {
  for (size_t i = 0; i < table.source_count(); ++i) {
    if (table.source(i).format.traits.sheets) return true;
  }
  return false;
}

void note_overruled(const OutputOptions& options, const Dialect& kept, Context& context) {
  for (const auto& [option, differs] :
       {std::pair("--out-delimiter", options.delimiter.value_or(kept.delimiter) != kept.delimiter),
        std::pair("--line-end", options.line_end.value_or(kept.line_end) != kept.line_end),
        std::pair("--bom", options.bom && !kept.bom)}) {
    if (!differs) continue;
    context.note(std::string(option) + " has no effect, as --append keeps the file's dialect.");
  }
}

}  // namespace

ExistingTable::ExistingTable(const std::string& path, const Table& added, Target& target,
                             const JobOptions& options, Transaction& transaction)
    : path_(path), job_(options) {
  if (target.format->traits.script) {
    fail_usage("--append is for files. To add to a database's table, use --if-exists append.");
  }
  if (is_standard_stream(path_)) fail_usage("--append needs a file to add to. Name it with -o.");
  const std::optional<FileStatus> status = added.context.env().status(path_);
  transaction.expect(path_, status);
  if (!status || status->type != FileStatus::Type::regular || status->size == 0) return;
  const bool is_headless = added.source_count() > 0 && !added.source(0).has_header;
  options_ = {.format = target.format->traits.name,
              .no_header = job_.input.no_header || job_.output.no_header || is_headless};
  options_.header = job_.input.header && !options_.no_header;
  options_.keep_footer = job_.input.keep_footer;
  options_.encoding = job_.output.encoding;
  // Where no input has sheets, --sheet can only mean the output's.
  if (!reads_sheets(added)) options_.sheet = job_.input.sheet;
  if (!job_.output.sheet.empty()) options_.sheet = job_.output.sheet;
  // Nothing in a file tells that it is a dump. It is one if a new file of its name would be.
  if (target.like != nullptr && target.like->dialect.is_dump()) {
    options_.dialect = target.like->dialect.dump;
    options_.delimiter = job_.output.delimiter.value_or(target.like->dialect.delimiter);
  }
  target.format->describe_existing(job_, options_);
  const bool keeps_encoding = added.source_count() > 0 && added.source(0).has_binary_records &&
                              options_.layout == job_.input.layout;
  if (options_.encoding.empty() && keeps_encoding) options_.encoding = job_.input.encoding;
  table_.emplace(inspect_inputs({&path_, 1}, options_, added.context), options_, added.context);
  if (std::ranges::count(table_->inputs.files.front()->losses(), zip::kOtherMembers) > 0) {
    fail_at({path_}, "cannot append to {}, as it is a zip of several files. Write to another file.",
            path_);
  }
  if (table_->first_source() == nullptr) {
    // Its first sheet may be empty, and others not.
    refuse_loss();
    table_.reset();
    return;
  }
  target.like = table_->first_source();
  if (target.format->traits.text) note_overruled(job_.output, target.like->dialect, added.context);
}

void ExistingTable::refuse_loss() const {
  if (!job_.output.overwrite) riffle::refuse_loss(table_->inputs, *table_->inputs.files.front());
}

void ExistingTable::fit(Table& added) {
  const Format::Traits& traits = table_->source(0).format.traits;
  if (traits.named) align(added, *table_);
  if (traits.stores_types) hold_to_old_types(added, *table_, job_.output);
  hold_to_encoding_of(*table_, added);
}

void ExistingTable::align(Table& table, const Table& existing) const {
  const Schema& old = existing.columns();
  const Schema added =
      options_.no_header ? numbered_columns(table.output().size()) : table.output_schema();
  std::vector<size_t> order;
  for (const std::optional<size_t> match : ColumnFinder(added).match(old)) {
    if (match) order.push_back(*match);
  }
  // A column that none of the new records has is then only an empty value.
  bool may_lack_columns = existing.source(0).format.traits.sparse;
  for (size_t i = 0; i < table.source_count(); ++i)
    may_lack_columns &= table.source(i).format.traits.sparse;
  if ((order.size() != old.size() && !may_lack_columns) || order.size() != added.size()) {
    fail_at(
        {path_},
        "cannot append to {}, as its columns are not those of the new records: {}. Use --select "
        "to make them agree.",
        path_, describe_difference(old, added));
  }
  table.reorder_output(order);
}

}  // namespace riffle
