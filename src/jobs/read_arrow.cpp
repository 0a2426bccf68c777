#include <optional>
#include <stop_token>

#include "formats/arrow/batch_builder.h"
#include "formats/arrow/format.h"
#include "formats/arrow/schema_export.h"
#include "formats/arrow/stream_output.h"
#include "jobs/encoding.h"
#include "jobs/job.h"
#include "pipeline/encoding_guard.h"
#include "riffle/arrow.h"
#include "table/names.h"
#include "util/parallel.h"

namespace riffle {
namespace {

class ReadJob final : public arrow_c::Producer {
 public:
  explicit ReadJob(const JobOptions& options)
      : options_(options), on_callers_stop_(options.observer.stop, [this] { stop(); }) {
    options_.output = {};
    options_.observer.stop = stop_.get_token();
    job_ = std::make_unique<Job>(options_, Job::Writes::one_output);
    Table& table = job_->table;
    require_utf8(table);
    columns_ = prepare_values(arrow_c::stream_format(), table);
    const std::vector<std::string> names = distinct_names(columns_, table.context);
    for (size_t i = 0; i < names.size(); ++i) columns_[i].name = names[i];
  }

  [[nodiscard]] arrow_c::Owned<ArrowSchema> schema() const override {
    return export_schema(columns_, strings_);
  }

  void prefer_views() override { strings_ = arrow_c::Strings::views; }

  Report run(const Deliver& deliver) override {
    const std::unique_ptr<Job> job = std::move(job_);  // so that its files go when it ends
    struct Worker {
      std::optional<arrow_c::BatchBuilder> builder;
      arrow_c::Owned<ArrowArray> built;
    };
    std::vector<PerWorker<Worker>> workers(job->context.budget().threads);
    const auto build = [&](Work& work, Turn& turn) {
      Worker& own = workers[turn.worker()];
      if (!own.builder) own.builder.emplace(columns_, options_.input.nulls, strings_);
      own.built = own.builder->build(work.batch, job->table.output());
    };
    const Gate gate;
    uint64_t written = 0;
    const auto pass_on = [&](Work& work, Turn& turn) {
      if (work.batch.size() == 0) return;
      turn.in_order(gate, [&] {
        written += work.batch.size();
        deliver(std::move(workers[turn.worker()].built));
      });
    };
    job->run("reading", {.verify = build, .deliver = pass_on, .vectors = Vectors::kept});
    return job->commit({.written = written});
  }

  void stop() override { stop_.request_stop(); }

 private:
  JobOptions options_;
  std::stop_source stop_;
  std::stop_callback<std::function<void()>> on_callers_stop_;
  std::unique_ptr<Job> job_;
  Schema columns_;
  arrow_c::Strings strings_ = arrow_c::Strings::offsets;
};

}  // namespace

std::future<Report> read_arrow(const JobOptions& options, ArrowArrayStream* out) {
  return arrow_c::export_stream(std::make_unique<ReadJob>(options), out);
}

}  // namespace riffle
