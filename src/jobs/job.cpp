#include "jobs/job.h"

#include <algorithm>

#include "expr/shaper.h"
#include "finder/finder.h"
#include "formats/declarations.h"
#include "io/path.h"
#include "jobs/idle_options.h"
#include "jobs/output_files.h"
#include "jobs/unnest.h"
#include "pipeline/encoding_guard.h"
#include "schema/schema_file.h"
#include "util/fail.h"

namespace riffle {
namespace {

// A check goes on past bad records too, to list them all.
bool allows_rejects(const RejectOptions& options, Job::Writes writes) {
  return !options.path.empty() || options.limit || writes == Job::Writes::nothing;
}

ColumnGuess* offer_guess(ColumnGuess* guess, const JobOptions& options,
                         const Transaction& transaction, Context& context) {
  if (guess != nullptr && guess->is_allowed) {
    const RejectOptions& rejects = options.rejects;
    const auto is_staged = [&](const std::string& path) { return transaction.can_stage(path); };
    guess->is_allowed = is_staged(options.output.path) &&
                        (rejects.path.empty() ? !rejects.limit : is_staged(rejects.path));
  }
  return ColumnGuess::share(context, guess);
}

Schema read_declared(const InputOptions& options, Context& context) {
  return options.schema.empty() ? Schema() : read_schema_file(options, context);
}

void settle_headers(Inputs& inputs, const JobOptions& options, Job::Writes writes,
                    const Schema& declared) {
  finder::require_headers_alike(inputs.sources);
  const auto is_headless = [](const auto& source) { return !source->has_header; };
  if (options.input.no_header || std::ranges::any_of(inputs.sources, is_headless)) {
    name_columns(declared, inputs.sources);
  }
  for (const std::unique_ptr<Source>& source : inputs.sources) {
    if (source->nameless_fault && !allows_rejects(options.rejects, writes)) {
      refuse_fault(*source, *source->nameless_fault);
    }
  }
}

void shape_table(Table& table, const Schema& declared, Job::Shapes shapes) {
  declare_columns(declared, table);
  expr::apply_shape(table, shapes != Job::Shapes::nothing);
  enforce_declared_types(table);
  if (shapes == Job::Shapes::all) table.limit = table.shape.limit;
}

// A job that replaces its input has its turn before it looks at that, and one that appends before
// it looks at the output.
Inputs open_inputs(const JobOptions& options, Job::Writes writes, const Schema& declared,
                   bool is_alone, Transaction& transaction, Context& context) {
  const FoundInputs found =
      find_inputs(options, named_outputs(options, writes, context.env()), context);
  if (found.replaced) lock_output(options, writes, {}, transaction, context);
  Inputs inputs = inspect_inputs(found, options.input, context);
  if (options.output.append) lock_output(options, writes, inputs, transaction, context);
  for (size_t i = 0; i < found.paths.size(); ++i) {
    if (found.paths[i] == found.replaced)
      transaction.expect(options.output.path, inputs.files[i]->status());
  }
  if (is_alone) note_idle_input_options(inputs, options, context);
  settle_headers(inputs, options, writes, declared);
  unnest(inputs, options.input, options.shape.rename, context);
  return inputs;
}

// Where the rejects of a lenient format go unasked; empty for the observer.
std::string implied_rejects_path(const std::string& output, Job::Writes writes, const Source& first,
                                 Env& env) {
  if (is_standard_stream(output)) return "";
  const size_t placeholder = output.find('{');
  if (writes == Job::Writes::pieces && (placeholder != output.npos || output.ends_with('/'))) {
    return join_path(folder_of(std::string_view(output).substr(0, placeholder)),
                     name_parts(first.input.name()).stem + ".rejects.csv");
  }
  const std::optional<FileStatus> status = env.status(output);
  return status && status->type == FileStatus::Type::other ? "" : output + ".rejects.csv";
}

RejectPolicy reject_policy(const JobOptions& job, Job::Writes writes, const Table& table) {
  const RejectOptions& options = job.rejects;
  const Source* first = table.first_source();
  const bool is_lenient =
      first != nullptr && first->format.traits.lenient && writes != Job::Writes::nothing;
  RejectPolicy policy{.goes_on = allows_rejects(options, writes) || is_lenient,
                      .path = options.path,
                      .needs_good_record = is_lenient};
  policy.limit = options.limit.value_or(policy.limit);
  if (is_lenient && policy.path.empty()) {
    policy.path = implied_rejects_path(job.output.path, writes, *first, table.context.env());
    policy.is_implied = !policy.path.empty();
  }
  return policy;
}

}  // namespace

Job::Job(const JobOptions& options, const JobOptions* second, Writes writes, Shapes shapes,
         std::array<InferenceCache, 2> inferred, ColumnGuess* guess)
    : options(options),
      context(options.resources, options.observer),
      transaction(context),
      column_guess(offer_guess(guess, options, transaction, context)),
      declared(read_declared(options.input, context)),
      table(open_inputs(options, writes, declared, second == nullptr, transaction, context),
            options.input, options.shape, context),
      ledger(reject_policy(options, writes, table), table, transaction) {
  table.inferred = std::move(inferred[0]);
  if (second != nullptr) {
    set_up_both(*second, writes, std::move(inferred[1]));
    return;
  }
  check_unnesting(table, nullptr);
  table.plan.check_renaming(context);
  shape_table(table, declared, shapes);
  if (!options.input.head_only && shapes != Shapes::nothing) keep_encodings_apart(table);
}

void Job::set_up_both(const JobOptions& second, Writes writes, InferenceCache inferred) {
  const FoundInputs found =
      find_inputs(second, named_outputs(second, writes, context.env()), context);
  if (found.replaced && !second.output.overwrite) {
    fail("replacing {} would lose its records. Write to another file, or add --overwrite.",
         *found.replaced);
  }
  const Schema own = read_declared(second.input, context);
  Inputs inputs = inspect_inputs(found, second.input, context);
  note_idle_input_options(table.inputs, options, context, inputs);
  note_idle_input_options(inputs, second, context, table.inputs);
  settle_headers(inputs, second, writes, own);
  unnest(inputs, second.input, second.shape.rename, context);
  Table& other = second_table.emplace(std::move(inputs), second.input, second.shape, context);
  other.inferred = std::move(inferred);
  check_unnesting(table, &other);
  check_unnesting(other, &table);
  table.plan.check_renaming(context, &other.plan);
  other.plan.check_renaming(context, &table.plan);
  shape_table(table, declared, Shapes::columns);
  shape_table(other, own, Shapes::columns);
  keep_encodings_apart(table, &other);
  keep_encodings_apart(other, &table);
}

void Job::run(std::string_view phase, const Table& read, const Stages& stages) {
  ledger.turn_to(read);
  const auto consume = [&](Work& work, Turn& turn) {
    encode(work, read, stages.keyer, stages.encoder);
    if (stages.vectors == Vectors::spelled) work.batch.spell_vectors();
    if (stages.verify) stages.verify(work, turn);
    ledger.settle(work, turn);
    if (stages.deliver) stages.deliver(work, turn);
    return true;
  };
  read_rows(read, Pass::last, phase, consume, Vectors::kept);
}

Report Job::commit(Report counts, const std::function<void()>& last_step) {
  if (column_guess != nullptr) column_guess->confirm();
  if (const Input* replaced = find_input(table.inputs, context.env().status(options.output.path))) {
    if (!options.output.overwrite) refuse_loss(table.inputs, *replaced);
  }
  Report report = ledger.close(std::move(counts));
  if (!options.report_path.empty()) {
    const std::unique_ptr<Sink> sink = transaction.create(options.report_path);
    Turn alone;
    sink->write(to_json(report), alone);
    sink->finish();
  }
  context.advance(0);  // the last chance to be stopped
  if (last_step) last_step();
  transaction.commit();
  return report;
}

}  // namespace riffle
