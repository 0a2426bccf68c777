#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "riffle/dialect.h"
#include "riffle/error.h"
#include "riffle/options.h"

namespace riffle::cli {

class Console;

enum ExitStatus : uint8_t {
  kDone = 0,
  kFailed = 1,
  kWrongUsage = 2,
  kDoneWithRejects = 3,
  kDoneWithDifferences = 4
};

struct Option {
  enum class Takes : uint8_t { nothing, one_value, many_values };

  [[nodiscard]] bool is_positional() const { return !names.starts_with('-'); }
  [[nodiscard]] std::string long_name() const { return names.substr(names.rfind(',') + 1); }

  // As the help shows it: "-o, --output FILE" or "IN...".
  [[nodiscard]] std::string term() const;

  std::string names;  // "-o,--output", or a bare word for a positional argument
  std::string value_name;
  std::string help;
  std::string group;  // empty hides the option
  Takes takes;
  std::function<void(const std::string&)> set;
  InputOptions* input = nullptr;  // whose paths a positional argument gives
};

// A command as plain data, from which the parser and the help are made.
class Command {
 public:
  Command(std::string name, std::string summary, std::string examples)
      : name(std::move(name)), summary(std::move(summary)), examples(std::move(examples)) {}

  // Makes the object that the options fill in. It lives as long as the command.
  template <class T, class... Arguments>
  T& state(Arguments&... arguments) {
    const auto object = std::make_shared<T>(arguments...);
    state_.push_back(object);
    return *object;
  }

  // Puts the options that follow under a heading.
  void group(std::string heading) { group_ = std::move(heading); }

  void flag(std::string names, bool& target, std::string help);
  void flag(std::string names, std::function<void()> set, std::string help);
  void text(std::string names, std::string value_name, std::string& target, std::string help);
  void list(std::string names, std::string value_name, std::vector<std::string>& target,
            std::string help);
  void value(std::string names, std::string value_name, std::function<void(const std::string&)> set,
             std::string help);

  // An option whose text goes through `parse`.
  template <class Target, class Parse>
  void parsed(std::string names, std::string value_name, Target& target, Parse parse,
              std::string help) {
    value(
        std::move(names), std::move(value_name),
        [&target, parse](const std::string& text) { target = parse(text); }, std::move(help));
  }

  // Gives advice to one who types these options, which other programs have and this one lacks.
  void advise(std::initializer_list<std::string> foreign_names, const std::string& text);

  // An option that was added earlier, such as "--output".
  Option& option(std::string_view long_name);

  std::string name;
  std::string summary;
  std::string examples;
  std::vector<Option> options;
  std::map<std::string, std::string> advice;
  std::function<ExitStatus(Console&)> run;
  // What it is run with, as typed.
  std::shared_ptr<std::vector<std::string>> arguments =
      std::make_shared<std::vector<std::string>>();

 private:
  std::vector<std::shared_ptr<void>> state_;
  std::string group_ = "Options";
};

// These throw a usage Error.
uint64_t parse_count(const std::string& text);
template <class Choice>
Choice parse_choice(const std::string& text,
                    std::initializer_list<std::pair<std::string_view, Choice>> choices) {
  std::string names;
  for (const auto& entry : choices) {
    if (entry.first == text) return entry.second;
    names.append(names.empty()                 ? ""
                 : &entry + 1 == choices.end() ? " or "
                                               : ", ")
        .append(entry.first);
  }
  throw Error("it must be " + names + ".", Error::Kind::usage);
}
// One byte, or its name: \t, tab, \s, space, none, \001, \x01.
char parse_character(const std::string& text);
// A character's name, or any text, in which the names that start with a backslash may stand.
Delimiter parse_delimiter(const std::string& text);

}  // namespace riffle::cli
