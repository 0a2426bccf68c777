#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "infer/date_profile.h"
#include "infer/number_profile.h"
#include "riffle/format/batch.h"
#include "riffle/schema.h"
#include "table/json_cursor.h"

namespace riffle {

// The one nested type that holds all the values of a column, while there is one. Objects are
// structs of all their keys, in order of first appearance.
class NestedProfile {
 public:
  // Objects with more keys than this use them as data, and each would cost a value in every row.
  static constexpr size_t kMostFields = 1000;
  static constexpr int kMostDepth = 30;

  // Makes room for the values of a source's own type. These calls come first, as they tell a map
  // from a struct and a date from a string.
  void admit(const Column& declared);
  // The cells that are not null must be nested.
  void add(const Batch& batch, size_t column);
  // `other` is of later records, and has admitted the same types.
  void merge(const NestedProfile& other);

  // Gives `column` the type, if there is one.
  bool conclude(Column& column) const;

 private:
  enum class Form : uint8_t { none, boolean, number, text, list, structure, map };

  struct Node {
    bool become(Form wanted);
    bool add_number(std::string_view text);
    bool add_string(std::string_view text);
    bool conclude(Column& column) const;

    std::string name;
    Form form = Form::none;
    NumberRange numbers;
    DateRange dates;
    std::optional<Column> declared;  // of a field that is not nested
    std::vector<Node> fields;
    std::map<std::string, size_t, std::less<>> places;  // of a struct's fields
    uint64_t last_object = 0;                           // in which it had a value
  };

  // Each returns false if the shapes disagree.
  bool admit(Node& node, const Column& declared);
  bool add(Node& node, JsonCursor& json, int depth);
  bool add_key(Node& node, std::string_view key, int depth);
  bool add_members(Node& node, JsonCursor& json, int depth);
  bool merge(Node& node, const Node& other);

  size_t place_of(Node& structure, std::string_view name, size_t likely);

  Node root_;
  bool agrees_ = true;
  size_t room_ = kMostFields;  // for fields that no source declares
  uint64_t objects_ = 0;
};

}  // namespace riffle
