#pragma once

#include <string>
#include <string_view>

#include "table/values.h"
#include "util/padded.h"

namespace riffle {

// The least and greatest values of a column whose type is settled. The result does not depend on
// the order in which parts are added and merged.
class Extremes {
 public:
  struct Extreme {
    // Its text in the standard spelling.
    [[nodiscard]] std::string standard() const;

    PaddedString key;  // empty if there are no values
    PaddedString text;
    Kind kind = Kind::null;
    const ValueParser* parser = nullptr;
  };

  explicit Extremes(Type type) : type_(type) {}

  // Returns whether the cell has a value. The parser must outlive the extremes.
  bool add(const Cell& cell, const ValueParser& parser);
  // For a column of strings: whether padded text lies strictly between the two.
  [[nodiscard]] bool surround(std::string_view text) const {
    return is_less_padded(least_.key.view(), text) && is_less_padded(text, greatest_.key.view());
  }
  // Whether one of the two is this padded text, as read by this parser.
  [[nodiscard]] bool has(std::string_view text, const ValueParser& parser) const {
    const auto is_it = [&](const Extreme& extreme) {
      return extreme.parser == &parser && equal_padded(extreme.text.view(), text);
    };
    return is_it(least_) || is_it(greatest_);
  }
  void merge(const Extremes& other);

  [[nodiscard]] const Extreme& least() const { return least_; }
  [[nodiscard]] const Extreme& greatest() const { return greatest_; }

 private:
  // Bytes that compare as the values do; empty if the cell has no value.
  std::string_view key_of(const Cell& cell, const ValueParser& parser);
  void offer(std::string_view key, std::string_view text, Kind kind, const ValueParser* parser);

  Type type_;
  Extreme least_;
  Extreme greatest_;
  std::string scratch_;
};

}  // namespace riffle
