#include "formats/parquet/module/vector_builder.h"

#include "formats/parquet/module/pages.h"
#include "formats/parquet/module/record.h"
#include "table/vectors.h"

namespace riffle::parquet {
namespace {

// Moves the values to the rows that are present, and gives the others `null`.
template <class T>
void spread(Buffer<T>& buffer, std::span<const int16_t> present, T null) {
  size_t count = buffer.size();
  buffer.resize(present.size());
  T* const values = buffer.data();
  for (size_t row = present.size(); row > count;) {
    --row;
    count -= static_cast<size_t>(present[row]);
    values[row] = present[row] != 0 ? values[count] : null;
  }
}

void spread(Texts& texts, std::span<const int16_t> present) {
  size_t count = texts.size();
  texts.offsets.resize(present.size() + 1);
  for (size_t row = present.size(); row > count; --row) {
    texts.offsets[row] = texts.offsets[count];
    count -= static_cast<size_t>(present[row - 1]);
  }
}

// A copy of a dictionary, with a null as its last entry.
std::shared_ptr<const Vector> with_null_entry(const Vector& dictionary) {
  auto copy = std::make_shared<Vector>();
  copy->type = dictionary.type;
  copy->numbers.append(dictionary.numbers.data(), dictionary.numbers.size());
  if (copy->type.form != Vector::Form::text) copy->numbers.push_back(0);
  copy->texts.bytes.append(dictionary.texts.bytes.view());
  copy->texts.offsets.append(dictionary.texts.offsets.data() + 1, dictionary.size());
  copy->texts.offsets.push_back(copy->texts.offsets.back());
  copy->present.resize(dictionary.size());
  std::ranges::fill(copy->present, uint8_t{1});
  copy->present.push_back(0);
  return copy;
}

}  // namespace

VectorBuilder::VectorBuilder(const Storage& storage)
    : type_(storage.vector_type()),
      width_(storage.width),
      is_unsigned_(storage.form == Storage::Form::unsigned_integer),
      speller_(storage) {
  dictionary_->type = type_;
}

int64_t VectorBuilder::number_of(const pq::FixedLenByteArray& value) const {
  uint64_t bits = 0;
  for (size_t i = 0; i < width_; ++i) bits = bits << 8 | value.ptr[i];
  const size_t unused = 64 - 8 * width_;
  return static_cast<int64_t>(bits << unused) >> unused;
}

void VectorBuilder::add_plain_texts(std::string_view& page, size_t count, Vector& out) {
  look_up_codes(out);
  const char* from = page.data();
  const char* const end = from + page.size();
  Texts& texts = out.texts;
  char* to = texts.room(page.size());
  const char* const base = texts.bytes.data();
  uint32_t* offset = texts.offsets.room(count);
  // Each length is loaded ahead of the copy before it, which that load would otherwise wait for.
  for (size_t next = load<uint32_t>(from); count > 0; --count) {
    require(sizeof(uint32_t) + next <= static_cast<size_t>(end - from), "a page lacks values");
    const std::string_view text(from + sizeof(uint32_t), next);
    from = text.data() + text.size();
    next = load<uint32_t>(from);
    to = copy_padded(to, text);
    *offset++ = static_cast<uint32_t>(to - base);
  }
  texts.bytes.set_end(to);
  texts.offsets.set_end(offset);
  page = {from, end};
}

uint32_t* VectorBuilder::add_codes(size_t count, Vector& out) {
  out.codes.resize(out.codes.size() + count);
  return out.codes.end() - count;
}

bool VectorBuilder::end(std::span<const int16_t> present, Vector& out) {
  if (out.size() == 0 && !out.codes.empty() && can_share_dictionary()) {
    check_codes(out);
    out.dictionary = dictionary_;
    if (out.codes.size() < present.size()) {
      if (!with_null_) with_null_ = with_null_entry(*dictionary_);
      out.dictionary = with_null_;
      spread(out.codes, present, static_cast<uint32_t>(dictionary_->size()));
    }
    return speller_.has_met_misfit();
  }
  look_up_codes(out);
  if (has_misfit(out.numbers)) {
    speller_.spell(std::span<const int64_t>(out.numbers), out.texts);
    out.type = {.kind = type_.kind};
  }
  if (out.size() < present.size()) {
    out.present.resize(present.size());
    std::ranges::copy(present, out.present.data());
    if (out.type.form == Vector::Form::text) {
      spread(out.texts, present);
    } else {
      spread(out.numbers, present, int64_t{0});
    }
  }
  return out.type.form == Vector::Form::text && speller_.has_met_misfit();
}

void VectorBuilder::check_codes(const Vector& out) const {
  // Only a code that is out of range has its top bit set, or sets that of the difference.
  const auto last = static_cast<uint32_t>(dictionary_->size() - 1);
  uint32_t bits = 0;
  for (const uint32_t code : out.codes) bits |= code | (last - code);
  require(bits >> 31 == 0, "a value is not in its dictionary");
}

// A writer goes on with plain pages once its dictionary is full, so a vector may start with codes.
void VectorBuilder::look_up_codes(Vector& out) const {
  if (out.codes.empty()) return;
  check_codes(out);
  if (type_.form != Vector::Form::text) {
    const int64_t* const entries = dictionary_->numbers.data();
    int64_t* to = out.numbers.room(out.codes.size());
    for (const uint32_t code : out.codes) *to++ = entries[code];
    out.numbers.set_end(to);
  } else {
    for (const uint32_t code : out.codes) {
      const std::string_view text = dictionary_->texts[code];
      out.texts.bytes.set_end(copy_padded(out.texts.room(text.size()), text));
      out.texts.offsets.push_back(static_cast<uint32_t>(out.texts.bytes.size()));
    }
  }
  out.codes.clear();
}

// Numbers that repeat little are not worth spelling in advance.
bool VectorBuilder::can_share_dictionary() {
  constexpr size_t kMostNumbers = 8192;
  if (type_.form == Vector::Form::text) return true;
  if (sharing_ == Sharing::undecided) {
    const bool shares = dictionary_->size() <= kMostNumbers && !has_misfit(dictionary_->numbers);
    if (shares) spell_numbers(type_, dictionary_->numbers, dictionary_->texts);
    sharing_ = shares ? Sharing::yes : Sharing::no;
  }
  return sharing_ == Sharing::yes;
}

bool VectorBuilder::has_misfit(std::span<const int64_t> numbers) const {
  if (type_.kind != Kind::date) return false;
  const std::pair<int64_t, int64_t> limits = limits_of(type_);
  return std::ranges::any_of(
      numbers, [&](int64_t number) { return number < limits.first || number > limits.second; });
}

}  // namespace riffle::parquet
