#include "repeated_notes.h"

#include <fmt/format.h>

#include <utility>

#include "riffle/text.h"

namespace riffle::cli {
namespace {

constexpr uint64_t kShownOfAKind = 1;

std::string without_quoted_text(std::string_view text) {
  std::string rest;
  bool is_quoted = false;
  for (const char byte : text) {
    is_quoted ^= byte == '"';
    if (!is_quoted) rest += byte;
  }
  return rest;
}

}  // namespace

bool RepeatedNotes::admits(std::string_view note) {
  const size_t colon = note.find(": ");
  // An input's name has an extension, unlike a label such as "kept as text".
  if (colon == note.npos || note.find('.') > colon) return true;
  const auto [entry, is_new] =
      numbers_.emplace(without_quoted_text(note.substr(colon)), kinds_.size());
  if (is_new) kinds_.emplace_back();
  Kind& kind = kinds_[entry->second];
  if (kind.last.starts_with(note.substr(0, colon + 1))) return true;  // about the same input
  kind.last = note;
  return ++kind.count <= kShownOfAKind;
}

std::vector<std::string> RepeatedNotes::take_summaries() {
  std::vector<std::string> summaries;
  for (const auto& [count, last] : std::exchange(kinds_, {})) {
    if (count <= kShownOfAKind) continue;
    const uint64_t between = count - kShownOfAKind - 1;
    summaries.push_back(
        between == 0 ? last
                     : fmt::format("{} Likewise for {}.", last, counted(between, "other input")));
  }
  numbers_.clear();
  return summaries;
}

}  // namespace riffle::cli
