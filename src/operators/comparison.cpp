#include "operators/comparison.h"

#include "operators/row_place.h"
#include "sort/key_folder.h"
#include "util/fail.h"

namespace riffle {
namespace {

using Entry = RowIndex::Entry;

// An old row's finder is the new row that it has cancelled, or this if its key is for the sort.
constexpr RowId kContested(RowId::kMostSources, 0);

bool has_cancelled(RowId finder) { return finder != RowId() && finder != kContested; }

}  // namespace

// A row in the hash table or the sort: its side, its id and its cells.
struct PackedRow {
  explicit PackedRow(std::string_view value) : side(static_cast<Side>(value[0])) {
    const char* from = value.data() + 1;
    id = RowId::unpack(from);
    cells = {from, value.data() + value.size()};
  }

  static void begin(Side side, RowId id, Bytes& out) {
    out.push_back(static_cast<char>(side));
    id.pack(out);
  }

  Side side;
  RowId id;
  std::string_view cells;
};

// Compares packed rows on one thread.
class RowComparer {
 public:
  explicit RowComparer(const ColumnPairs& columns)
      : columns_(columns),
        cells_{std::vector<Cell>(columns.size()), std::vector<Cell>(columns.size())} {}

  Difference::Row unpack(const PackedRow& row) {
    unpack_row(row.cells, cells_[row.side]);
    return {row.id, cells_[row.side]};
  }

  Difference compare(const PackedRow& old_row, const PackedRow& new_row) {
    changed_.clear();
    Difference difference{unpack(old_row), unpack(new_row)};
    for (size_t column = 0; column < columns_.size(); ++column) {
      if (columns_.are_equal(column, cells_[kOld][column], old_row.id, cells_[kNew][column],
                             new_row.id, scratch_))
        continue;
      changed_.push_back(column);
    }
    difference.changed = changed_;
    return difference;
  }

 private:
  const ColumnPairs& columns_;
  std::array<std::vector<Cell>, 2> cells_;
  std::vector<size_t> changed_;
  Bytes scratch_;
};

struct VerdictOutput : StoredRows::Writer {
  using Writer::Writer;
  uint64_t added = 0;
  uint64_t removed = 0;
  uint64_t changed = 0;
};

// Judges one key of the sort.
class Comparison::Verdict {
 public:
  Verdict(const Comparison& comparison, const Describe& describe)
      : comparison_(comparison), describe_(describe), comparer_(comparison.columns_) {}
  Verdict(const Verdict& other) : Verdict(other.comparison_, other.describe_) {}

  static std::string_view key_of(const Item& item) { return item.key(); }

  // A side's rows come in no certain order.
  void add(const Item& item, VerdictOutput& /*out*/) {
    const PackedRow row(item.value());
    Seen& seen = sides_[row.side];
    if (seen.count++ > 0 && row.id > seen.first) {
      if (seen.count == 2 || row.id < seen.second) seen.second = row.id;
      return;
    }
    seen.second = std::exchange(seen.first, row.id);
    seen.first_row.clear();
    seen.first_row.append(item.value());
  }

  void end(VerdictOutput& out) {
    const uint64_t old_count = std::exchange(sides_[kOld].count, 0);
    const uint64_t new_count = std::exchange(sides_[kNew].count, 0);
    if (comparison_.has_keys_ && old_count > 1) refuse_repeat(kOld);
    if (comparison_.has_keys_ && new_count > 1) refuse_repeat(kNew);
    for (uint64_t extra = new_count; extra < old_count; ++extra, ++out.removed) {
      describe_({.old_row = comparer_.unpack(first_of(kOld))}, out);
    }
    for (uint64_t extra = old_count; extra < new_count; ++extra, ++out.added) {
      describe_({.new_row = comparer_.unpack(first_of(kNew))}, out);
    }
    if (!comparison_.has_keys_ || old_count != new_count) return;
    const Difference difference = comparer_.compare(first_of(kOld), first_of(kNew));
    if (difference.changed.empty()) return;
    describe_(difference, out);
    ++out.changed;
  }

 private:
  struct Seen {
    uint64_t count = 0;
    RowId first;
    RowId second;
    Bytes first_row;
  };

  [[nodiscard]] PackedRow first_of(Side side) const {
    return PackedRow(sides_[side].first_row.view());
  }

  [[noreturn]] void refuse_repeat(Side side) {
    const ColumnPairs& columns = comparison_.columns_;
    const Seen& seen = sides_[side];
    const RowPlace first = place_of(seen.first, columns.table(side));
    const RowPlace second = place_of(seen.second, columns.table(side));
    throw Error(
        fmt::format(
            "{}: the key {} is repeated from {}. Add a column to -k that tells them apart, or "
            "keep one with riffle dedupe.",
            second.locate(), columns.show_key(comparer_.unpack(first_of(side)).cells),
            first.locate()),
        {second.source.input.name(), second.line});
  }

  const Comparison& comparison_;
  const Describe& describe_;
  RowComparer comparer_;
  std::array<Seen, 2> sides_;
};

Comparison::Comparison(const ColumnPairs& columns, bool has_keys, Counts& counts, Context& context)
    : columns_(columns), has_keys_(has_keys), counts_(counts), rows_(context) {}

void Comparison::pack(Side side, Work& work) const {
  Batch& batch = work.batch;
  const std::span<const size_t> columns = columns_.columns(side);
  for (size_t row = 0; row < batch.size(); ++row) {
    PackedRow::begin(side, {work.batch.source_number, batch.line(row)}, work.records.bytes());
    pack_row(batch, row, columns, work.records.bytes());
    work.records.end_record();
  }
  counts_.rows[side] += batch.size();
}

void Comparison::add(Side side, Sorter& sorter, Work& work, Turn& turn) const {
  pack(side, work);
  sorter.add(work.keys, work.records, turn);
}

void Comparison::add_old(Work& work, Turn& turn) {
  pack(kOld, work);
  rows_.add(work.keys, work.records, turn);
}

void Comparison::add_new(Work& work, Turn& turn) {
  if (index_ == nullptr) return add(kNew, rows_.sorter(), work, turn);

  pack(kNew, work);
  Buffer<const Entry*> found;
  index_->find(work.keys, found);
  RowComparer comparer(columns_);
  Records keys;
  Records rows;
  for (size_t i = 0; i < found.size(); ++i) {
    const PackedRow row(work.records[i]);
    if (const Entry* entry = found[i]) {
      const PackedRow old(entry->value());
      const bool is_same = (columns_.spell_alike() && equal_padded(old.cells, row.cells)) ||
                           (has_keys_ && comparer.compare(old, row).changed.empty());
      RowId finder;
      if (is_same && entry->next() == nullptr &&
          entry->finder.compare_exchange_strong(finder, row.id)) {
        continue;
      }
      // The key needs all of its rows in the sort, so a pair that has cancelled out is brought
      // back.
      if (finder = entry->finder.exchange(kContested); has_cancelled(finder)) {
        keys.add(work.keys[i]);
        PackedRow::begin(kNew, finder, rows.bytes());
        rows.add(old.cells);
      }
    }
    keys.add(work.keys[i]);
    rows.add(work.records[i]);
  }
  rows_.sorter().add(keys, rows, turn);
}

void Comparison::finish(const Describe& describe, StoredRows& stored) {
  if (index_ != nullptr) {
    rows_.drain_index([](const Entry& entry) { return !has_cancelled(entry.finder); });
  }
  judge(rows_.sorter(), describe, stored);
}

void Comparison::judge(Sorter& sorter, const Describe& describe, StoredRows& stored) const {
  fold_keys(sorter, Verdict(*this, describe), [&](size_t /*worker*/, auto fold) {
    VerdictOutput out(stored);
    fold(out);
    out.flush();
    counts_.added += out.added;
    counts_.removed += out.removed;
    counts_.changed += out.changed;
  });
}

}  // namespace riffle
