#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nested/key_tree.h"
#include "riffle/format/arena.h"

namespace riffle::nested {

inline constexpr std::string_view kRepeatedKey =
    "the object has this key twice. Remove or rename one.";

// Validates JSON values in place, and finds what lies under the keys that it is asked for. No
// number is converted, so all stay exact. UTF-8 is the caller's to check. Not thread-safe.
//
// A list of the text's quotes tells where each string ends, and each key is expected to follow the
// one that it followed last time. So values of one shape cost no search and no hashing.
class Walker {
 public:
  // Which keys it tells apart, besides those that are wanted.
  enum class Learns : uint8_t {
    nothing,
    root_keys,  // these count as wanted
    all_keys,   // of objects in objects, but not in lists
  };

  explicit Walker(Learns learns) : learns_(learns) { root().is_open = true; }

  Key& root() { return tree_.root(); }
  // The key that these names lead to. The readings that follow look for it.
  Key& want(Key& top, std::span<const std::string> names);

  // Makes `text` the one to read, and marks its end in its padding. `line_end` is not white space.
  void load(Bytes& text, char line_end = '\0');
  // Reads the value at `at` as that of `top`, and returns the end of the white space after it. Null
  // if it is not valid. Readings go forward through the text.
  const char* read(const char* at, Key& top);
  // Says that the value is good, so that its keys are no longer new.
  void accept() {
    for (Key* key : new_keys_) key->is_seen = true;
    most_new_keys_ = std::max(most_new_keys_, new_keys_.size());
  }
  // Loads a copy of padded `json`, reads all of it, and accepts it if it is valid.
  bool read(std::string_view json, Key& top);

  // All that follows is about the last reading, and lasts until the next.

  [[nodiscard]] uint64_t reading() const { return reading_; }
  [[nodiscard]] bool has(const Key& key) const { return key.reading == reading_; }
  // A list or an object is as the text has it, unless it spans lines. Then it is compact.
  [[nodiscard]] Cell cell(const Key& key) const {
    return has(key) ? Cell{key.text, key.kind} : Cell();
  }
  // Whether a string's text is that of the JSON, which then has no escapes.
  [[nodiscard]] bool is_verbatim(std::string_view text) const;
  // The keys that no value which was accepted before it had, in their order.
  [[nodiscard]] std::span<Key* const> new_keys() const { return new_keys_; }
  // The key that made a value invalid by standing twice, if one did.
  [[nodiscard]] const Key* repeated_key() const { return repeated_; }

  // For a list that the reading found: reads the element that follows the bracket or comma at `at`
  // as the value of `element`. Returns its JSON text, which is empty after the last, and moves
  // `at`.
  std::string_view read_element(const char*& at, Key& element);

  // Between readings: forgets the keys that it has learnt and was not asked for.
  void forget_keys() { tree_.truncate(wanted_count_); }
  // The same, if they are many.
  void limit_memory();

 private:
  // A place in the text, and the first stop from there. `at` is null after a failure.
  struct Place {
    const char* at;
    const uint32_t* stop;
  };

  void turn_to(Bytes& text, char line_end);
  Place skip_space(Place place);
  Place skip_line_space(Place place);
  Place read_string(Place place, std::string_view& text);
  Place read_escaped_string(Place place, std::string_view& text);
  Place read_value(Place place, Key& key, int depth);
  Place read_nested(Place place, Key& key, int depth);
  Place read_members(Place place, Key& object, int depth);
  Key& look_up(Key& object, std::string_view name, Key*& expected);
  Place skip_value(Place place, int depth);
  Place skip_object(Place place, int depth);
  Place skip_list(Place place, int depth);

  Learns learns_;
  KeyTree tree_;
  size_t wanted_count_ = 0;
  size_t most_new_keys_ = 0;                                     // of one value
  Key nameless_{.first = &tree_.root(), .next = &tree_.root()};  // for the keys that are not learnt

  const char* text_ = nullptr;
  const char* end_ = nullptr;
  char line_end_ = '\0';
  Buffer<uint32_t> stops_;
  const uint32_t* stop_ = nullptr;
  Bytes copy_;

  uint64_t reading_ = 0;
  uint64_t line_breaks_ = 0;
  Arena decoded_;
  bool has_decoded_ = false;
  std::vector<Key*> new_keys_;
  const Key* repeated_ = nullptr;
};

}  // namespace riffle::nested
