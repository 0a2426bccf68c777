#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "riffle/env.h"
#include "riffle/records.h"

// Pipes and files between riffle and Spark hold frames: a tag and a size, of 8 bytes each, and then
// that many bytes. driver.py reads and writes the same.

namespace riffle::spark {

// A file that a task has left in the staging folder.
std::unique_ptr<File> open_staged(const std::string& path);

void write_frame(File& file, uint64_t tag, std::string_view bytes);

// Returns the tag, or nothing at the end of the file.
std::optional<uint64_t> read_frame(File& file, Bytes& bytes);

// Appends records as a block: their count, their ends, and their bytes.
void append_block(RecordSpan records, Bytes& out);

// Makes `out` a view of the block that starts `bytes`, which lie in a Buffer, and moves past it.
void take_block(std::string_view& bytes, Records& out);

}  // namespace riffle::spark
