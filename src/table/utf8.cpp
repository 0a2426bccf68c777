#include "table/utf8.h"

#include <simdjson.h>

#include <algorithm>

#include "table/vectors.h"
#include "util/fail.h"
#include "util/strings.h"
#include "util/words.h"

namespace riffle {
namespace {

// Valid text that is cut between characters gives valid fields.
bool are_all_fields_valid(const Batch::Storage& storage) {
  const Dialect* dialect = storage.dialect;
  const bool cuts_no_character =
      dialect == nullptr ||
      (is_utf8(dialect->delimiter.text()) && is_ascii(dialect->quote) && is_ascii(dialect->escape));
  return cuts_no_character && is_utf8(storage.fields());
}

// False also where there are so many entries that the rows are sooner checked one by one.
bool are_all_entries_valid(const VectorColumn& column) {
  if (column.type().form != Vector::Form::text) return true;
  if (!column.has_few_entries()) return false;
  const Texts& texts = column.entries().texts;
  const std::string_view bytes = texts.bytes.view();
  const auto cuts_character = [&](uint32_t at) {
    return at < bytes.size() && (bytes[at] & 0xC0) == 0x80;
  };
  return is_all_ascii(bytes) ||
         (is_utf8(bytes) && std::ranges::none_of(texts.offsets, cuts_character));
}

}  // namespace

bool is_utf8(std::string_view text) {
  return text.empty() || simdjson::validate_utf8(text.data(), text.size());
}

bool is_all_ascii(std::string_view text) {
  uint64_t bits = 0;
  for (; text.size() >= sizeof bits; text.remove_prefix(sizeof bits))
    bits |= load_word(text.data());
  for (const char byte : text) bits |= static_cast<unsigned char>(byte);
  return (bits & 0x80 * kEachByte) == 0;
}

std::string describe_invalid_utf8(std::string_view value) {
  return fmt::format(
      "{} is not valid UTF-8. Name the input's encoding with --encoding, such as --encoding "
      "windows-1252, or for one of several --encoding FILE=windows-1252.",
      shown(value));
}

void reject_invalid_utf8(Batch& batch, const Schema& schema) {
  if (batch.size() == 0) return;
  const bool are_fields_valid = are_all_fields_valid(batch.storage);
  for (size_t column = 0; column < batch.width(); ++column) {
    const bool is_valid = batch.is_constant(column) ? is_utf8(batch.cell(0, column).text)
                                                    : are_fields_valid && !batch.is_derived(column);
    const std::optional<VectorColumn> vector = VectorColumn::of(batch, column);
    if (vector ? are_all_entries_valid(*vector) : is_valid) continue;
    for (size_t row = 0; row < batch.size(); ++row) {
      const std::string_view text = batch.cell(row, column).text;
      if (is_all_ascii(text) || is_utf8(text)) continue;
      batch.reject(row, schema[column].name, describe_invalid_utf8(text));
    }
  }
}

void require_utf8_names(const Schema& schema) {
  for (const Column& column : schema) {
    if (!is_utf8(column.name))
      fail_at({.column = column.name}, "the column name {}", describe_invalid_utf8(column.name));
  }
}

}  // namespace riffle
