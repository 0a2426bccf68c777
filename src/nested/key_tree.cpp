#include "nested/key_tree.h"

#include <algorithm>
#include <cstring>

#include "nested/syntax.h"
#include "util/hash.h"

namespace riffle::nested {

std::vector<std::string> Key::path_from(const Key& top) const {
  std::vector<std::string> names;
  for (const Key* key = this; key != &top; key = key->parent) names.push_back(key->name);
  std::ranges::reverse(names);
  return names;
}

size_t KeyTree::Hash::operator()(const Place& place) const {
  return hash_bytes(place.second) + reinterpret_cast<uintptr_t>(place.first);
}

Key* KeyTree::find(const Key& parent, std::string_view name) {
  const auto found = places_.find({&parent, name});
  return found == places_.end() ? nullptr : found->second;
}

Key& KeyTree::find_or_add(Key& parent, std::string_view name) {
  if (Key* known = find(parent, name)) return *known;
  Key& key = keys_.emplace_back();
  key.name = name;
  key.size = name.size();
  if (const std::string lead = '"' + key.name + "\":";
      lead.size() <= sizeof key.lead && !kEscaped.occurs_in(name)) {
    std::memcpy(key.lead, lead.data(), lead.size());
    std::memset(key.masks, 0xFF, lead.size());
  }
  key.first = key.next = &root_;
  key.parent = &parent;
  places_.emplace(Place(&parent, key.name), &key);
  return key;
}

void KeyTree::truncate(size_t count) {
  for (; keys_.size() > count; keys_.pop_back()) {
    places_.erase({keys_.back().parent, keys_.back().name});
  }
  root_.first = root_.next = &root_;
  for (Key& key : keys_) key.first = key.next = &root_;
}

}  // namespace riffle::nested
