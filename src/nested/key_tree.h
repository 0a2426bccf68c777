#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "riffle/format/batch.h"
#include "util/padded.h"

namespace riffle::nested {

// One key, at one place in the values that a Walker reads, and the value that it last had there.
struct Key {
  // Whether padded text starts with its name in quotes, and a colon. A name that is long, or that
  // needs an escape, never seems to.
  [[nodiscard]] bool leads(const char* text) const {
    const TextStart::Half differences =
        ((TextStart::load(text) & masks[0]) ^ lead[0]) |
        ((TextStart::load(text + sizeof(TextStart::Half)) & masks[1]) ^ lead[1]);
    return (differences[0] | differences[1]) == 0;
  }
  [[nodiscard]] bool is_named(std::string_view text) const {
    return text.size() == size && text == name;
  }

  // The names on the way down to it, without that of `top`.
  [[nodiscard]] std::vector<std::string> path_from(const Key& top) const;

  TextStart::Half lead[2] = {{1}};
  TextStart::Half masks[2] = {};
  size_t size = SIZE_MAX;  // of the name; as it is, no text matches

  // What came last time: first in its object, and after it in its parent's.
  Key* first = nullptr;
  Key* next = nullptr;

  std::string_view text;  // padded; a string's is decoded
  uint64_t reading = 0;   // the last one that found it
  Kind kind = Kind::null;

  bool is_open = false;       // the keys of its objects are told apart, and not only checked
  bool is_wanted = false;     // it may stand only once in an object
  bool is_seen = false;       // an accepted value has had it
  bool holds_others = false;  // it has had a value that is neither null nor an object
  bool holds_lists = false;

  Key* parent = nullptr;
  std::string name;
};

// Keys by their parents and names. They stay in place. Not thread-safe.
class KeyTree {
 public:
  KeyTree() { root_.first = root_.next = &root_; }
  KeyTree(const KeyTree&) = delete;
  KeyTree& operator=(const KeyTree&) = delete;

  // It has no name, so it also stands where no key is expected.
  Key& root() { return root_; }
  // All others, in the order in which they were added.
  [[nodiscard]] const std::deque<Key>& keys() const { return keys_; }

  // Null if there is none.
  Key* find(const Key& parent, std::string_view name);
  Key& find_or_add(Key& parent, std::string_view name);

  // Keeps the first `count` keys.
  void truncate(size_t count);

 private:
  using Place = std::pair<const Key*, std::string_view>;
  struct Hash {
    size_t operator()(const Place& place) const;
  };

  Key root_;
  std::deque<Key> keys_;
  std::unordered_map<Place, Key*, Hash> places_;
};

}  // namespace riffle::nested
