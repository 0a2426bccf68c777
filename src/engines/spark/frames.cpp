#include "engines/spark/frames.h"

#include <cstring>

#include "engines/spark/pack.h"

namespace riffle::spark {
namespace {

struct Header {
  uint64_t tag = 0;
  uint64_t size = 0;
};

// Returns false if the file ends before the first byte, where that is allowed.
bool read_exactly(File& file, size_t size, bool may_end, Bytes& bytes) {
  bytes.clear();
  bytes.resize(size);
  for (size_t done = 0; done < size;) {
    const size_t count = file.read({bytes.data() + done, size - done});
    if (count == 0 && done == 0 && may_end) return false;
    if (count == 0) fail("a message between Spark and riffle is cut short.");
    done += count;
  }
  return true;
}

}  // namespace

std::unique_ptr<File> open_staged(const std::string& path) {
  return Env::system().open(path, Env::Open::read, path);
}

void write_frame(File& file, uint64_t tag, std::string_view bytes) {
  file.write(packed(Header{tag, bytes.size()}));
  file.write(bytes);
}

std::optional<uint64_t> read_frame(File& file, Bytes& bytes) {
  if (!read_exactly(file, sizeof(Header), true, bytes)) return std::nullopt;
  const auto header = unpacked<Header>(bytes.view());
  read_exactly(file, header.size, false, bytes);
  return header.tag;
}

void append_block(RecordSpan records, Bytes& out) {
  out.append(packed(records.size()));
  char* to = out.room(records.size() * sizeof(uint32_t));
  uint32_t end = 0;
  for (size_t i = 0; i < records.size(); ++i, to += sizeof end) {
    end += static_cast<uint32_t>(records[i].size());
    std::memcpy(to, &end, sizeof end);
  }
  out.set_end(to);
  out.append(records.view());
}

void take_block(std::string_view& bytes, Records& out) {
  size_t count = 0;
  unpack(bytes, count);
  const size_t index_size = count * sizeof(uint32_t);
  out.clear();
  std::memcpy(out.borrow(bytes.data() + index_size, count).data(), bytes.data(), index_size);
  bytes.remove_prefix(index_size + out.view().size());
}

}  // namespace riffle::spark
