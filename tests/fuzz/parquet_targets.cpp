#include "fuzz/parquet_targets.h"

#include <optional>
#include <stdexcept>

#include "formats/parquet/page_header.h"
#include "fuzz/parquet_file.h"
#include "fuzz/snappy_oracle.h"
#include "riffle/error.h"
#include "riffle/jobs.h"
#include "unit/support.h"

namespace riffle::testing {
namespace {

// The file that `content` is converted to, unless it is refused.
std::optional<std::string> converted(std::string_view content, const std::string& from,
                                     const std::string& to, JobOptions options = {}) {
  static const Scratch kFolder;
  options.input.paths = {kFolder.write("in." + from, content)};
  options.output.path = kFolder.path("out." + to);
  options.rejects.path = "/dev/null";
  options.resources.threads = 1;
  try {
    convert(options);
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with("the counts"))
      throw std::logic_error(error.what());
    return std::nullopt;
  }
  std::string result = kFolder.read("out." + to);
  kFolder.clear();  // so that the next output replaces nothing, and need not be synced
  return result;
}

void read_pages(std::string_view input) {
  const std::string file = parquet_file(input);
  JobOptions options;
  options.resources.block_size = 23;
  const std::optional<std::string> whole = converted(file, "parquet", "csv");
  const std::optional<std::string> in_parts = converted(file, "parquet", "csv", options);
  if (whole && in_parts && whole != in_parts) throw std::logic_error("the block size matters");
  options.shape.where = "v > 1 or v is empty";
  converted(file, "parquet", "parquet", options);
}

// Each two bytes are a value and how often it repeats, which makes runs of levels and of indexes.
void write_pages(std::string_view input) {
  std::string table = "row,number,text,truth\n";
  for (size_t row = 0; input.size() >= 2; input.remove_prefix(2)) {
    const auto value = static_cast<uint8_t>(input[0]);
    std::string rest = ",";
    if (value % 3 != 0) rest += std::to_string(value * value - 100);
    rest += ',';
    if (value % 5 != 0) rest.append(value % 40 + 1, 'x');
    rest += ',';
    if (value % 7 != 0) rest += value % 2 == 0 ? "true" : "false";
    for (size_t left = static_cast<uint8_t>(input[1]) % 64 + 1; left > 0; --left) {
      table.append(std::to_string(row++)).append(rest) += '\n';
    }
  }
  JobOptions options;
  options.input.range = "1:";
  const std::optional<std::string> file = converted(table, "csv", "parquet", options);
  if (!file || converted(*file, "parquet", "csv") != table) {
    throw std::logic_error("what was written is not read back");
  }
}

void inflate(std::string_view input) {
  if (inflate_quickly(input) != inflate_plainly(input))
    throw std::logic_error("the decoders differ");
}

void read_header(std::string_view input) {
  const std::optional<parquet::PageHeader> header = parquet::take_page_header(input);
  if (header && (header->stored_size < 0 || header->uncompressed_size < 0)) {
    throw std::logic_error("a size is negative");
  }
}

}  // namespace

const std::vector<FuzzTarget>& parquet_fuzz_targets() {
  static const std::vector<FuzzTarget> kTargets = {
      {"parquet-read", read_pages, parquet_seeds()},
      {"parquet-write", write_pages, {"a0b\x01\x03\x1F\x05\x07q\x18r\x08s?t\x02"}},
      {"parquet-snappy",
       inflate,
       {"\x34\x10hello\x01\x05\x05\x01\xF0\x25 and then a literal, with its length.."}},
      {"parquet-header",
       read_header,
       {"\x15\x06\x15\x14\x15\x12\x5C\x15\x06\x35\x02\x3C\x18\x02xy" + std::string(3, '\0')}},
  };
  return kTargets;
}

}  // namespace riffle::testing
