#include "jobs/type_guess.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "infer/infer.h"
#include "jobs/output.h"
#include "table/values.h"

namespace riffle {
namespace {

// Other jobs decide more than types from all their records, or could not take back a wrong start.
bool may_guess(const Job& job, const Format::Traits& traits) {
  constexpr uint64_t kSmallInput = uint64_t{8} << 20;
  const Table& table = job.table;
  const OutputOptions& output = job.options.output;
  return traits.stores_types && !traits.sheets && !traits.script && table.source_count() == 1 &&
         input_size(table) >= kSmallInput && !table.limit && table.shape.where.empty() &&
         !table.inferred.output && !output.append && output.date_format.empty() &&
         !output.decimal_mark && !std::ranges::all_of(table.output_schema(), is_settled) &&
         job.transaction.can_stage(output.path);
}

void prepare_profile(TableProfile& profile, const Table& table, const Format::Traits& traits) {
  if (traits.nests) profile.find_fields(table.output_schema(), nullptr);
}

// Empty if a column has no value in the head, or is not spelled plainly.
std::optional<OutputColumns> guess_types(Job& job, const Format::Traits& traits) {
  constexpr size_t kHeadBatches = 16;
  TableProfile profile(job.table);
  prepare_profile(profile, job.table, traits);
  std::atomic<size_t> batches = 0;
  read_rows(job.table, Pass::preview, "inferring types", [&](Work& work, Turn& turn) {
    profile.add(work.batch, turn);
    return ++batches < kHeadBatches;
  });
  const Observer silent;
  Context unheard(job.options.resources, silent);
  OutputColumns guess = profile.conclude(job.table.output_schema(), unheard);
  const auto is_blank = [](const Column& column) {
    return column.type == Type::string && column.longest == 0;
  };
  if (!guess.respellings.empty() || std::ranges::any_of(guess.schema, is_blank))
    return std::nullopt;
  return guess;
}

// Returns false if a record was bad, perhaps only for the guess. The rest are then just profiled.
bool write_and_profile(Job& job, Output& output, TableProfile& profile) {
  std::atomic<bool> is_clean = true;
  read_rows(job.table, Pass::preview, "writing", [&](Work& work, Turn& turn) {
    profile.add(work.batch, turn);
    if (is_clean) encode(work, job.table, nullptr, &output.encoder());
    if (!work.batch.faults.empty()) is_clean = false;
    if (is_clean) {
      job.ledger.settle(work, turn);
      output.write(work.records, turn);
    }
    return true;
  });
  return is_clean;
}

// Only a workbook's bytes depend on the length of the longest value.
Schema without_lengths(Schema schema) {
  for (Column& column : schema) column.longest = 0;
  return schema;
}

}  // namespace

std::optional<Report> write_with_guessed_types(Job& job, Style style) {
  Table& table = job.table;
  const OutputOptions& options = job.options.output;
  const Format::Traits& traits = choose_target(options.path, table, style, options).format->traits;
  if (!may_guess(job, traits)) return std::nullopt;
  const std::optional<OutputColumns> guess = guess_types(job, traits);
  if (!guess) return std::nullopt;

  table.inferred.output = guess;
  std::optional<Output> output(std::in_place, job, style);
  TableProfile profile(table);
  prepare_profile(profile, table, traits);
  const bool is_clean = write_and_profile(job, *output, profile);
  const OutputColumns& found =
      table.inferred.output.emplace(profile.conclude(table.output_schema(), job.context));
  if (is_clean && found.respellings.empty() &&
      without_lengths(found.schema) == without_lengths(guess->schema)) {
    return output->commit(job);
  }
  output.reset();
  job.transaction.withdraw_last();
  job.ledger.start_over();
  table.inferred.text.reset();
  return std::nullopt;
}

}  // namespace riffle
