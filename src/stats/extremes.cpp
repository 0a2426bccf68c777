#include "stats/extremes.h"

#include "sort/key_bytes.h"

namespace riffle {

std::string Extremes::Extreme::standard() const {
  if (parser == nullptr) return {};
  Arena arena;
  const Cell cell{text.view(), kind};
  return std::string(parser->typed(cell, arena).value_or(cell).text);
}

bool Extremes::add(const Cell& cell, const ValueParser& parser) {
  const std::string_view key = key_of(cell, parser);
  offer(key, cell.text, cell.kind, &parser);
  return !key.empty();
}

void Extremes::merge(const Extremes& other) {
  for (const Extreme* extreme : {&other.least_, &other.greatest_}) {
    offer(extreme->key.view(), extreme->text.view(), extreme->kind, extreme->parser);
  }
}

std::string_view Extremes::key_of(const Cell& cell, const ValueParser& parser) {
  if (is_string(type_)) return parser.is_null(cell) ? std::string_view() : cell.text;
  if (parser.is_missing(cell)) return {};
  if (type_ == Type::boolean) return ValueParser::boolean(cell) == true ? "1" : "0";
  const size_t room = key_room(cell.text.size()) + kPadding;
  if (scratch_.size() < room) scratch_.resize(room);
  char* const key = scratch_.data();
  const char* const end = write_value_key(key, parser.type(), cell, parser);
  return end == nullptr ? std::string_view() : std::string_view(key, end);
}

// Between spellings of one value, such as 1.5 and 1.50, the text decides.
void Extremes::offer(std::string_view key, std::string_view text, Kind kind,
                     const ValueParser* parser) {
  if (key.empty()) return;
  const auto order = [&](const Extreme& extreme) {
    const int by_key = key.compare(extreme.key.view());
    return by_key != 0 ? by_key : text.compare(extreme.text.view());
  };
  const auto replace = [&](Extreme& extreme) {
    extreme.key.assign(key);
    extreme.text.assign(text);
    extreme.kind = kind;
    extreme.parser = parser;
  };
  if (least_.parser == nullptr || order(least_) < 0) replace(least_);
  if (order(greatest_) > 0) replace(greatest_);
}

}  // namespace riffle
