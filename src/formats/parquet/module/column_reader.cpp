#include "formats/parquet/module/column_reader.h"

#include <arrow/memory_pool.h>
#include <parquet/column_reader.h>
#include <parquet/encoding.h>

#include <algorithm>
#include <utility>

#include "formats/parquet/module/vector_builder.h"

namespace riffle::parquet {
namespace {

const uint8_t* as_unsigned(std::string_view bytes) {
  return reinterpret_cast<const uint8_t*>(bytes.data());
}

template <class Physical>
class TypedReader final : public ColumnReader {
 public:
  TypedReader(PageQueue& pages, const pq::ColumnDescriptor& column, const Storage& storage)
      : pages_(pages),
        column_(column),
        is_text_(storage.form == Storage::Form::text && storage.width == 0),
        builder_(storage) {}

  void start() override {
    if (pages_.is_at_dictionary()) next_page();
  }

  [[nodiscard]] const Texts& dictionary() const override { return builder_.dictionary().texts; }

  bool read(size_t rows, Vector& out) override {
    builder_.begin(out);
    present_.resize(rows);
    for (size_t done = 0; done < rows;) {
      while (left_in_page_ == 0) next_page();
      const size_t count = std::min(rows - done, left_in_page_);
      if (const size_t values = read_levels({present_.data() + done, count}))
        read_values(values, out);
      left_in_page_ -= count;
      done += count;
    }
    return builder_.end(present_, out);
  }

 private:
  using Decoder = pq::TypedDecoder<Physical>;

  void next_page() {
    page_ = pages_.take();
    const PageHeader& header = page_.header;
    const std::string_view bytes = page_.bytes();
    if (header.type == PageHeader::kDictionary) return read_dictionary();
    int level_bytes = header.repetition_bytes + header.definition_bytes;
    if (is_optional() && header.type == PageHeader::kData) {
      level_bytes = levels_.SetData(encoding_of(header.definition_encoding), 1, header.values,
                                    as_unsigned(bytes), header.uncompressed_size);
    } else if (is_optional()) {
      levels_.SetDataV2(header.definition_bytes, 1, header.values,
                        as_unsigned(bytes) + header.repetition_bytes);
    }
    require(level_bytes <= header.uncompressed_size, "a page is cut");
    start_values(encoding_of(header.encoding), bytes.substr(static_cast<size_t>(level_bytes)));
  }

  void read_dictionary() {
    const PageHeader& header = page_.header;
    require(!index_decoder_, "a column has two dictionaries");
    require(header.values <= header.uncompressed_size, "a dictionary is cut");
    const auto plain = pq::MakeTypedDecoder<Physical>(pq::Encoding::PLAIN, &column_, pool_);
    plain->SetData(header.values, as_unsigned(page_.bytes()), header.uncompressed_size);
    builder_.add(decode(*plain, static_cast<size_t>(header.values)), builder_.dictionary());
    index_decoder_ = pq::MakeDictDecoder<Physical>(&column_, pool_);
  }

  void start_values(pq::Encoding::type encoding, std::string_view values) {
    if (is_dictionary_encoding(encoding)) {
      require(index_decoder_ != nullptr, "a column lacks its dictionary");
      decoder_ = index_decoder_;
    } else if (!decoder_ || decoder_->encoding() != encoding) {
      decoder_ = pq::MakeTypedDecoder<Physical>(encoding, &column_, pool_);
    }
    decoder_->SetData(page_.header.values, as_unsigned(values), static_cast<int>(values.size()));
    plain_ = values;
    left_in_page_ = static_cast<size_t>(page_.header.values);
  }

  // Returns how many of the rows have a value.
  size_t read_levels(std::span<int16_t> present) {
    if (!is_optional()) {
      std::ranges::fill(present, int16_t{1});
      return present.size();
    }
    const auto count = static_cast<int>(present.size());
    require(levels_.Decode(count, present.data()) == count, "a page lacks rows");
    uint32_t values = 0;
    uint32_t all_bits = 0;
    for (const int16_t level : present) {
      values += static_cast<uint16_t>(level);
      all_bits |= static_cast<uint16_t>(level);
    }
    require(all_bits <= 1, "a level is out of range");
    return values;
  }

  void read_values(size_t count, Vector& out) {
    if (decoder_ == index_decoder_) {
      const auto wanted = static_cast<int>(count);
      auto* const codes = reinterpret_cast<int32_t*>(builder_.add_codes(count, out));
      require(index_decoder_->DecodeIndices(wanted, codes) == wanted, "a page lacks values");
    } else if (is_text_ && decoder_->encoding() == pq::Encoding::PLAIN) {
      builder_.add_plain_texts(plain_, count, out);
    } else {
      builder_.add(decode(*decoder_, count), out);
    }
  }

  std::span<const typename Physical::c_type> decode(Decoder& decoder, size_t count) {
    values_.resize(count);
    const auto wanted = static_cast<int>(count);
    require(decoder.Decode(values_.data(), wanted) == wanted, "a page lacks values");
    return values_;
  }

  [[nodiscard]] bool is_optional() const { return column_.max_definition_level() > 0; }

  arrow::MemoryPool* pool_ = arrow::system_memory_pool();
  PageQueue& pages_;
  const pq::ColumnDescriptor& column_;
  bool is_text_;
  VectorBuilder builder_;

  Page page_;
  size_t left_in_page_ = 0;
  pq::LevelDecoder levels_;
  std::shared_ptr<pq::DictDecoder<Physical>> index_decoder_;
  std::shared_ptr<Decoder> decoder_;  // of this page
  Buffer<typename Physical::c_type> values_;
  std::string_view plain_;  // what is left of its values, if they are plain text
  Buffer<int16_t> present_;
};

class CountingReader final : public ColumnReader {
 public:
  CountingReader(int64_t first, int64_t step) : next_(first), step_(step) {}

  void start() override {}

  [[nodiscard]] const Texts& dictionary() const override { return dictionary_; }

  bool read(size_t rows, Vector& out) override {
    out.reset({Vector::Form::decimal, Kind::number});
    out.numbers.resize(rows);
    for (int64_t& number : out.numbers) {
      number = static_cast<int64_t>(std::exchange(next_, next_ + step_));
    }
    return false;
  }

 private:
  Int128 next_;
  int64_t step_;
  Texts dictionary_;
};

}  // namespace

std::unique_ptr<ColumnReader> ColumnReader::counting(int64_t first, int64_t step) {
  return std::make_unique<CountingReader>(first, step);
}

std::unique_ptr<ColumnReader> ColumnReader::open(PageQueue& pages,
                                                 const pq::ColumnDescriptor& column,
                                                 const Storage& storage) {
  const auto open_as = [&]<class Physical>(Physical) -> std::unique_ptr<ColumnReader> {
    return std::make_unique<TypedReader<Physical>>(pages, column, storage);
  };
  switch (storage.physical) {
    case pq::Type::BOOLEAN:
      return open_as(pq::BooleanType());
    case pq::Type::INT32:
      return open_as(pq::Int32Type());
    case pq::Type::INT64:
      return open_as(pq::Int64Type());
    case pq::Type::INT96:
      return open_as(pq::Int96Type());
    case pq::Type::FLOAT:
      return open_as(pq::FloatType());
    case pq::Type::DOUBLE:
      return open_as(pq::DoubleType());
    case pq::Type::FIXED_LEN_BYTE_ARRAY:
      return open_as(pq::FLBAType());
    default:
      return open_as(pq::ByteArrayType());
  }
}

}  // namespace riffle::parquet
