#include "jobs/type_guess.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "infer/infer.h"
#include "jobs/output.h"
#include "table/names.h"
#include "table/values.h"

namespace riffle {
namespace {

// Other jobs decide more than types from all their records, or could not take back a wrong start.
bool may_guess(const Job& job, const Format::Traits& traits, const std::string& path) {
  constexpr uint64_t kSmallInput = uint64_t{8} << 20;
  const Table& table = job.table;
  const OutputOptions& output = job.options.output;
  const uint64_t size = input_size(table);
  const bool may_be_large = size == 0 || size >= kSmallInput;  // a pipe has no size
  return traits.typed && !(traits.kinds && table.has_kinds) && !traits.sheets && !traits.script &&
         table.source_count() == 1 && may_be_large && !table.limit && table.shape.where.empty() &&
         !table.inferred.output && !output.append && output.date_format.empty() &&
         !output.decimal_mark && !std::ranges::all_of(table.output_schema(), is_settled) &&
         job.transaction.can_stage(path);
}

// What the bytes of the records depend on. Text spells a value alike in a type of any size.
Schema as_written(Schema schema, const Format::Traits& traits) {
  constexpr int kMostDigits = 38;
  for (Column& column : schema) {
    column.longest = 0;
    if (!traits.text || column.precision > kMostDigits) continue;
    if (is_number(column.type)) column.type = Type::decimal;
    column.precision = column.scale = 0;
  }
  return schema;
}

}  // namespace

std::optional<OutputColumns> guess_types(Job& job, const Format::Traits& traits,
                                         const std::string& path) {
  if (!may_guess(job, traits, path)) return std::nullopt;
  const auto [guess, has_faults] = infer_from_head(job.table, job.options.resources, traits.nests);
  const Observer silent;
  Context unheard(job.options.resources, silent);
  // A column that starts empty is taken for text, which costs a format of text little if it is not.
  const auto is_blank = [](const Column& column) {
    return column.type == Type::string && column.longest == 0;
  };
  // An encoder's note on names would come before those on types.
  const bool has_own_names = std::ranges::equal(distinct_names(guess.schema, unheard), guess.schema,
                                                {}, {}, &Column::name);
  if (has_faults || !guess.respellings.empty() || !has_own_names ||
      (!traits.text && std::ranges::any_of(guess.schema, is_blank))) {
    return std::nullopt;
  }
  return guess;
}

bool write_on_guess(Job& job, const OutputColumns& guess, const Format::Traits& traits,
                    const Encoder& encoder, const std::function<void(Work&, Turn&)>& deliver) {
  Table& table = job.table;
  TableProfile profile(table);
  if (traits.nests) profile.find_fields(table.output_schema(), nullptr);
  profile.expect(guess.schema);
  // A record may be bad only for the guess. After one, the rest are just profiled.
  std::atomic<bool> is_clean = true;
  read_rows(table, Pass::preview, "writing", [&](Work& work, Turn& turn) {
    profile.add(work.batch, turn);
    if (profile.is_surprised()) is_clean = false;
    if (is_clean) encode(work, table, nullptr, &encoder);
    if (!work.batch.faults.empty()) is_clean = false;
    if (is_clean) {
      job.ledger.settle(work, turn);
      deliver(work, turn);
    }
    return true;
  });
  const OutputColumns& found =
      table.inferred.output.emplace(profile.conclude(table.output_schema(), job.context));
  return is_clean && found.respellings.empty() &&
         as_written(found.schema, traits) == as_written(guess.schema, traits);
}

void withdraw_guess(Job& job) {
  job.transaction.withdraw_last();
  job.ledger.start_over();
  job.table.inferred.text.reset();
}

std::optional<Report> write_with_guessed_types(Job& job, Style style) {
  const OutputOptions& options = job.options.output;
  const Format::Traits& traits =
      choose_target(options.path, job.table, style, options).format->traits;
  const std::optional<OutputColumns> guess = guess_types(job, traits, options.path);
  if (!guess) return std::nullopt;

  job.table.inferred.output = guess;
  std::optional<Output> output(std::in_place, job, style);
  if (write_on_guess(job, *guess, traits, output->encoder(),
                     [&](Work& work, Turn& turn) { output->write(work.records, turn); })) {
    return output->commit(job);
  }
  output.reset();
  withdraw_guess(job);
  return std::nullopt;
}

}  // namespace riffle
