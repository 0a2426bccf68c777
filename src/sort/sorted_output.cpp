#include "sort/sorted_output.h"

#include "sort/sorted_stream.h"
#include "util/varint.h"

namespace riffle {

SortedOutput::SortedOutput(const Keys& keys, bool unique, Writer& writer, size_t threads)
    : keys_(keys),
      unique_(unique),
      has_identity_(unique && keys.has_identity()),
      writer_(writer),
      values_(threads),
      sorted_(threads),
      deduplicator_(has_identity_) {}

const Records& SortedOutput::values(const Work& work, size_t worker) {
  if (!has_identity_) return work.records;
  Records& values = values_[worker];
  values.clear();
  Bytes identity;
  identity.reserve(1);  // even an empty one is copied with its padding
  for (size_t row = 0; row < work.records.size(); ++row) {
    identity.clear();
    keys_.append_identity(work.batch, row, identity);
    append_sized(identity.view(), values.bytes());
    values.bytes().append(work.records[row]);
    values.end_record();
  }
  return values;
}

SortedConsumer SortedOutput::consumer() {
  return [this](Items& sorted, Turn& turn) { write(sorted, turn); };
}

void SortedOutput::write(Items& sorted, Turn& turn) {
  if (unique_) deduplicator_.filter(sorted, turn);
  Records& records = sorted_[turn.worker()];
  gather(sorted, records, [&](const Item& item) {
    std::string_view value = item.value();
    if (has_identity_) take_sized(value);
    return value;
  });
  writer_.write(records, turn);
}

}  // namespace riffle
