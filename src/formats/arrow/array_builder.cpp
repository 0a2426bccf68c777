#include "formats/arrow/array_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "formats/arrow/text_column.h"
#include "table/binary_text.h"
#include "table/type_details.h"

namespace riffle::arrow_c {
namespace {

Layout layout_for(const Column& column) {
  Layout layout = Layout::of(format_for(column)).value();
  if (column.details.variant == TypeDetails::Variant::uuid) layout.form = Layout::Form::uuid;
  return layout;
}

bool has_bytes_between_offsets(const Layout& layout) {
  return layout.bounds == Layout::Bounds::offsets && !layout.is_nested();
}

}  // namespace

ArrayBuilder::ArrayBuilder(const Column& column, std::span<const std::string> nulls)
    : column_(column), layout_(layout_for(column)), packer_(column, layout_, nulls) {
  if (layout_.is_nested()) {
    for (const Column& field : column.fields) fields_.emplace_back(field);
  }
  fields_by_name_.resize(fields_.size());
  std::iota(fields_by_name_.begin(), fields_by_name_.end(), size_t{0});
  std::ranges::sort(fields_by_name_, {}, [&](size_t i) -> auto& { return column.fields[i].name; });
  offsets_.push_back(0);
}

void ArrayBuilder::add_cells(Batch& batch, size_t column) {
  if (layout_.is_nested()) return add_nested(batch, column);
  if (has_bytes_between_offsets(layout_)) return add_texts(batch, column);
  add_packed(batch, column);
}

void ArrayBuilder::add_nested(Batch& batch, size_t column) {
  for (size_t row = 0; row < batch.size(); ++row) {
    const Cell cell = batch.cell(row, column);
    if (packer_.parser().is_missing(cell)) {
      add_null();
    } else if (!add(cell)) {
      clear();
      reject_unless_missing(batch, row, cell);
    }
  }
}

void ArrayBuilder::add_texts(const Batch& batch, size_t column) {
  int32_t* const ends = offsets_.room(batch.size());
  uint8_t* const present = present_.room(batch.size());
  copy_texts(batch, column, packer_.parser().nulls(), values_,
             [=](size_t row, std::string_view text, size_t offset, bool is_present) {
               ends[row] = static_cast<int32_t>(offset + text.size());
               present[row] = is_present ? 1 : 0;
               return true;
             });
  offsets_.set_end(ends + batch.size());
  present_.set_end(present + batch.size());
}

void ArrayBuilder::add_packed(Batch& batch, size_t column) {
  const size_t before = size();
  present_.resize(before + batch.size());
  values_.resize(size() * packer_.width());
  const std::span<uint8_t> present(&present_[before], batch.size());
  packer_.pack(batch, column, &values_[before * packer_.width()], present.data());
  if (std::memchr(present.data(), 0, present.size()) == nullptr) return;
  for (size_t row = 0; row < batch.size(); ++row) {
    if (present[row] == 0) reject_unless_missing(batch, row, batch.cell(row, column));
  }
}

void ArrayBuilder::reject_unless_missing(Batch& batch, size_t row, const Cell& cell) const {
  if (packer_.parser().is_missing(cell)) return;
  batch.reject(row, column_.name,
               fmt::format("{} does not fit the column's type, {}. Correct it, or give the column "
                           "another type, such as string, with --type.",
                           shown(cell.text), full_type_name(column_)));
}

bool ArrayBuilder::add(const Cell& cell) {
  if (layout_.is_nested()) {
    JsonCursor json(cell.text);
    return add_json(json) && json.is_at_end();
  }
  if (has_bytes_between_offsets(layout_)) {
    add_text(cell.text);
    return true;
  }
  if (!packer_.pack(cell, values_.room(packer_.width()))) return false;
  values_.resize(values_.size() + packer_.width());
  end_value();
  return true;
}

void ArrayBuilder::add_text(std::string_view text) {
  values_.append(text);
  end_value();
}

void ArrayBuilder::add_null() { add_placeholder(false); }

// Even a null has its fields, or the elements of a fixed list. Those that may not be null are
// zeros.
void ArrayBuilder::add_placeholder(bool is_present) {
  if (layout_.bounds == Layout::Bounds::fixed && layout_.is_nested()) {
    const size_t count = layout_.form == Form::list ? layout_.width : 1;
    for (ArrayBuilder& field : fields_) {
      for (size_t i = 0; i < count; ++i) field.add_placeholder(field.column_.details.is_required);
    }
  } else if (layout_.bounds == Layout::Bounds::fixed) {
    values_.set_end(std::fill_n(values_.room(packer_.width()), packer_.width(), '\0'));
  }
  end_value(is_present);
}

void ArrayBuilder::end_value(bool is_present) {
  present_.push_back(is_present ? 1 : 0);
  if (layout_.bounds == Layout::Bounds::fixed) return;
  offsets_.push_back(
      static_cast<int32_t>(fields_.empty() ? values_.size() : fields_.front().size()));
}

bool ArrayBuilder::add_json(JsonCursor& json) {
  if (json.take_null()) {
    add_null();
    return !column_.details.is_required;
  }
  if (layout_.form == Form::list) return add_elements(json);
  if (layout_.form == Form::map) return add_entries(json);
  if (layout_.form == Form::structure) return add_members(json);
  const bool is_bare = layout_.form >= Form::boolean && layout_.form <= Form::decimal;
  if (json.peek() != '"') return is_bare && add({json.take_word(), Kind::number});
  std::string_view text;
  if (!json.take_string(text)) return false;
  const bool is_finite = !text.ends_with("NaN") && !text.ends_with("Infinity");
  return !(is_bare && is_finite) && add_json_string(text, json.had_escape());
}

// As a map's key, a string may spell a value of any type.
bool ArrayBuilder::add_json_string(std::string_view text, bool had_escape) {
  thread_local Bytes bytes;
  if (layout_.form == Form::binary && !had_escape) {
    bytes.clear();
    if (append_hex_bytes(text, bytes)) text = bytes.view();
  }
  return add({text, Kind::string});
}

bool ArrayBuilder::add_elements(JsonCursor& json) {
  ArrayBuilder& elements = fields_.front();
  const size_t before = elements.size();
  if (!json.take_array([&] { return elements.add_json(json); })) return false;
  end_value();
  return layout_.bounds != Layout::Bounds::fixed || elements.size() - before == layout_.width;
}

bool ArrayBuilder::add_entries(JsonCursor& json) {
  ArrayBuilder& keys = fields_.front();
  const bool fits = json.take_object([&](std::string_view key) {
    return keys.add_json_string(key, json.had_escape()) && keys.present_.back() != 0 &&
           fields_.back().add_json(json);
  });
  if (fits) end_value();
  return fits;
}

bool ArrayBuilder::add_members(JsonCursor& json) {
  const auto name_of = [&](size_t i) -> std::string_view { return column_.fields[i].name; };
  size_t next = 0;
  const bool fits = json.take_object([&](std::string_view name) {
    if (next == fields_.size() || name != name_of(next)) [[unlikely]] {
      const auto found = std::ranges::lower_bound(fields_by_name_, name, {}, name_of);
      if (found == fields_by_name_.end() || name != name_of(*found)) return json.take_null();
      next = *found;
    }
    ArrayBuilder& field = fields_[next++];
    return field.size() == size() && field.add_json(json);
  });
  if (!fits) return false;
  for (ArrayBuilder& field : fields_) {
    if (field.size() > size()) continue;
    if (field.column_.details.is_required) return false;
    field.add_null();
  }
  end_value();
  return true;
}

Owned<ArrowArray> ArrayBuilder::finish(ArrayMemory& memory) {
  ArrayParts parts = parts_with_validity(present_, memory);
  if (layout_.bounds == Layout::Bounds::offsets) parts.buffers.push_back(memory.copy(offsets_));
  if (layout_.form == Form::nothing) {
    parts.buffers.clear();
  } else if (layout_.form == Form::boolean) {
    parts.buffers.push_back(memory.pack_bits({reinterpret_cast<uint8_t*>(values_.data()), size()}));
  } else if (!layout_.is_nested()) {
    parts.buffers.push_back(memory.copy(values_));
  }
  const size_t entry_count = fields_.empty() ? 0 : fields_.front().size();
  for (ArrayBuilder& field : fields_) parts.children.push_back(field.finish(memory));
  if (layout_.form == Form::map) {
    ArrayParts entries{.length = entry_count, .children = std::exchange(parts.children, {})};
    parts.children.push_back(export_array(std::move(entries)));
  }
  clear();
  return export_array(std::move(parts));
}

void ArrayBuilder::clear() {
  present_.clear();
  values_.clear();
  offsets_.clear();
  offsets_.push_back(0);
  for (ArrayBuilder& field : fields_) field.clear();
}

}  // namespace riffle::arrow_c
