#pragma once

#include <string_view>

#include "formats/csv/scanner.h"
#include "riffle/format/batch.h"

// Text with tabs is often a database's dump, in which quotes are data and a backslash escapes a
// line end. Read as CSV, its records would be joined or torn with no fault to show for it.

namespace riffle::csv {

// Whether a record may go on in the line after `text`.
bool may_be_torn_after(std::string_view text, const Dialect& dialect);

// Adds to the oddities the rows that seem to be joined or torn. `trusts_quotes` rules out the
// first.
void find_joined_and_torn_rows(const Batch& batch, uint32_t width, bool trusts_quotes, Scan& scan);

}  // namespace riffle::csv
