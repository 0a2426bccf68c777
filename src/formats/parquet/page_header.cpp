#include "formats/parquet/page_header.h"

#include <isa-l/crc.h>

#include <algorithm>
#include <initializer_list>

#include "util/varint.h"

// A header is a struct in Thrift's compact protocol. Each field starts with a byte that holds its
// type, and how much greater its number is than that of the field before. A zero ends the struct.

namespace riffle::parquet {
namespace {

// clang-format off
enum class Thrift : uint8_t {
  stop, yes, no, byte, int16, int32, int64, real, binary, list, set, map, structure, uuid
};
// clang-format on

// The numbers of a header's fields.
enum HeaderField : uint8_t { kChecksum = 4, kOfData = 5, kOfDictionary = 7, kOfDataV2 = 8 };

// After a fault it gives zeros, which end every loop.
class ThriftReader {
 public:
  explicit ThriftReader(std::string_view& bytes) : bytes_(bytes) {}

  [[nodiscard]] bool has_failed() const { return has_failed_; }

  // `take(number, type)` returns whether it has read the field. Otherwise that is skipped.
  template <class Take>
  void read_struct(Take take, int depth = 0) {  // NOLINT(misc-no-recursion): as for skip()
    int64_t number = 0;
    for (uint8_t head = byte(); head % 16 != 0; head = byte()) {
      number = head >= 16 ? number + head / 16 : integer();
      const auto type = static_cast<Thrift>(head % 16);
      if (!take(number, type) && type != Thrift::yes && type != Thrift::no) skip(type, depth);
    }
  }

  // Reads the field if it is an integer and there is a place for it. Their numbers start at 1.
  bool read_integer(int64_t number, Thrift type, std::initializer_list<int32_t*> places) {
    if (type != Thrift::int32 || number < 1 || number > std::ssize(places)) return false;
    const int32_t value = integer();
    if (int32_t* const place = std::data(places)[number - 1]) *place = value;
    return true;
  }

  int32_t integer() {
    const auto zigzag = static_cast<uint32_t>(varint());
    return static_cast<int32_t>(zigzag >> 1 ^ (0 - (zigzag & 1)));
  }

 private:
  uint8_t byte() {
    const char* const place = bytes_.data();
    advance(1);
    return has_failed_ ? 0 : static_cast<uint8_t>(*place);
  }

  uint64_t varint() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const uint64_t part = byte();
      value |= (part & 0x7F) << shift;
      if (part < 0x80) return value;
    }
    has_failed_ = true;
    return 0;
  }

  void advance(uint64_t count) {
    has_failed_ |= count > bytes_.size();
    if (!has_failed_) bytes_.remove_prefix(count);
  }

  // NOLINTBEGIN(misc-no-recursion): the depth is bounded
  void skip(Thrift type, int depth) {
    constexpr int kDeepest = 16;
    if (depth > kDeepest || type == Thrift::stop || type > Thrift::uuid) {
      has_failed_ = true;
    } else if (type <= Thrift::byte) {
      advance(1);
    } else if (type <= Thrift::int64) {
      varint();
    } else if (type == Thrift::real || type == Thrift::uuid) {
      advance(type == Thrift::real ? 8 : 16);
    } else if (type == Thrift::binary) {
      advance(varint());
    } else if (type == Thrift::structure) {
      read_struct([](int64_t, Thrift) { return false; }, depth + 1);
    } else {
      skip_elements(type == Thrift::map, depth + 1);
    }
  }

  void skip_elements(bool is_map, int depth) {
    uint64_t count = is_map ? varint() : 0;
    const uint8_t head = is_map && count == 0 ? 0 : byte();
    if (!is_map) count = head / 16 < 15 ? head / 16 : varint();
    for (; count > 0 && !has_failed_; --count) {
      if (is_map) skip(static_cast<Thrift>(head / 16), depth);
      skip(static_cast<Thrift>(head % 16), depth);
    }
  }
  // NOLINTEND(misc-no-recursion)

  std::string_view& bytes_;
  bool has_failed_ = false;
};

// The struct that only pages of the header's type have.
void read_details(ThriftReader& reader, int64_t field, PageHeader& header) {
  constexpr int64_t kIsCompressed = 7;
  reader.read_struct([&](int64_t number, Thrift type) {
    if (field != kOfDataV2) {
      return reader.read_integer(number, type,
                                 {&header.values, &header.encoding, &header.definition_encoding,
                                  &header.repetition_encoding});
    }
    if (number == kIsCompressed) header.is_compressed = type != Thrift::no;
    return reader.read_integer(number, type,
                               {&header.values, nullptr, nullptr, &header.encoding,
                                &header.definition_bytes, &header.repetition_bytes});
  });
}

int64_t details_field(const PageHeader& header) {
  if (header.type == PageHeader::kDictionary) return kOfDictionary;
  return header.type == PageHeader::kDataV2 ? kOfDataV2 : kOfData;
}

bool is_possible(const PageHeader& header) {
  const bool has_values = header.has_rows() || header.type == PageHeader::kDictionary;
  return header.type >= 0 && (!has_values || (header.values >= 0 && header.encoding >= 0)) &&
         header.definition_bytes >= 0 && header.repetition_bytes >= 0 &&
         int64_t{header.definition_bytes} + header.repetition_bytes <=
             std::min(header.stored_size, header.uncompressed_size);
}

void append_field(int64_t step, Thrift type, Bytes& out) {
  out.push_back(static_cast<char>(step * 16 + static_cast<int64_t>(type)));
}

// As the next fields.
void append_integers(std::initializer_list<int32_t> values, Bytes& out) {
  for (const int32_t value : values) {
    append_field(1, Thrift::int32, out);
    append_varint(static_cast<uint32_t>(value) << 1 ^ static_cast<uint32_t>(value >> 31), out);
  }
}

}  // namespace

std::optional<PageHeader> take_page_header(std::string_view& bytes) {
  PageHeader header;
  ThriftReader reader(bytes);
  reader.read_struct([&](int64_t number, Thrift type) {
    if (number == kChecksum && type == Thrift::int32) {
      header.checksum = static_cast<uint32_t>(reader.integer());
    } else if (number == details_field(header) && type == Thrift::structure) {
      read_details(reader, number, header);
    } else {
      return reader.read_integer(number, type,
                                 {&header.type, &header.uncompressed_size, &header.stored_size});
    }
    return true;
  });
  return !reader.has_failed() && is_possible(header) ? std::optional(header) : std::nullopt;
}

void append_page_header(const PageHeader& header, Bytes& out) {
  append_integers({header.type, header.uncompressed_size, header.stored_size}, out);
  if (header.checksum) append_integers({static_cast<int32_t>(*header.checksum)}, out);
  append_field(details_field(header) - kChecksum + (header.checksum ? 0 : 1), Thrift::structure,
               out);
  append_integers({header.values, header.encoding}, out);
  if (header.type == PageHeader::kData) {
    append_integers({header.definition_encoding, header.repetition_encoding}, out);
  }
  append_field(0, Thrift::stop, out);
  append_field(0, Thrift::stop, out);
}

uint32_t page_checksum(std::string_view stored) {
  return crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(stored.data()), stored.size());
}

}  // namespace riffle::parquet
