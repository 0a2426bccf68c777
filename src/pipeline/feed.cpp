#include "pipeline/feed.h"

#include "io/read_ahead.h"
#include "pipeline/divisible.h"
#include "util/parallel.h"
#include "util/stop_early.h"

namespace riffle {
namespace {

// A strict table is being checked, so none of it is passed over.
std::optional<Screen> screen_for(const Table& table, size_t source) {
  const std::optional<Steps::EarlyFilter>& filter = table.steps.early_filter;
  if (!filter || table.strict || source >= table.plan.source_count()) return std::nullopt;
  const auto arranged = [&table, source](Batch& batch) -> Batch& {
    batch.source_number = source;
    table.arrange(batch);
    return batch;
  };
  Screen screen{.drops_all = [&table, arranged](
                                 Batch& rows) { return table.steps.drops_all(arranged(rows)); },
                .drops_all_between =
                    [&filter, arranged](Batch& bounds) {
                      return filter->drops_all_between(arranged(bounds));
                    }};
  for (const size_t column : table.plan.columns_of(source)) {
    screen.fields.push_back(std::ranges::binary_search(filter->columns, column));
  }
  return screen;
}

// Lets the first few of these sources start to decompress.
void read_ahead(const Table& table, size_t first, size_t last) {
  for (size_t i = first; i < std::min(last, first + inputs_ahead(table.context.budget())); ++i) {
    const Source& source = table.source(i);
    if (source.format.traits.streamed && !source.schema.empty()) source.input.read_ahead();
  }
}

}  // namespace

Feed::Feed(const Table& table, Pass pass, size_t block_size, size_t first_source,
           size_t last_source)
    : table_(table),
      request_{.pass = pass, .block_size = table.block_size(block_size), .strict = table.strict},
      source_(first_source),
      last_source_(last_source) {}

bool Feed::next(Work& work) {
  work.reader.reset();
  for (; source_ < last_source_; ++source_, reader_.reset()) {
    const Source& source = table_.source(source_);
    if (!reader_) {
      request_.used = table_.used_fields(source_);
      request_.paths = table_.paths_for_reader(source_);
      if (leads_to_steps_) request_.screen = screen_for(table_, source_);
      if (range_) {
        reader_ = of_range_ = dynamic_cast<const Divisible&>(source).open_range(request_, range_);
      } else {
        reader_ = source.open(request_);
      }
      read_ahead(table_, source_ + 1, last_source_);
    }
    work.batch.reset(source, source.schema.size());
    if (reader_->next(work.batch)) {
      work.batch.source_number = source_;
      work.reader = reader_;
      return true;
    }
  }
  return false;
}

void Feed::decode(Work& work, Turn& turn) const {
  Batch& batch = work.batch;
  batch.may_defer = table_.steps.starts_with_filter();
  work.reader->decode(batch, turn);
  batch.remove_rejected();
  if (!batch.may_defer) batch.raise_deferred();
  const Omitted& omitted = batch.omitted;
  work.read =
      batch.size() + batch.faults.size() + omitted.empty + omitted.skipped + omitted.filtered;
  if (!leads_to_steps_) batch.spell_vectors();
  table_.arrange(batch);
}

void prepare(Work& work, const Table& table, const Keyer& keyer, const Encoder* encoder) {
  table.apply_steps(work.batch);
  encode(work, table, keyer, encoder);
}

void encode(Work& work, const Table& table, const Keyer& keyer, const Encoder* encoder) {
  Batch& batch = work.batch;
  work.keys.clear();
  work.records.clear();
  if (keyer) keyer(batch, work.keys);
  if (encoder != nullptr) {
    if (!encoder->takes_vectors()) batch.spell_vectors();
    batch.select(table.output());
    encoder->encode(batch, work.records);
    batch.unselect();
    work.records.erase(batch.rejected());
  }
  if (keyer) work.keys.erase(batch.rejected());
  batch.remove_rejected();
}

uint64_t input_size(const Table& table) {
  uint64_t total = 0;
  for (size_t i = 0; i < table.source_count(); ++i) {
    const Input& input = table.source(i).input;
    if (input.status().type != FileStatus::Type::regular) return 0;
    // The sheets of a workbook share its file, and so do the members of a zip.
    const Input* previous = i > 0 ? &table.source(i - 1).input : nullptr;
    const bool is_counted = previous == &input || (previous != nullptr && input.is_compressed() &&
                                                   input.status().is_same_file(previous->status()));
    if (!is_counted) total += input.status().size;
  }
  return total;
}

void read_all(const Table& table, Pass pass, std::string_view phase, const WorkConsumer& consume) {
  const Budget& budget = table.context.budget();
  table.context.begin_phase(phase, input_size(table));
  Feed feed(table, pass, budget.block_size, 0, table.source_count());
  read_all(feed, budget.threads, consume);
}

void read_all(Feed& feed, size_t threads, const WorkConsumer& consume) {
  std::vector<PerWorker<Work>> works(threads);
  run_ordered(
      threads, [&](Turn& turn) { return feed.next(works[turn.worker()]); },
      [&](Turn& turn) {
        Work& work = works[turn.worker()];
        feed.decode(work, turn);
        if (!consume(work, turn) || has_fatal_fault(work.batch)) throw StopEarly();
      });
}

}  // namespace riffle
