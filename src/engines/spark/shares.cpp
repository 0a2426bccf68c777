#include "engines/spark/shares.h"

#include <algorithm>
#include <utility>

namespace riffle::spark {

InputFile Shares::file(size_t place) const {
  const Input& input = *table.inputs.files[place];
  return {place, input.name(), input.status().size};
}

// A table depends on its first and last source, and on the first with each set of columns.
void Shares::cut_inputs(uint64_t task_size) {
  std::vector<const Source*> kinds;
  Share share;
  for (size_t i = 0, place = 0; i < table.source_count(); ++i) {
    const Source& source = table.source(i);
    share.table = i > 0 && &table.source(i - 1).input == &source.input ? share.table + 1 : 0;
    while (table.inputs.files[place].get() != &source.input) ++place;
    share.file = file(place);
    const bool is_new = std::ranges::none_of(kinds, [&](const Source* kind) {
      return kind->schema == source.schema && &kind->format == &source.format &&
             kind->dialect.delimiter == source.dialect.delimiter;
    });
    if (is_new) kinds.push_back(&source);
    const bool is_listed = !examples_.empty() && examples_.back().number == place;
    if (!is_listed && (is_new || i + 1 == table.source_count())) examples_.push_back(share.file);
    cut(share, i, task_size);
  }
  if (examples_.empty() && !table.inputs.files.empty()) examples_.push_back(file(0));
}

// These are the reader's own guesses. The first pass corrects the wrong ones.
void Shares::cut(Share share, size_t source, uint64_t task_size) {
  const Source& whole = table.source(source);
  if (share.file.size > task_size && is_divisible(whole)) {
    const std::unique_ptr<Reader> reader =
        whole.open({.pass = Pass::preview, .block_size = task_size});
    Batch batch;
    const auto next = [&] {
      batch.reset(whole, whole.schema.size());
      return reader->next(batch);
    };
    uint64_t begin = 0;
    for (next(); next(); begin = batch.storage.offset) {
      share.range = {begin, batch.storage.offset};
      entries.push_back({share, source});
    }
    share.range = {begin, share.file.size};
  }
  entries.push_back({std::move(share), source});
}

void Shares::add_rows(std::span<const Staged> files) {
  for (const Staged& file : files) entries.push_back({{.rows = file}, table.source_count() - 1});
}

bool Shares::follow(size_t share, Position rest) {
  std::optional<ByteRange>& range = entries[share].share.range;
  return continues(share) && range && std::exchange(range->begin, rest.offset) != rest.offset;
}

void Shares::omit_no_inputs() {
  examples_.clear();
  for (size_t place = 0; place < table.inputs.files.size(); ++place)
    examples_.push_back(file(place));
}

TableRecipe Shares::recipe() const {
  return {examples_, table.columns(), table.inputs.partitions, table.inferred};
}

std::vector<Origin> Shares::origins() const {
  std::vector<Origin> all;
  for (const Entry& entry : entries) {
    const Source& source = table.source(entry.source);
    all.push_back({source.input.name(), source.sheet, entry.lines_above});
  }
  return all;
}

}  // namespace riffle::spark
