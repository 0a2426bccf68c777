#include "pipeline/ledger.h"

#include <algorithm>
#include <utility>

#include "pipeline/computed_source.h"
#include "table/file_line.h"
#include "table/quoting.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle {
namespace {

Error error_of(const Batch& batch, const Fault& fault, std::string_view advice = "") {
  const Source& source = batch.source();
  const uint64_t line = file_line(batch, fault.line);
  const std::string place =
      batch.storage.file_lines.empty()
          ? source.locate(line, fault.column)
          : fmt::format("{} (record {})", source.locate_in_file(line, fault.column), fault.line);
  return {fmt::format("{}: {}{}", place, fault.reason, advice),
          {source.input.name(), line, fault.column}};
}

void spell_rejects(const Batch& batch, Bytes& out) {
  for (const Fault& fault : batch.faults) {
    const std::string line = std::to_string(file_line(batch, fault.line));
    for (const std::string* field :
         {&batch.source().input.name(), &line, &fault.column, &fault.reason}) {
      append_field(*field, out);
      out.push_back(',');
    }
    append_field(fault.record, out);
    out.push_back('\n');
  }
}

bool skips_lines(const InputOptions& options) { return options.skip > 0 || options.skip_last > 0; }

}  // namespace

Ledger::Ledger(RejectPolicy policy, const Table& table, Transaction& transaction)
    : policy_(std::move(policy)),
      tables_{&table},
      transaction_(transaction),
      context_(table.context) {}

void Ledger::settle(Work& work, Turn& turn) {
  // Each stage found its own faults, and a fatal one goes before others on its line.
  std::vector<Fault>& faults = work.batch.faults;
  const auto place = [](const Fault& fault) { return std::pair(fault.line, !fault.fatal); };
  if (!std::ranges::is_sorted(faults, {}, place)) std::ranges::stable_sort(faults, {}, place);
  work.rejects.clear();
  if (!policy_.path.empty()) spell_rejects(work.batch, work.rejects);
  turn.in_order(gate_, [&] {
    if (diverted_) return diverted_(work);
    book(work);
    Turn alone;
    if (!work.rejects.empty()) rejects_file().write(work.rejects.view(), alone);
  });
}

void Ledger::book(const Work& work) {
  const Batch& batch = work.batch;
  const Source& source = batch.source();
  (is_computed(source) ? made_ : report_.read) += work.read;
  is_cut_ |= work.is_cut;
  report_.duplicates += batch.omitted.duplicates;
  report_.empty += batch.omitted.empty;
  report_.skipped += batch.omitted.skipped;
  report_.filtered += batch.omitted.filtered;
  if (batch.omitted.skipped > 0) source.input.mark_loss("its skipped lines");
  // No reader sees a trailer, so its lines are counted here.
  if (batch.storage.is_last && batch.storage.offset + batch.storage.raw.size() > 0) {
    report_.read += source.trailer;
    report_.skipped += source.trailer;
  }
  if (skips_lines(tables_.back()->options) &&
      work.read > batch.omitted.empty + batch.omitted.skipped) {
    with_records_.insert(&source.input);
  }
  padded_.count += batch.padded;
  if (batch.padded > 0 && work.batch.source_number < padded_.source) {
    padded_.source = work.batch.source_number;
    padded_.place = source.locate(batch.first_padded_line, "");
  }
  if (batch.faults.empty()) return;
  source.input.mark_loss("its rejected records");
  for (const Fault& fault : batch.faults) reject(batch, fault);
}

void Ledger::reject(const Batch& batch, const Fault& fault) {
  if (fault.fatal) throw error_of(batch, fault);
  if (!policy_.goes_on) {
    throw error_of(batch, fault, " To set bad records aside and go on, add --rejects FILE.");
  }
  if (report_.rejected++ == 0) first_fault_ = error_of(batch, fault);
  if (report_.rejected > policy_.limit) {
    fail_at(first_fault_->place(),
            "there are more bad records than --max-rejects {} allows. The first is at {}",
            policy_.limit, first_fault_->what());
  }
  if (policy_.path.empty()) context_.report_fault(error_of(batch, fault).what());
}

Sink& Ledger::rejects_file() {
  if (!rejects_) {
    rejects_ = transaction_.create(policy_.path);
    Turn alone;
    rejects_->write("file,line,column,reason,record\n", alone);
  }
  return *rejects_;
}

void Ledger::exchange(uint64_t used, uint64_t made) {
  used_ += used;
  made_ += made;
}

// What is skipped is counted in lines, and one line can be all of a file. So each input must show
// records for its bytes, even one that seemed empty and was never read.
void Ledger::note_inputs_skipped_whole(const Table& table) {
  if (!skips_lines(table.options) || table.options.sample || is_cut_) return;
  std::vector<std::string> names;
  for (const std::unique_ptr<Input>& input : table.inputs.files) {
    const FileStatus& status = input->status();
    const bool has_bytes = status.type != FileStatus::Type::regular || status.size > 0;
    if (has_bytes && !with_records_.contains(input.get())) names.push_back(input->name());
  }
  if (names.empty()) return;
  context_.note(fmt::format("{} leaves no records of {}.",
                            table.options.skip_last > 0 ? "--skip-last" : "--skip",
                            shown_list(names)));
}

Report Ledger::close(Report counts) {
  // Readers do not say where these lay, so which came before the cut is not known.
  if (is_cut_) {
    report_.read -= std::exchange(report_.empty, 0) + std::exchange(report_.skipped, 0);
    padded_ = {};
  }
  counts.read = report_.read;
  counts.rejected = report_.rejected;
  counts.filtered += report_.filtered;
  counts.duplicates += report_.duplicates;
  counts.empty = report_.empty;
  counts.skipped = report_.skipped;
  const uint64_t good = counts.written + counts.duplicates + counts.filtered + used_;
  if (counts.read + made_ != good + counts.rejected + counts.empty + counts.skipped) {
    fail("the counts of records read and written do not add up. This is a fault in riffle.");
  }
  if (policy_.needs_good_record && good == 0 && report_.rejected > 0) {
    fail_at(first_fault_->place(), "no record is good. The first is at {}", first_fault_->what());
  }
  if (policy_.is_implied && report_.rejected == 0) {
    transaction_.remove(policy_.path);
  } else if (!policy_.path.empty()) {
    rejects_file().finish();
  }
  note_omissions();
  return counts;
}

void Ledger::note_omissions() {
  for (const Table* table : tables_) note_inputs_skipped_whole(*table);
  if (report_.empty > 0 && tables_.front()->options.drop_blank_lines) {
    context_.note(fmt::format("dropped {}.", counted(report_.empty, "blank line")));
  } else if (report_.empty > 0) {
    context_.note(fmt::format("dropped {}; --keep-empty-rows keeps such rows.",
                              counted(report_.empty, "empty row")));
  }
  if (padded_.count > 0) {
    context_.note(fmt::format("padded {} with empty fields, the first at {}.",
                              counted(padded_.count, "short row"), padded_.place));
  }
  if (report_.rejected > 0 && !policy_.path.empty()) {
    context_.note(
        fmt::format("set {} aside in {}.", counted(report_.rejected, "bad record"), policy_.path));
  }
}

void refuse_fault(const Source& source, const Fault& fault) {
  Batch batch;
  batch.reset(source, 0);
  throw error_of(batch, fault);
}

void refuse_faults(const Batch& batch) {
  if (batch.faults.empty()) return;
  throw error_of(batch, *std::ranges::min_element(batch.faults, {}, &Fault::line));
}

}  // namespace riffle
