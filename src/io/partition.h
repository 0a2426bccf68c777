#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "riffle/format/batch.h"
#include "riffle/schema.h"

// Folders named KEY=value, as Hive, Spark, pyarrow and DuckDB write them.

namespace riffle {

struct Partition {
  std::string key;
  std::string value;  // empty for a null
};

bool is_partition(std::string_view folder_name);

// Those among the folders of a file's path, from the top down, decoded.
std::vector<Partition> partitions_of(std::string_view path);

// The value of the lowest folder that has this key; empty if none has.
std::string partition_value(std::string_view path, std::string_view key);

// The kind of cell that a value is, in a column of this type.
Kind kind_of_values(Type type);

}  // namespace riffle
