#include "jobs/result.h"

#include "jobs/output.h"
#include "pipeline/computed_source.h"
#include "pipeline/rows.h"

namespace riffle {

Result::Result(Job& job) : rows(job.context), job_(job) {
  for (const std::unique_ptr<Input>& input : job.table.inputs.files)
    input->mark_loss("its records");
}

Table& Result::open(Schema columns, const std::string& name) {
  Inputs inputs;
  inputs.sources.push_back(rows.as_source(std::move(columns), name));
  if (const Source* first = job_.table.first_source()) {
    dynamic_cast<ComputedSource&>(*inputs.sources.back()).origin = first->input.name();
  }
  Table& table = table_.emplace(std::move(inputs), job_.table.options, job_.context);
  table.inferred = std::move(inferred);
  table.limit = job_.options.shape.limit;
  return table;
}

Report Result::write(const Report& counts) {
  Output output(job_, *table_, Style::standard);
  output.write_all(job_, *table_, "writing");
  return output.commit(job_, counts);
}

Report Result::commit_unwritten(const Report& counts) { return job_.commit(counts); }

Grid Result::first_rows(uint64_t count) {
  Grid grid{.names = names_of(table_->output_schema())};
  const Gate gate;
  read_rows(*table_, Pass::preview, "", [&](Work& work, Turn& turn) {
    const Batch& batch = work.batch;
    refuse_faults(batch);
    bool wants_more = true;
    turn.in_order(gate, [&] {
      for (size_t row = 0; row < batch.size() && !(grid.is_cut = grid.rows.size() == count);
           ++row) {
        grid.rows.emplace_back();
        grid.highlights.emplace_back();
        for (const size_t column : table_->output()) {
          grid.rows.back().emplace_back(batch.cell(row, column).text);
          grid.highlights.back().push_back(batch.cell(row, column).highlight);
        }
      }
      wants_more = !grid.is_cut;
    });
    return wants_more;
  });
  return grid;
}

}  // namespace riffle
