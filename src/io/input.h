#pragma once

#include <memory>
#include <string>

#include "riffle/buffer.h"
#include "riffle/format/context.h"
#include "riffle/format/stream.h"

namespace riffle {

// The file, pipe or member of a zip at `path`; "-" is standard input.
std::unique_ptr<Input> make_input(const std::string& path, Context& context);

// Appends `count` bytes of the stream to `out`. Returns false if the stream ended first.
bool read_more(Stream& stream, size_t count, Bytes& out);

// Takes all that a pipe has to give, and keeps it for later passes.
void drain(Input& input);

// The whole of a small file that configures a job, without its BOM.
std::string read_small_file(const std::string& path, Context& context,
                            uint64_t limit = InputOptions().max_record);

[[noreturn]] void fail_shrunk(const Input& input);

}  // namespace riffle
