#pragma once

#include <string>

#include "engines/hive/field.h"
#include "riffle/format/context.h"

// Csv2Hive's STEM.schema: one "name type," a line, for a person to edit.

namespace riffle::hive_sql {

std::string schema_file_text(const Fields& fields);

// A name may stand in backticks, and a COMMENT may follow the type. Nothing in the file reaches a
// statement as it is.
Fields read_schema_file(const std::string& path, Context& context);

}  // namespace riffle::hive_sql
