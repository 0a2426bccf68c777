#include "nested/walker.h"

#include <algorithm>
#include <functional>

#include "nested/syntax.h"
#include "simd/json_scan.h"
#include "table/names.h"
#include "table/plain_number.h"
#include "util/padded.h"

namespace riffle::nested {
namespace {

// Keys that nobody wants are learnt only to be foreseen, which pays for no more than these.
constexpr size_t kSpareKeys = 4096;

// Both return the end of what they read, or null.

// There is no branch on which word it is.
[[gnu::always_inline]] inline const char* end_of_word(const char* at) {
  constexpr uint64_t kFalse = 0x65736C6166;
  constexpr uint32_t kTrue = 0x65757274;
  constexpr uint32_t kNull = 0x6C6C756E;
  const uint64_t word = load_word(at);
  const size_t is_false = (word & 0xFF'FFFF'FFFF) == kFalse ? 1 : 0;
  const size_t is_true = static_cast<uint32_t>(word) == kTrue ? 1 : 0;
  const size_t is_null = static_cast<uint32_t>(word) == kNull ? 1 : 0;
  return is_false + is_true + is_null == 1 ? at + 4 + is_false : nullptr;
}

[[gnu::always_inline]] inline const char* end_of_number(const char* at, const char* limit) {
  size_t size = PlainNumber(at, '.').size;
  if (at[size] >= '0' && (at[size] | ' ') != '}') [[unlikely]] {
    size = number_length({at, limit});
  }
  return size > 0 ? at + size : nullptr;
}

constexpr bool opens_nested(char byte) { return (byte | ' ') == '{'; }

}  // namespace

Key& Walker::want(Key& top, std::span<const std::string> names) {
  Key* key = &top;
  for (const std::string& name : names) {
    key->is_open = true;
    key = &tree_.find_or_add(*key, name);
    key->is_wanted = true;
    key->is_open |= learns_ == Learns::all_keys;
  }
  wanted_count_ = tree_.keys().size();
  return *key;
}

void Walker::limit_memory() {
  if (tree_.keys().size() > 2 * (wanted_count_ + most_new_keys_) + 4 * kSpareKeys) forget_keys();
}

void Walker::load(Bytes& text, char line_end) {
  find_string_stops(text.view(), stops_);
  turn_to(text, line_end);
}

void Walker::turn_to(Bytes& text, char line_end) {
  *text.room(0) = '\0';
  text_ = text.begin();
  end_ = text.end();
  line_end_ = line_end;
  stop_ = stops_.data();
}

bool Walker::is_verbatim(std::string_view text) const {
  return std::greater_equal()(text.data(), text_) && std::less_equal()(text.data(), end_);
}

[[gnu::always_inline]] inline Walker::Place Walker::skip_space(Place place) {
  if (static_cast<unsigned char>(*place.at) > ' ') [[likely]] {
    return place;
  }
  if (*place.at == ' ' && static_cast<unsigned char>(place.at[1]) > ' ') {
    return {place.at + 1, place.stop};
  }
  return *place.at == line_end_ ? place : skip_line_space(place);
}

Walker::Place Walker::skip_line_space(Place place) {
  for (;; ++place.at) {
    if (*place.at == ' ') continue;
    const bool is_break = is_line_end(*place.at) && *place.at != line_end_;
    if (!is_break && *place.at != '\t') return place;
    line_breaks_ += is_break ? 1 : 0;
    ++place.stop;
  }
}

[[gnu::always_inline]] inline Walker::Place Walker::read_string(Place place,
                                                                std::string_view& text) {
  const char* const end = text_ + place.stop[1];
  if (*end != '"') [[unlikely]] {
    // This keeps `text` out of memory on the usual path.
    std::string_view decoded;
    place = read_escaped_string(place, decoded);
    text = decoded;
    return place;
  }
  text = {place.at + 1, end};
  return {end + 1, place.stop + 2};
}

Walker::Place Walker::read_escaped_string(Place place, std::string_view& text) {
  const uint32_t* stop = place.stop + 1;
  const char* end = text_ + *stop;
  for (; *end == '\\'; end = text_ + *stop) stop += end[1] == '"' || end[1] == '\\' ? 2 : 1;
  if (*end != '"') return {};
  has_decoded_ = true;
  Bytes& block = decoded_.with_room(static_cast<size_t>(end - place.at));
  const std::optional<std::string_view> decoded = unescape(place.at + 1, block.end());
  if (!decoded) return {};
  text = *decoded;
  block.set_end(text.data() + text.size());
  return {end + 1, stop + 1};
}

// NOLINTBEGIN(misc-no-recursion): no deeper than kMostDepth

[[gnu::always_inline]] inline Walker::Place Walker::skip_value(Place place, int depth) {
  const char first = *place.at;
  if (std::string_view ignored; first == '"') return read_string(place, ignored);
  if (first <= '9') return {end_of_number(place.at, end_), place.stop};
  if (!opens_nested(first)) return {end_of_word(place.at), place.stop};
  if (depth > kMostDepth) return {};
  return first == '{' ? skip_object(place, depth + 1) : skip_list(place, depth + 1);
}

Walker::Place Walker::skip_object(Place place, int depth) {
  place = skip_space({place.at + 1, place.stop});
  if (*place.at == '}') return {place.at + 1, place.stop};
  while (*place.at == '"') {
    std::string_view name;
    if (place = read_string(place, name); place.at == nullptr) break;
    place = skip_space(place);
    if (*place.at != ':') break;
    if (place = skip_value(skip_space({place.at + 1, place.stop}), depth); place.at == nullptr)
      break;
    place = skip_space(place);
    if (*place.at != ',') {
      return {*place.at == '}' ? place.at + 1 : nullptr, place.stop};
    }
    place = skip_space({place.at + 1, place.stop});
  }
  return {};
}

Walker::Place Walker::skip_list(Place place, int depth) {
  place = skip_space({place.at + 1, place.stop});
  if (*place.at == ']') return {place.at + 1, place.stop};
  while ((place = skip_value(place, depth)).at != nullptr) {
    place = skip_space(place);
    if (*place.at != ',') {
      return {*place.at == ']' ? place.at + 1 : nullptr, place.stop};
    }
    place = skip_space({place.at + 1, place.stop});
  }
  return {};
}

[[gnu::always_inline]] inline Walker::Place Walker::read_value(Place place, Key& key, int depth) {
  const char* const start = place.at;
  const char first = *start;
  if (first == '"') {
    key.kind = Kind::string;
    key.holds_others = true;
    return read_string(place, key.text);
  }
  if (opens_nested(first)) return read_nested(place, key, depth);
  const char* const end = first <= '9' ? end_of_number(start, end_) : end_of_word(start);
  if (end == nullptr) return {};
  const bool is_null = first == 'n';
  const Kind word = is_null ? Kind::null : Kind::boolean;
  key.kind = first <= '9' ? Kind::number : word;
  key.holds_others |= !is_null;
  key.text = {start, is_null ? start : end};
  return {end, place.stop};
}

[[gnu::always_inline]] inline Walker::Place Walker::read_nested(Place place, Key& key, int depth) {
  if (depth > kMostDepth) return {};
  const char* const start = place.at;
  const uint64_t line_breaks = line_breaks_;
  if (*start == '[') {
    key.holds_others = key.holds_lists = true;
    place = skip_list(place, depth + 1);
  } else {
    place = key.is_open ? read_members(place, key, depth + 1) : skip_object(place, depth + 1);
  }
  if (place.at == nullptr) return {};
  key.kind = Kind::json;
  key.text = {start, place.at};
  if (line_breaks_ != line_breaks && key.is_wanted) [[unlikely]] {
    has_decoded_ = true;
    key.text =
        decoded_.write(key.text.size(), [&](char* to) { return write_compact(to, key.text); });
  }
  return place;
}

Walker::Place Walker::read_members(Place place, Key& object, int depth) {
  const uint64_t reading = reading_;
  Key** expected = &object.first;
  place = skip_space({place.at + 1, place.stop});
  if (*place.at == '}') return {place.at + 1, place.stop};
  while (true) {
    Key* key = *expected;
    if (key->leads(place.at)) [[likely]] {
      place = {place.at + key->size + 2, place.stop + 2};
    } else {
      std::string_view name;
      if (*place.at != '"') break;
      if (place = read_string(place, name); place.at == nullptr) break;
      if (!key->is_named(name)) key = &look_up(object, name, *expected);
      place = skip_space(place);
      if (*place.at != ':') break;
    }
    if (key->reading == reading && key->is_wanted) [[unlikely]] {
      repeated_ = key;
      break;
    }
    key->reading = reading;
    if (key != &nameless_) expected = &key->next;
    place = read_value(skip_space({place.at + 1, place.stop}), *key, depth);
    if (place.at == nullptr) break;
    place = skip_space(place);
    if (*place.at != ',') {
      return {*place.at == '}' ? place.at + 1 : nullptr, place.stop};
    }
    place = skip_space({place.at + 1, place.stop});
  }
  return {};
}

// NOLINTEND(misc-no-recursion)

// A key is foreseen only once an accepted value has had it, so each new one passes through here.
Key& Walker::look_up(Key& object, std::string_view name, Key*& expected) {
  Key* key = tree_.find(object, name);
  if (key == nullptr) {
    const bool matters =
        learns_ == Learns::all_keys || (learns_ == Learns::root_keys && &object == &root());
    const bool has_room = matters ? new_keys_.size() <= kMostColumns
                                  : tree_.keys().size() < wanted_count_ + kSpareKeys;
    if (!has_room) return nameless_;
    key = &tree_.find_or_add(object, name);
    key->is_open = learns_ == Learns::all_keys;
    key->is_wanted = matters && !key->is_open;
  }
  if (key->is_seen) {
    expected = key;
  } else if (key->reading != reading_) {
    new_keys_.push_back(key);
  }
  return *key;
}

const char* Walker::read(const char* at, Key& top) {
  top.reading = ++reading_;
  repeated_ = nullptr;
  new_keys_.clear();
  if (std::exchange(has_decoded_, false)) decoded_.clear();
  while (text_ + *stop_ < at) ++stop_;
  Place place = read_value(skip_space({at, stop_}), top, 0);
  if (place.at == nullptr) return nullptr;
  place = skip_space(place);
  stop_ = place.stop;
  return place.at;
}

bool Walker::read(std::string_view json, Key& top) {
  // A SIMD load of the copy would have to wait for the stores that made it.
  find_string_stops(json, stops_);
  copy_.clear();
  copy_.set_end(copy_padded(copy_.room(json.size()), json));
  turn_to(copy_, '\0');
  const uint64_t line_breaks = line_breaks_;
  if (read(text_, top) != end_) return false;
  if (line_breaks_ != line_breaks) {  // all that is found must lie in one text
    copy_.set_end(write_compact(copy_.data(), json));
    load(copy_);
    read(text_, top);
  }
  accept();
  return true;
}

std::string_view Walker::read_element(const char*& at, Key& element) {
  if (*at == ']') return {};
  if (*at == '[') {
    stop_ = std::ranges::lower_bound(stops_, static_cast<uint32_t>(at - text_));
  }
  const Place start = skip_space({at + 1, stop_});
  if (*start.at == ']') {
    at = start.at;
    return {};
  }
  element.reading = reading_;
  const Place end = read_value(start, element, 0);
  const Place next = skip_space(end);
  at = next.at;
  stop_ = next.stop;
  return {start.at, end.at};
}

}  // namespace riffle::nested
