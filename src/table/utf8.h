#pragma once

#include <string>
#include <string_view>

#include "riffle/format/batch.h"
#include "riffle/schema.h"

// For outputs that can hold nothing but Unicode.

namespace riffle {

bool is_utf8(std::string_view text);
bool is_all_ascii(std::string_view text);

// The reason why `value`, which is not valid UTF-8, cannot be used, and the remedy.
std::string describe_invalid_utf8(std::string_view value);

// Rejects each row that has invalid UTF-8 in one of the batch's present columns, which `schema`
// names. A batch that has none costs one SIMD pass.
void reject_invalid_utf8(Batch& batch, const Schema& schema);

// Throws if a column's name is not valid UTF-8.
void require_utf8_names(const Schema& schema);

}  // namespace riffle
