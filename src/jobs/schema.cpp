#include <atomic>

#include "formats/registry.h"
#include "infer/infer.h"
#include "io/compression.h"
#include "io/path.h"
#include "jobs/idle_options.h"
#include "jobs/job.h"
#include "jobs/target.h"
#include "riffle/infer.h"
#include "stats/extremes.h"
#include "table/quoting.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle {
namespace {

using Visit = std::function<void(Work&, Turn&)>;

// Leaves only the batch's first `count` records, and the faults among them.
void truncate(Work& work, uint64_t count) {
  Batch& batch = work.batch;
  if (batch.size() >= count) {
    batch.storage.rows.resize(count);
    const uint64_t last_line = batch.line(count - 1);
    std::erase_if(batch.faults, [&](const Fault& fault) { return fault.line > last_line; });
  }
  // Which of these came before the cut is not known, so a sample counts none.
  batch.omitted = {};
  batch.padded = 0;
  work.read = batch.size() + batch.faults.size();
}

// On one thread, so that nothing past the sample is read.
void read_sample(Job& job, Pass pass, const Visit& visit) {
  job.context.begin_phase("sampling", 0);
  Feed feed(job.table, pass, job.context.budget().block_size, 0, job.table.source_count());
  Work work;
  Turn alone;
  for (uint64_t left = job.options.input.sample.value_or(0); left > 0 && feed.next(work);) {
    feed.decode(work, alone);
    truncate(work, left);
    left -= work.batch.size();
    job.table.apply_steps(work.batch);
    if (pass == Pass::last) job.ledger.settle(work);
    visit(work, alone);
    if (has_fatal_fault(work.batch)) return;
  }
}

// The last pass. Returns the number of good records.
uint64_t read_records(Job& job, std::string_view phase, const Visit& visit) {
  std::atomic<uint64_t> good = 0;
  const Visit count_and_visit = [&](Work& work, Turn& turn) {
    good += work.batch.size();
    visit(work, turn);
  };
  if (job.options.input.sample) {
    read_sample(job, Pass::last, count_and_visit);
  } else {
    job.run(phase, {.deliver = count_and_visit});
  }
  return good;
}

struct Summary {
  void add(const Batch& batch, size_t column, const ValueParser& parser) {
    for (size_t row = 0; row < batch.size(); ++row) {
      if (!extremes.add(batch.cell(row, column), parser)) ++empties;
    }
  }

  Extremes extremes;
  uint64_t empties = 0;
};

void check_options(const JobOptions& options) {
  if (options.input.sample == 0) fail_usage("--sample must be at least 1.");
  if (const std::string& name = options.output.format; !name.empty()) {
    if (format_named(name).traits.script || is_word(name, "csv")) return;
    fail_usage("a schema is written as csv, or for postgres, mysql or sqlite.");
  }
  const Format* format = format_with_extension(name_parts(options.output.path).extension);
  if (format != nullptr && !format->traits.delimited) {
    fail_usage("a schema is written as CSV, which {} would not be taken for. Name a .csv file.",
               options.output.path);
  }
}

void append_schema_file(const Schema& columns, Bytes& text) {
  text.append("name,type,format\n");
  for (const Column& column : columns) {
    for (const std::string& field : {column.name, type_name(column), format_name(column)}) {
      append_field(field, text);
      text.push_back(',');
    }
    text[text.size() - 1] = '\n';
  }
}

void write_schema(const Schema& columns, Job& job) {
  const OutputOptions& output = job.options.output;
  const std::string name = output.format.empty() ? "csv" : output.format;
  const Format& format = format_named(name);
  note_idle_output_options(format, output, job.context);
  Bytes text;
  if (format.traits.script) {
    text.append(format.declaration({.options = output,
                                    .input = job.options.input,
                                    .schema = columns,
                                    .first = job.table.first_source()},
                                   job.context));
  } else {
    append_schema_file(columns, text);
  }
  const std::string& path = output.path;
  const std::unique_ptr<Sink> sink =
      compressing(job.transaction.create(path), path, job.context.budget());
  Turn alone;
  sink->write(text.view(), alone);
  sink->finish();
}

}  // namespace

SchemaReport schema(const JobOptions& options) {
  check_options(options);
  Job job(options, Job::Writes::one_output);
  for (const std::unique_ptr<Input>& input : job.table.inputs.files)
    input->mark_loss("its records");
  TableProfile profile(job.table);
  const uint64_t good = read_records(
      job, "inferring types", [&](Work& work, Turn& turn) { profile.add(work.batch, turn); });
  Schema columns = profile.conclude(job.table.output_schema(), job.context).schema;
  write_schema(columns, job);
  const std::string path = is_standard_stream(options.output.path) ? "-" : options.output.path;
  return {job.commit({.written = good, .outputs = {{.path = path, .records = columns.size()}}}),
          std::move(columns)};
}

SchemaReport summarize(const JobOptions& options) {
  check_options(options);
  Job job(options, Job::Writes::one_output);
  TableProfile profile(job.table);
  if (options.input.sample) {
    read_sample(job, Pass::preview, [&](Work& work, Turn& turn) { profile.add(work.batch, turn); });
  } else {
    profile.preview();
  }
  const OutputColumns found = profile.conclude(job.table.output_schema(), job.context);
  SchemaReport report{.columns = found.schema};

  std::vector<Parsers> parsers;
  std::vector<Summary> all;
  for (const Column& column : found.schema) {
    parsers.emplace_back(key_type_of(column.type), spellings_in(found, all.size()),
                         options.input.nulls);
    all.push_back({Extremes(column.type)});
  }
  std::vector<std::vector<Summary>> by_worker(job.context.budget().threads, all);
  const uint64_t good = read_records(job, "summarizing", [&](Work& work, Turn& turn) {
    const Batch& batch = work.batch;
    for (size_t i = 0; i < all.size(); ++i) {
      by_worker[turn.worker()][i].add(batch, job.table.output()[i], parsers[i].of(batch.source()));
    }
  });
  for (size_t i = 0; i < all.size(); ++i) {
    auto& [extremes, empties] = all[i];
    for (const std::vector<Summary>& part : by_worker) {
      extremes.merge(part[i].extremes);
      empties += part[i].empties;
    }
    report.summaries.push_back({empties, std::string(extremes.least().text.view()),
                                std::string(extremes.greatest().text.view())});
  }
  report.counts = job.commit({.written = good});
  return report;
}

}  // namespace riffle
