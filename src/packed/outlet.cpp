#include "packed/outlet.h"

#include "formats/registry.h"
#include "io/compression.h"
#include "io/path.h"
#include "jobs/target.h"
#include "pipeline/computed_source.h"
#include "pipeline/text_writer.h"
#include "util/fail.h"
#include "util/parallel.h"
#include "util/strings.h"

namespace riffle {
namespace {

class CallerOutlet final : public Outlet {
 public:
  explicit CallerOutlet(const detail::ToCaller& to) : to_(to) {}

  void write(Records& records, Turn& turn) override {
    turn.in_order(gate_, [&] { to_.accept(records); });
  }

 private:
  const detail::ToCaller& to_;
  Gate gate_;
};

// What both kinds of file share: records are encoded side by side and go to a Writer.
class WriterOutlet : public Outlet {
 public:
  WriterOutlet(const std::string& file, Transaction& transaction, Context& context)
      : path(file),
        sink(compressing(transaction.create(path), path, context.budget())),
        encoded_(context.budget().threads) {}

  void write(Records& records, Turn& turn) final {
    Records& out = encoded_[turn.worker()];
    out.clear();
    encode(records, out, turn.worker());
    writer->write(out, turn);
  }

  void finish(Report& report) final {
    writer->finish();
    report.outputs.push_back({.path = path, .records = report.written});
  }

 protected:
  virtual void encode(const Records& records, Records& out, size_t worker) = 0;

  const std::string& path;
  std::unique_ptr<Sink> sink;
  std::unique_ptr<Encoder> encoder;  // only tables have one
  std::unique_ptr<Writer> writer;

 private:
  std::vector<PerWorker<Records>> encoded_;
};

class FileOutlet final : public WriterOutlet {
 public:
  FileOutlet(const detail::ToFile& to, Transaction& transaction, Context& context)
      : WriterOutlet(to.path, transaction, context), to_(to) {
    writer = std::make_unique<TextWriter>(*sink, to.header);
  }

 private:
  void encode(const Records& records, Records& out, size_t /*worker*/) override {
    to_.spell(records, out.bytes());
    out.end_record();
  }

  const detail::ToFile& to_;
};

class TableOutlet final : public WriterOutlet {
 public:
  TableOutlet(const detail::ToTable& to, const Format& format, Transaction& transaction,
              Context& context)
      : WriterOutlet(to.path, transaction, context),
        to_(to),
        options_{.output = {.path = to.path}},
        source_(to.path, to.schema),
        batches_(context.budget().threads) {
    encoder = format.encoder({.options = options_.output,
                              .input = options_.input,
                              .schema = to.schema,
                              .extension = name_parts(path).extension},
                             context);
    writer = encoder->open(*sink);
  }

 private:
  void encode(const Records& records, Records& out, size_t worker) override {
    Batch& batch = batches_[worker];
    batch.reset(source_, to_.schema.size());
    to_.add_rows(records, batch);
    encoder->encode(batch, out);
    if (batch.faults.empty()) return;
    const Fault& fault = *std::ranges::min_element(batch.faults, {}, &Fault::line);
    fail_at({path, 0, fault.column}, "cannot write the record {} to {}: {}", shown(fault.record),
            path, fault.reason);
  }

  const detail::ToTable& to_;
  const JobOptions options_;
  ComputedSource source_;
  std::vector<PerWorker<Batch>> batches_;
};

}  // namespace

std::unique_ptr<Outlet> make_outlet(const detail::Destination& destination,
                                    Transaction& transaction, Context& context) {
  if (const auto* file = std::get_if<detail::ToFile>(&destination)) {
    return std::make_unique<FileOutlet>(*file, transaction, context);
  }
  if (const auto* table = std::get_if<detail::ToTable>(&destination)) {
    const Format* named = format_with_extension(name_parts(table->path).extension);
    return std::make_unique<TableOutlet>(*table, named != nullptr ? *named : format_named("csv"),
                                         transaction, context);
  }
  return std::make_unique<CallerOutlet>(std::get<detail::ToCaller>(destination));
}

}  // namespace riffle
