#include "riffle/preview.h"
#include "table/file_line.h"

#include "jobs/job.h"
#include "pipeline/respeller.h"
#include "util/fail.h"

namespace riffle {
namespace {

JobOptions for_head(JobOptions options) {
  options.input.head_only = true;
  return options;
}

Description describe(const Source& source, const Schema& columns) {
  Description description{.format = source.format.traits.name,
                          .sheet = source.sheet,
                          .skip = source.skip,
                          .columns = names_of(columns)};
  if (source.format.traits.delimited) {
    description.dialect = source.dialect;
    if (source.dialect.delimiter == '\t') description.format = "tsv";
  }
  return description;
}

// Adds the batch's rows and reports its faults, in the order of their lines, while any are wanted.
void take_records(Batch& batch, uint64_t& wanted, Preview& preview, Context& context) {
  std::ranges::stable_sort(batch.faults, {}, &Fault::line);
  auto fault = batch.faults.begin();
  for (size_t row = 0; wanted > 0; --wanted) {
    const bool has_row = row < batch.size();
    if (fault != batch.faults.end() && (!has_row || fault->line <= batch.line(row))) {
      const std::string message =
          batch.source().locate(fault->line, fault->column) + ": " + fault->reason;
      if (fault->fatal)
        throw Error(message,
                    {batch.source().input.name(), file_line(batch, fault->line), fault->column});
      ++fault;
      context.report_fault(message);
      continue;
    }
    if (!has_row) return;
    std::vector<std::string>& cells = preview.rows.emplace_back();
    for (size_t column = 0; column < batch.width(); ++column) {
      cells.emplace_back(batch.cell(row, column).text);
    }
    ++row;
  }
}

}  // namespace

Description sniff(const JobOptions& options) {
  const JobOptions head = for_head(options);
  Context context(head.resources, head.observer);
  const std::vector<std::string> paths = find_inputs(head, {}, context).paths;
  if (paths.size() > 1) fail_usage("sniff takes one input, and these are {}.", paths.size());
  const Inputs inputs = inspect_inputs(paths, head.input, context);
  const Source& source = *inputs.sources.front();
  Description description = describe(source, source.schema);
  description.placements = source.placements();
  return description;
}

Preview view(const ViewOptions& options) {
  const JobOptions head = for_head(static_cast<const JobOptions&>(options));
  Job job(head, Job::Writes::nothing);
  Table& table = job.table;
  OutputColumns shown{table.output_schema()};
  spell_bytes(shown);
  add_respelling_step(table, shown);
  const Source* first = table.first_source();
  Preview preview{describe(first != nullptr ? *first : *job.table.inputs.sources.front(),
                           table.output_schema()),
                  {}};
  Feed feed(table, Pass::last, job.context.budget().block_size, 0, table.source_count());
  Work work;
  Turn alone;
  for (uint64_t wanted = std::min(options.rows, options.shape.limit.value_or(options.rows));
       wanted > 0 && feed.next(work);) {
    feed.decode(work, alone);
    table.apply_steps(work.batch);
    work.batch.select(table.output());
    take_records(work.batch, wanted, preview, job.context);
  }
  return preview;
}

}  // namespace riffle
