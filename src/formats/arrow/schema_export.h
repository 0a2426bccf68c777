#pragma once

#include "formats/arrow/owned.h"
#include "formats/arrow/view_builder.h"
#include "riffle/schema.h"

namespace riffle::arrow_c {

// The type of the arrays that an ArrayBuilder makes of a column.
Owned<ArrowSchema> export_field(const Column& column);

// That of a record batch with these columns. A category is a dictionary, with 32-bit indexes.
Owned<ArrowSchema> export_schema(const Schema& columns, Strings strings);

}  // namespace riffle::arrow_c
