#include "operators/near_misses.h"

#include <bit>
#include <bitset>

#include "util/hash.h"
#include "util/strings.h"

namespace riffle {
namespace {

constexpr size_t kMostUnmatched = 1000;

// Whether padded text is short and surely needs no change, as a number does.
bool is_loose(std::string_view text) {
  using Bytes16 = signed char __attribute__((vector_size(sizeof(TextStart::Half))));
  const TextStart start(text);
  TextStart::Half changes{};
  for (const TextStart::Half half : start.halves) {
    const auto bytes = std::bit_cast<Bytes16>(half);
    changes |= std::bit_cast<TextStart::Half>((bytes < 0) | (bytes == ' ') |
                                              ((bytes >= 'A') & (bytes <= 'Z')));
  }
  return text.size() <= TextStart::kSize && !text.starts_with('0') &&
         (changes[0] | changes[1]) == 0;
}

// The value in lower case, without its spaces and leading zeros.
std::string_view loosened(std::string_view text, Bytes& out) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  out.clear();
  char* const start = out.room(text.size());
  char* to = start;
  unsigned char all = 0;
  for (const char byte : text) {
    all |= static_cast<unsigned char>(byte);
    *to = ascii_lower(byte);
    to += byte == ' ' || (byte == '0' && to == start) ? 0 : 1;
  }
  if (all < 0x80) return {start, to};
  std::string loose = folded({start, to});
  for (size_t at = 0; (at = loose.find(kNoBreakSpace, at)) != loose.npos;) {
    loose.erase(at, kNoBreakSpace.size());
  }
  out.append(loose);
  return out.view();
}

uint64_t loose_hash(const Batch& batch, size_t row, std::span<const size_t> columns,
                    Bytes& scratch) {
  uint64_t hash = 0;
  for (const size_t column : columns) {
    const std::string_view text = batch.cell(row, column).text;
    hash = std::rotl(hash, 1) ^ hash_padded(is_loose(text) ? text : loosened(text, scratch));
  }
  return hash;
}

}  // namespace

NearMisses::NearMisses(Context& context)
    : read_candidates_(std::bind_front(&NearMisses::read_own_candidates, this)),
      spill_(context, context.budget().streaming_memory() / 8) {}

void NearMisses::add_candidates(const Batch& batch, std::span<const size_t> columns) {
  Bytes scratch;
  std::vector<uint64_t> hashes(batch.size());
  for (size_t row = 0; row < batch.size(); ++row)
    hashes[row] = loose_hash(batch, row, columns, scratch);
  const Spill::Extent extent = spill_.append(
      {reinterpret_cast<const char*>(hashes.data()), hashes.size() * sizeof(uint64_t)});
  const std::scoped_lock lock(mutex_);
  candidates_.push_back(extent);
}

void NearMisses::add_unmatched(const Batch& batch, std::span<const uint32_t> rows,
                               std::span<const size_t> columns) {
  Bytes scratch;
  const std::scoped_lock lock(mutex_);
  for (const uint32_t row : rows) {
    const RowId id(batch.source_number, batch.line(row));
    if (unmatched_.size() == kMostUnmatched) {
      if (id > unmatched_.rbegin()->first) return;
      unmatched_.erase(std::prev(unmatched_.end()));
    }
    std::string text;
    for (const size_t column : columns) {
      text += (text.empty() ? "" : ", ") + shown(batch.cell(row, column).text);
    }
    unmatched_[id] = {loose_hash(batch, row, columns, scratch), std::move(text)};
  }
}

std::vector<NearMisses::Unmatched> NearMisses::unmatched() const {
  std::vector<Unmatched> keys;
  for (const auto& [id, key] : unmatched_) keys.push_back(key);
  return keys;
}

void NearMisses::append_unmatched(std::span<const Unmatched> keys) {
  for (const Unmatched& key : keys) {
    if (unmatched_.size() < kMostUnmatched) unmatched_.emplace(RowId(0, unmatched_.size()), key);
  }
}

void NearMisses::read_own_candidates(const std::function<void(std::string_view)>& use) const {
  Bytes scratch;
  for (const Spill::Extent extent : candidates_) {
    scratch.clear();
    use(spill_.read(extent, scratch));
  }
}

std::optional<std::string> NearMisses::first() const {
  if (unmatched_.empty()) return std::nullopt;
  // Nearly every candidate is ruled out by one bit.
  std::bitset<size_t{1} << 16> may_be_wanted;
  std::map<uint64_t, bool> is_near;
  for (const auto& [id, key] : unmatched_) {
    may_be_wanted[key.loose_hash % may_be_wanted.size()] = true;
    is_near[key.loose_hash] = false;
  }
  read_candidates_([&](std::string_view hashes) {
    for (size_t at = 0; at < hashes.size(); at += sizeof(uint64_t)) {
      const uint64_t hash = load_word(&hashes[at]);
      if (!may_be_wanted[hash % may_be_wanted.size()]) continue;
      if (const auto found = is_near.find(hash); found != is_near.end()) found->second = true;
    }
  });
  for (const auto& [id, key] : unmatched_) {
    if (is_near[key.loose_hash]) return key.text;
  }
  return std::nullopt;
}

}  // namespace riffle
