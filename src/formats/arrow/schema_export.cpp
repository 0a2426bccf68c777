#include "formats/arrow/schema_export.h"

#include <memory>
#include <string>
#include <vector>

#include "formats/arrow/layout.h"
#include "table/type_details.h"

namespace riffle::arrow_c {
namespace {

// What an exported schema points to.
struct SchemaParts {
  std::string format;
  std::string name;
  int64_t flags = 0;
  std::string metadata;
  std::vector<Owned<ArrowSchema>> children;
  Owned<ArrowSchema> dictionary;
  std::vector<ArrowSchema*> child_pointers;
};

Owned<ArrowSchema> assemble(SchemaParts given) {
  auto parts = std::make_unique<SchemaParts>(std::move(given));
  for (ArrowSchema& child : parts->children) parts->child_pointers.push_back(&child);
  ArrowSchema schema{
      .format = parts->format.c_str(),
      .name = parts->name.c_str(),
      .metadata = parts->metadata.empty() ? nullptr : parts->metadata.data(),
      .flags = parts->flags,
      .n_children = std::ssize(parts->children),
      .children = parts->child_pointers.data(),
      .dictionary = parts->dictionary.release != nullptr ? &parts->dictionary : nullptr,
      .release = release_parts<SchemaParts>,
      .private_data = parts.release()};
  return Owned(schema);
}

std::string extension_metadata(std::string_view name) {
  std::string bytes;
  const auto add_size = [&](size_t size) {
    const auto narrow = static_cast<uint32_t>(size);
    bytes.append(reinterpret_cast<const char*>(&narrow), sizeof narrow);
  };
  add_size(2);
  for (const std::string_view text : std::initializer_list<std::string_view>{
           "ARROW:extension:name", name, "ARROW:extension:metadata", ""}) {
    add_size(text.size());
    bytes += text;
  }
  return bytes;
}

SchemaParts parts_of(const Column& column) {
  const TypeDetails& details = column.details;
  SchemaParts parts{format_for(column), column.name, details.is_required ? 0 : ARROW_FLAG_NULLABLE};
  if (details.variant == TypeDetails::Variant::uuid) {
    parts.metadata = extension_metadata("arrow.uuid");
  } else if (details.variant == TypeDetails::Variant::json) {
    parts.metadata = extension_metadata("arrow.json");
  }
  if (column.type != Type::nested) return parts;
  for (const Column& field : column.fields) parts.children.push_back(export_field(field));
  if (column.nesting == Nesting::map) {
    parts.children.front().flags = 0;
    SchemaParts entries{.format = "+s", .name = "entries", .children = std::move(parts.children)};
    parts.children.clear();
    parts.children.push_back(assemble(std::move(entries)));
  }
  return parts;
}

}  // namespace

Owned<ArrowSchema> export_field(const Column& column) { return assemble(parts_of(column)); }

Owned<ArrowSchema> export_schema(const Schema& columns, Strings strings) {
  SchemaParts batch{"+s"};
  for (const Column& column : columns) {
    SchemaParts parts = parts_of(column);
    parts.flags = ARROW_FLAG_NULLABLE;
    if (is_viewed(column, strings)) parts.format = "vu";
    if (is_category(column)) {
      parts.dictionary = assemble({std::exchange(parts.format, "i"), "", ARROW_FLAG_NULLABLE});
      if (column.details.variant == TypeDetails::Variant::ordered_category) {
        parts.flags |= ARROW_FLAG_DICTIONARY_ORDERED;
      }
    }
    batch.children.push_back(assemble(std::move(parts)));
  }
  return assemble(std::move(batch));
}

}  // namespace riffle::arrow_c
