#include "operators/match_keys.h"

#include <algorithm>

#include "infer/joint_reading.h"
#include "pipeline/rows.h"
#include "sort/key_bytes.h"

namespace riffle {

namespace {

// Follows a key that has an identity. Whatever else may follow one starts with a lesser byte.
constexpr char kIdentity = '\xFF';

}  // namespace

MatchKeys::MatchKeys(std::span<const KeySpec> specs, Table& table, Blank blank)
    : keys_(specs, table), blank_(blank) {
  for (size_t i = 0; i < keys_.size(); ++i) columns_.push_back(keys_.column(i));
}

// Nearly every row's key is its sort key as it stands. Those of other rows are mended afterwards.
void MatchKeys::encode(Batch& batch, Records& out) const {
  keys_.encode(batch, out);
  std::vector<uint32_t> others = keys_.rows_with_identity(batch);
  if (blank_ != Blank::never && may_have_empty_value(out)) {
    for (uint32_t row = 0; row < batch.size(); ++row) {
      if (is_blank(batch, row, out[row])) others.push_back(row);
    }
  }
  if (others.empty()) return;

  std::ranges::sort(others);
  Records mended;
  size_t done = 0;
  for (const uint32_t row : others) {
    if (row < done) continue;
    mended.append(out, std::exchange(done, row + 1), row);
    if (!is_blank(batch, row, out[row])) {
      mended.bytes().append(out[row]);
      mended.bytes().push_back(kIdentity);
      keys_.append_identity(batch, row, mended.bytes());
    }
    mended.end_record();
  }
  mended.append(out, done, out.size());
  out = std::move(mended);
}

bool MatchKeys::may_have_empty_value(const Records& keys) const {
  if (blank_ == Blank::if_any_is_empty && keys_.size() > 1) return true;
  // Only the number 0 is as short as an empty value.
  size_t shortest = SIZE_MAX;
  for (size_t i = 0; i < keys.size(); ++i) shortest = std::min(shortest, keys[i].size());
  return shortest <= keys_.size();
}

bool MatchKeys::is_blank(const Batch& batch, size_t row, std::string_view key) const {
  if (blank_ == Blank::if_any_is_empty && keys_.size() > 1)
    return keys_.has_empty_value(batch, row);
  return blank_ != Blank::never && key.size() <= keys_.size() && Keys::is_wholly_empty(key);
}

void read_keys(const Table& table, const MatchKeys& keys,
               const std::function<void(Work&, Turn&)>& use) {
  const auto consume = [&](Work& work, Turn& turn) {
    encode(work, table, keys.keyer(), nullptr);
    use(work, turn);
    return true;
  };
  read_rows(table, Pass::preview, "matching", consume, Vectors::kept);
}

void agree_on_types(std::span<KeySpec> left_specs, Table& left, std::span<KeySpec> right_specs,
                    Table& right) {
  if (left.columns().empty() || right.columns().empty()) return;
  std::vector<JointReading> readings;
  for (size_t i = 0; i < left_specs.size(); ++i) {
    readings.push_back({.parts = {{&left, left.use(left_specs[i].column)},
                                  {&right, right.use(right_specs[i].column)}},
                        .type = left_specs[i].type});
  }
  read_jointly(readings);
  for (size_t i = 0; i < readings.size(); ++i) {
    if (left_specs[i].type && left_specs[i].type != readings[i].type) continue;
    readings[i].share();
    for (KeySpec* spec : {&left_specs[i], &right_specs[i]}) {
      spec->is_type_inferred = !spec->type;
      spec->type = readings[i].type;
    }
  }
}

}  // namespace riffle
