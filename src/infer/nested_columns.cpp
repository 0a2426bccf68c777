#include "infer/nested_columns.h"

#include <fmt/format.h>

#include "riffle/format/turn.h"
#include "table/fields.h"
#include "util/strings.h"

namespace riffle {
namespace {

// Kind::null if all cells are null, Kind::json if the others are all nested, and otherwise neither.
Kind common_kind(const Batch& batch, size_t column) {
  const Fields fields(batch, column);
  Kind common = Kind::null;
  for (size_t row = 0; row < batch.size(); ++row) {
    const Kind kind = fields[row].kind;
    if (kind == Kind::null) continue;
    if (kind != Kind::json) return kind;
    common = kind;
  }
  return common;
}

}  // namespace

bool may_have_unknown_fields(const Column& column) {
  return column.type == Type::unknown ||
         (column.type == Type::nested && column.nesting == Nesting::unknown);
}

NestedColumns::NestedColumns(const Schema& output) : is_ruled_out_(output.size()) {
  for (size_t i = 0; i < output.size(); ++i) {
    is_ruled_out_[i] = !may_have_unknown_fields(output[i]);
  }
}

void NestedColumns::admit(size_t column, const Column& declared) {
  if (is_ruled_out_[column] || may_have_unknown_fields(declared)) return;
  if (declared.type == Type::nested) {
    declared_[column].admit(declared);
    whole_[column].admit(declared);
  } else if (declared.details.variant != TypeDetails::Variant::null) {
    is_ruled_out_[column] = true;
  }
}

void NestedColumns::add(const Batch& batch, std::span<const size_t> places, Turn& turn) {
  std::map<size_t, NestedProfile> parts;
  for (size_t i = 0; i < places.size(); ++i) {
    if (is_ruled_out_[i]) continue;
    const Kind kind = common_kind(batch, places[i]);
    if (kind == Kind::json) {
      if (const auto found = declared_.find(i); found != declared_.end()) parts[i] = found->second;
      parts[i].add(batch, places[i]);
    } else if (kind != Kind::null) {
      is_ruled_out_[i] = true;
    }
  }
  if (parts.empty()) return;
  turn.in_order(gate_, [&] {
    for (const auto& [column, part] : parts) whole_[column].merge(part);
  });
}

void NestedColumns::conclude(Schema& output, Context& context) const {
  for (const auto& [place, profile] : whole_) {
    Column& column = output[place];
    if (is_ruled_out_[place] || profile.conclude(column)) continue;
    column.type = Type::string;
    context.note(fmt::format("kept as JSON text: no one nested type holds the values of column {}.",
                             shown(column.name)));
  }
}

}  // namespace riffle
