#include "util/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <new>

#include "util/fail.h"
#include "util/strings.h"

namespace riffle {
namespace {

constexpr uint32_t kMatchLimit = 10'000'000;
constexpr size_t kLeastStack = size_t{32} << 10;
constexpr size_t kMostStack = size_t{4} << 20;

PCRE2_SPTR units(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

// A stack is costly to make, so all of a thread's matchers share one.
pcre2_jit_stack* stack_of_thread(void* /*unused*/) {
  thread_local const std::unique_ptr<pcre2_jit_stack, decltype(&pcre2_jit_stack_free)> stack(
      pcre2_jit_stack_create(kLeastStack, kMostStack, nullptr), pcre2_jit_stack_free);
  return stack.get();
}

std::string error_text(int code) {
  std::array<PCRE2_UCHAR, 256> text{};
  pcre2_get_error_message(code, text.data(), text.size());
  return reinterpret_cast<const char*>(text.data());
}

}  // namespace

Regex::Regex(std::string pattern) : pattern_(std::move(pattern)) {
  int error = 0;
  PCRE2_SIZE offset = 0;
  code_ = {pcre2_compile(units(pattern_), pattern_.size(), PCRE2_UTF | PCRE2_MATCH_INVALID_UTF,
                         &error, &offset, nullptr),
           pcre2_code_free};
  if (!code_) {
    fail_usage("the regular expression {} is wrong at character {}: {}.", shown(pattern_),
               offset + 1, error_text(error));
  }
  is_compiled_ = pcre2_jit_compile(code_.get(), PCRE2_JIT_COMPLETE) == 0;
}

std::vector<Regex::Group> Regex::named_groups() const {
  uint32_t count = 0;
  uint32_t entry_size = 0;
  PCRE2_SPTR entry = nullptr;
  pcre2_pattern_info(code_.get(), PCRE2_INFO_NAMECOUNT, &count);
  pcre2_pattern_info(code_.get(), PCRE2_INFO_NAMEENTRYSIZE, &entry_size);
  pcre2_pattern_info(code_.get(), PCRE2_INFO_NAMETABLE, static_cast<void*>(&entry));
  std::vector<Group> groups;
  for (; count > 0; --count, entry += entry_size) {
    groups.push_back({reinterpret_cast<const char*>(entry + 2), size_t{entry[0]} << 8 | entry[1]});
  }
  std::ranges::sort(groups, {}, &Group::number);
  return groups;
}

size_t Regex::group_count() const {
  uint32_t count = 0;
  pcre2_pattern_info(code_.get(), PCRE2_INFO_CAPTURECOUNT, &count);
  return count;
}

Regex::Prefix Regex::prefix() const {
  constexpr std::string_view kSpecial = "\\^$.[]|()?*+{}";
  std::string_view rest = pattern_;
  Prefix prefix;
  if (!take(rest, '^') || rest.find('|') != rest.npos) return prefix;
  while (!rest.empty()) {
    const bool is_escape = rest.size() > 1 && rest[0] == '\\' && is_ascii(rest[1]) &&
                           std::isalnum(static_cast<unsigned char>(rest[1])) == 0;
    if (!is_escape && (!is_ascii(rest[0]) || kSpecial.find(rest[0]) != kSpecial.npos)) break;
    prefix.text += rest[is_escape ? 1 : 0];
    rest.remove_prefix(is_escape ? 2 : 1);
  }
  prefix.is_whole = rest.empty();
  // A repeat may make the last character optional, even after a comment or an empty quotation.
  const auto may_repeat = [&](std::string_view start) { return rest.starts_with(start); };
  constexpr std::array<std::string_view, 6> kRepeats = {"?", "*", "{", "(?#", "\\E", "\\Q"};
  if (!prefix.text.empty() && std::ranges::any_of(kRepeats, may_repeat)) prefix.text.pop_back();
  return prefix;
}

Regex::Matcher::Matcher(const Regex& regex)
    : regex_(regex),
      data_(pcre2_match_data_create_from_pattern(regex.code_.get(), nullptr),
            pcre2_match_data_free),
      context_(pcre2_match_context_create(nullptr), pcre2_match_context_free) {
  if (!data_ || !context_) throw std::bad_alloc();
  pcre2_set_match_limit(context_.get(), kMatchLimit);
  pcre2_jit_stack_assign(context_.get(), stack_of_thread, nullptr);
}

bool Regex::Matcher::search(std::string_view subject, size_t from) {
  subject_ = subject.data();
  // The direct call skips checks that cost more than matching a short line does.
  const auto match = regex_.is_compiled_ ? pcre2_jit_match : pcre2_match;
  const int result = match(regex_.code_.get(), units(subject), subject.size(), from, 0, data_.get(),
                           context_.get());
  if (result < PCRE2_ERROR_NOMATCH) {
    fail("the regular expression {} gave up on {}: {}. Simplify its nested repeats.",
         shown(regex_.pattern_), shown(subject), error_text(result));
  }
  return result >= 0;
}

std::optional<std::string_view> Regex::Matcher::group(size_t number) const {
  if (number >= pcre2_get_ovector_count(data_.get())) return std::nullopt;
  const PCRE2_SIZE* bounds = pcre2_get_ovector_pointer(data_.get()) + 2 * number;
  if (bounds[0] == PCRE2_UNSET) return std::nullopt;
  return std::string_view(subject_ + bounds[0], subject_ + bounds[1]);
}

}  // namespace riffle
