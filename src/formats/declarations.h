#pragma once

#include <string>
#include <vector>

#include "io/text_stream.h"
#include "riffle/format/context.h"
#include "riffle/schema.h"
#include "schema/declaration.h"

namespace riffle {

// The text of a file that declares columns, in whatever language. Throws if it is too large.
Head read_all_declarations(Input& input);

// Reads a file of declarations, in any dialect. Its header, if it has one, names the properties;
// otherwise they stand in the `usual` order. Throws unless there is at least one, each with a name.
std::vector<Declaration> read_declarations(Input& input, const std::vector<Property>& usual,
                                           Context& context);

// The columns of the name,type,format file that --schema names. Throws an Error that names the line
// at fault.
Schema read_schema_file(const InputOptions& options, Context& context);

}  // namespace riffle
