#include "jobs/output.h"

#include "io/compression.h"
#include "io/path.h"
#include "io/terminal.h"
#include "jobs/append_text.h"
#include "jobs/column_copy.h"
#include "jobs/encoding.h"
#include "jobs/screen_table.h"
#include "pipeline/ledger.h"
#include "pipeline/text_writer.h"

namespace riffle {

Output::Output(std::string path, Table& table, Target target, const JobOptions& options,
               Transaction& transaction)
    : path_(std::move(path)), is_script_(target.format->traits.script) {
  Context& context = table.context;
  const Format& format = *target.format;
  if (options.output.append) existing_.emplace(path_, table, target, options, transaction);
  Table* existing = existing_ ? existing_->get() : nullptr;
  const bool adds_nothing = existing != nullptr && table.columns().empty();
  if (existing != nullptr && !adds_nothing) existing_->fit(table);
  sink_ = compressing(transaction.create(path_), path_, context.budget());
  const bool is_for_screen = !format.traits.text && !is_script_ && is_standard_stream(path_) &&
                             writes_to_terminal(context.env());
  encoder_ = is_for_screen
                 ? make_screen_encoder(format, table.output_schema(), terminal_columns())
                 : make_encoder(target, adds_nothing ? *existing : table, existing, options.output);
  table.allow_for(*encoder_);
  if (existing != nullptr && format.traits.extensible) {
    copy_for_append(*existing, *sink_, options);
    writer_ = encoder_->header().empty() ? encoder_->open(*sink_)
                                         : std::make_unique<TextWriter>(*sink_, "");
    return;
  }
  writer_ = encoder_->open(*sink_);
  if (existing != nullptr) {
    copy(*existing);
    existing_->refuse_loss();
    records_ = 0;
  }
}

Output::Output(Job& job, Table& table, Style style)
    : Output(job.options.output.path, table,
             choose_target(job.options.output.path, table, style, job.options.output), job.options,
             job.transaction) {
  limit_ = job.options.shape.limit;
}

void Output::write_all(Job& job, const Table& table, std::string_view phase) {
  const auto book = [&](const Source& source, uint64_t records) {
    Work work{.read = records};
    work.batch.reset(source, 0);
    job.ledger.settle(work);
    records_ += records;
  };
  if (&table == &job.table && !limit_ && copy_undecoded(table, *encoder_, *writer_, book)) return;
  job.run(phase, table,
          {.encoder = encoder_.get(),
           .deliver = [&](Work& work, Turn& turn) { write(work.records, turn); },
           .vectors = Vectors::kept});
}

void Output::copy(const Table& table) {
  const auto count = [&](const Source&, uint64_t records) { records_ += records; };
  if (copy_undecoded(table, *encoder_, *writer_, count)) return;
  read_all(table, Pass::last, "copying", [&](Work& work, Turn& turn) {
    prepare(work, table, nullptr, encoder_.get());
    refuse_faults(work.batch);
    if (work.batch.omitted.skipped > 0) work.batch.source().input.mark_loss("its skipped lines");
    write(work.records, turn);
    return true;
  });
}

void Output::write(RecordSpan records, Turn& turn) {
  if (limit_) {
    turn.in_order(limiting_, [&] {
      const size_t wanted = std::min<uint64_t>(*limit_, records.size());
      *limit_ -= wanted;
      excess_ += records.size() - wanted;
      records = records.subspan(0, wanted);
    });
  }
  records_ += records.size();
  writer_->write(records, turn);
}

Report Output::commit(Job& job, Report counts) {
  if (!is_script_) finish();
  counts.written = records_;
  counts.filtered += excess_;
  counts.outputs = {{.path = is_standard_stream(path_) ? "-" : path_, .records = records_}};
  // A script's last lines may be run as soon as they are written.
  return job.commit(std::move(counts), [&] {
    if (is_script_) finish();
  });
}

}  // namespace riffle
