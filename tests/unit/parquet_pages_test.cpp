#include <gtest/gtest.h>

#include <optional>
#include <string>

#include "formats/parquet/page_header.h"
#include "formats/parquet/snappy.h"
#include "fuzz/snappy_oracle.h"
#include "support.h"
#include "util/varint.h"

namespace riffle::parquet {
namespace {

using namespace std::string_view_literals;
using testing::inflate_plainly;
using testing::inflate_quickly;
using testing::Random;

void append_number(size_t value, size_t bytes, std::string& out) {
  for (; bytes > 0; --bytes, value >>= 8) out += static_cast<char>(value);
}

// Elements of every type, with lengths and offsets on both sides of each limit.
std::string random_stream(Random& random) {
  std::string elements;
  size_t size = 0;
  for (size_t left = 1 + random.below(random.one_in(8) ? 900 : 12); left > 0; --left) {
    const size_t type = size == 0 ? 0 : random.below(4);
    const size_t reach = std::min<size_t>(size, random.one_in(2) ? 70 : 2047);
    const size_t offset = type == 0 ? 0 : 1 + random.below(reach);
    size_t length = 1 + random.below(64);
    if (type == 0) {
      const size_t extra = length > 60 ? length - 60 : 0;
      append_number((length - 1) * 4, 1, elements);
      if (extra > 0) length = 1 + random.below(256);
      append_number(length - 1, extra, elements);
      for (size_t i = 0; i < length; ++i) append_number(random.below(256), 1, elements);
    } else if (type == 1) {
      length = 4 + length % 8;
      append_number(offset / 256 * 32 + (length - 4) * 4 + 1 + offset % 256 * 256, 2, elements);
    } else {
      append_number((length - 1) * 4 + type + offset * 256, type == 2 ? 3 : 5, elements);
    }
    size += length;
  }
  Bytes head;
  append_varint(size, head);
  return std::string(head.view()) + elements;
}

TEST(Snappy, InflatesAsThePlainDecoderDoes) {
  Random random(1);
  size_t refused = 0;
  for (int round = 0; round < 400; ++round) {
    std::string stream = random_stream(random);
    const std::optional<std::string> expected = inflate_plainly(stream);
    ASSERT_TRUE(expected);
    ASSERT_EQ(inflate_quickly(stream), expected) << round;
    ASSERT_FALSE(inflate_quickly(stream.substr(0, random.below(stream.size())))) << round;
    ASSERT_FALSE(inflate_quickly(stream + '\0')) << round;
    stream[random.below(stream.size())] = static_cast<char>(random.below(256));
    ASSERT_EQ(inflate_quickly(stream), inflate_plainly(stream)) << round;
    refused += inflate_plainly(stream) ? 0 : 1;
  }
  EXPECT_GT(refused, 20);
}

TEST(Snappy, RefusesACopyFromNowhere) {
  EXPECT_EQ(inflate_quickly("\x05\x00x\x01\x01"sv), "xxxxx");
  EXPECT_FALSE(inflate_quickly("\x05\x00x\x01\x00"sv));
  EXPECT_FALSE(inflate_quickly("\x05\x00x\x01\x02"sv));
}

TEST(Snappy, StoresBytesAsOneLiteral) {
  for (const size_t size : {1, 61, 70'000}) {
    const std::string bytes(size, 'x');
    Bytes stream;
    store_as_snappy(bytes, stream);
    EXPECT_EQ(inflate_plainly(stream.view()), bytes);
  }
}

std::optional<PageHeader> whole_header(std::string_view bytes) {
  const std::optional<PageHeader> header = take_page_header(bytes);
  return bytes.empty() ? header : std::nullopt;
}

TEST(PageHeader, ReadsBackButNotIfCut) {
  const PageHeader data{PageHeader::kData, INT32_MAX, 70, 0xFFFF'FFF0, 32'768, 8, 3, 4};
  const PageHeader dictionary{PageHeader::kDictionary, 0, 1, std::nullopt, 0, 2};
  for (const PageHeader& header : {data, dictionary}) {
    Bytes bytes;
    append_page_header(header, bytes);
    EXPECT_EQ(whole_header(bytes.view()), header);
    for (size_t size = 0; size < bytes.size(); ++size) {
      std::string_view cut = bytes.view().substr(0, size);
      EXPECT_FALSE(take_page_header(cut)) << size;
    }
  }
}

// A page of the second version, with 3 values and these fields after its 2 bytes of levels.
std::string second_version(std::string_view size, std::string_view fields) {
  return std::string("\x15\x06\x15\x14\x15") + std::string(size) +
         std::string("\x5C\x15\x06\x35\x00\x15\x04"sv) + std::string(fields) + std::string(2, '\0');
}

TEST(PageHeader, SkipsFieldsThatItDoesNotKnow) {
  const PageHeader expected{.type = PageHeader::kDataV2,
                            .uncompressed_size = 10,
                            .stored_size = 9,
                            .values = 3,
                            .encoding = 0,
                            .definition_bytes = 2,
                            .is_compressed = false};
  // False; a struct of a text and a long; a list; a map; an empty one; a double with a far number.
  EXPECT_EQ(whole_header(second_version("\x12",
                                        "\x22\x1C\x18\x02xy\x16\x80\x01\x00\x19\x21\x01\x02"
                                        "\x1B\x01\x58\x07\x01z\x1B\x00\x07\x64zzzzzzzz"sv)),
            expected);
}

TEST(PageHeader, RefusesWhatNoPageCanHave) {
  EXPECT_TRUE(whole_header(second_version("\x04", "")));
  EXPECT_FALSE(whole_header(second_version("\x02", "")));  // smaller than its levels
  EXPECT_FALSE(whole_header(second_version("\x01", "")));  // of a negative size
  EXPECT_FALSE(whole_header(second_version("\x04", std::string(99, '\x3C') + std::string(99, 0))));
  EXPECT_FALSE(whole_header(second_version("\x04", "\x39\xFC\xFF\xFF\xFF\xFF\xFF\x7F")));
}

TEST(PageHeader, HasTheChecksumOfGzip) { EXPECT_EQ(page_checksum("123456789"), 0xCBF4'3926); }

}  // namespace
}  // namespace riffle::parquet
