#include "operators/join_step.h"

#include "operators/packed_row.h"
#include "util/padded.h"

namespace riffle {

using How = JoinOptions::How;

// Walks down the rows of a batch, and pairs each with its matches, a batchful at a time.
class JoinStep::Pairs {
 public:
  Pairs(const JoinStep& step, Batch& batch, Pool<Records>::Lease keys)
      : step_(step),
        design_(step.design_),
        batch_(batch),
        lease_(std::move(keys)),
        keys_(*lease_),
        cursor_(design_.lookup.look_up(batch, keys_)) {}

  [[nodiscard]] bool is_done() const { return row_ == keys_.size(); }

  // Finds the next pairs.
  void gather(Arena& arena) {
    rows_.clear();
    if (row_ > 0 || found_for_row_ > 0 || !gather_only_matches()) {
      matches_.clear();
      batch_.spell_vectors();  // only rows of fields can be measured and copied
    }
    for (size_t size = 0; !is_done() && size < design_.part_size;) size += gather_for_row(arena);
    if (step_.counts_ != nullptr) book();
  }

  // Makes those pairs the rows of the batch, or of a copy of it.
  void apply_to(Batch& batch) const {
    batch.pick_rows(rows_);
    std::vector<Cell*> columns;
    for (size_t i = 0; i < design_.column_count; ++i) {
      columns.push_back(batch.derive(design_.first_column + i).data());
    }
    for (size_t row = 0; row < rows_.size() && !columns.empty(); ++row) {
      const char* from = matches_[row].data();
      if (from == nullptr) continue;
      RowId::unpack(from);
      for (Cell* column : columns) take_cell(from, column[row]);
      // An encoder reads this far past the last value.
      __builtin_prefetch(from + TextStart::kSize - 1);
    }
  }

 private:
  [[nodiscard]] bool keeps_unmatched() const {
    return design_.how == How::left || design_.how == How::full || design_.how == How::anti;
  }

  // A lookup as most are, with at most one match for each row, is done in one short loop.
  bool gather_only_matches() {
    if (!cursor_->take_only_matches(matches_)) return false;
    const size_t count = keys_.size();
    size_t size = count * design_.column_count * sizeof(Cell);
    for (const std::string_view match : matches_) size += match.size();
    if (size > design_.part_size) return false;

    const bool keeps[] = {keeps_unmatched(), design_.how != How::anti};
    rows_.resize(count);
    missed_.resize(count);
    size_t kept = 0;
    size_t missed = 0;
    for (uint32_t row = 0; row < count; ++row) {
      const std::string_view match = matches_[row];
      const size_t found = match.data() != nullptr ? 1 : 0;
      rows_[kept] = missed_[missed] = row;
      matches_[kept] = match;
      kept += keeps[found] ? 1 : 0;
      missed += keys_[row].empty() ? 0 : 1 - found;
      matched_ += found;
    }
    rows_.resize(kept);
    missed_.resize(missed);
    unmatched_ = count - matched_;
    row_ = count;
    return true;
  }

  // Takes some of the current row's matches. Returns about how many bytes their records will have.
  size_t gather_for_row(Arena& arena) {
    constexpr size_t kAtOnce = 4;
    const bool filters = design_.how == How::semi || design_.how == How::anti;
    const size_t before = matches_.size();
    cursor_->next(row_, filters ? 1 : kAtOnce, matches_, arena);
    const size_t found = matches_.size() - before;
    found_for_row_ += found;
    if (design_.how == How::anti) matches_.resize(before);
    if (found_for_row_ == 0 && keeps_unmatched()) matches_.emplace_back();
    // A row's first copy takes no more room than it has now.
    const size_t row_size = found_for_row_ > 1 ? batch_.size_of(row_) : 0;
    size_t size = 0;
    for (size_t i = before; i < matches_.size(); ++i) {
      rows_.push_back(static_cast<uint32_t>(row_));
      size += row_size + matches_[i].size() + design_.column_count * sizeof(Cell);
    }
    if (found < kAtOnce) end_row();
    return size;
  }

  void end_row() {
    if (found_for_row_ > 0) {
      ++matched_;
      matched_often_ += found_for_row_ > 1 ? 1 : 0;
    } else {
      ++unmatched_;
      if (!keys_[row_].empty()) missed_.push_back(static_cast<uint32_t>(row_));
    }
    found_for_row_ = 0;
    ++row_;
  }

  void book() {
    Counts& counts = *step_.counts_;
    counts.matched += std::exchange(matched_, 0);
    counts.unmatched += std::exchange(unmatched_, 0);
    counts.matched_often += std::exchange(matched_often_, 0);
    counts.made += rows_.size();
    step_.near_misses_->add_unmatched(batch_, missed_, design_.keys.columns());
    missed_.clear();
  }

  const JoinStep& step_;
  const Design& design_;
  Batch& batch_;
  Pool<Records>::Lease lease_;
  const Records& keys_;
  std::unique_ptr<Lookup::Cursor> cursor_;

  size_t row_ = 0;
  uint64_t found_for_row_ = 0;
  std::vector<uint32_t> rows_;
  std::vector<std::string_view> matches_;  // for each of those; null for none

  uint64_t matched_ = 0;
  uint64_t unmatched_ = 0;
  uint64_t matched_often_ = 0;
  std::vector<uint32_t> missed_;
};

void JoinStep::begin_last_pass(Counts& counts, NearMisses& near_misses) {
  counts_ = &counts;
  near_misses_ = &near_misses;
}

void JoinStep::apply(Batch& batch) const {
  Pool<Records>::Lease keys = keys_.lease();
  keys->clear();
  design_.keys.encode(batch, *keys);
  keys->erase(batch.rejected());
  batch.remove_rejected();
  if (batch.size() == 0) return;

  const auto pairs = std::make_shared<Pairs>(*this, batch, std::move(keys));
  pairs->gather(batch.arena);
  if (pairs->is_done()) return pairs->apply_to(batch);

  batch.overflow = [pairs, &batch, has_pairs = true](Batch& part) mutable {
    if (!has_pairs && pairs->is_done()) return false;
    part.copy_rows_of(batch);
    if (!std::exchange(has_pairs, false)) pairs->gather(part.arena);
    pairs->apply_to(part);
    return true;
  };
}

}  // namespace riffle
