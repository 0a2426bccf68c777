#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct pcre2_real_code_8;
struct pcre2_real_match_data_8;
struct pcre2_real_match_context_8;

namespace riffle {

// A PCRE2 pattern, compiled to machine code. Subjects may hold invalid UTF-8, which nothing
// matches. Thread-safe; each thread searches with a Matcher of its own.
class Regex {
 public:
  struct Group {
    std::string name;
    size_t number;
  };

  // Throws a usage Error that says where the pattern is wrong.
  explicit Regex(std::string pattern);

  // In the order in which they open.
  [[nodiscard]] std::vector<Group> named_groups() const;
  [[nodiscard]] size_t group_count() const;

  // Where a pattern such as ^\[\d+ starts with plain text: that text, with which every subject
  // that matches must start, and whether it is all that the pattern asks.
  struct Prefix {
    std::string text;
    bool is_whole = false;
  };
  [[nodiscard]] Prefix prefix() const;

  class Matcher {
   public:
    // `regex` must outlive the matcher.
    explicit Matcher(const Regex& regex);

    // Throws if the pattern backtracks past a limit.
    bool search(std::string_view subject, size_t from = 0);
    // What a group of the last match took; empty if it took no part, or there is no such group.
    [[nodiscard]] std::optional<std::string_view> group(size_t number) const;

   private:
    const Regex& regex_;
    std::shared_ptr<pcre2_real_match_data_8> data_;
    std::shared_ptr<pcre2_real_match_context_8> context_;
    const char* subject_ = nullptr;
  };

 private:
  std::string pattern_;
  std::shared_ptr<pcre2_real_code_8> code_;
  bool is_compiled_ = false;  // to machine code, which a system may forbid
};

}  // namespace riffle
