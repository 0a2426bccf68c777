#include "operators/stored_rows.h"

#include "pipeline/computed_source.h"

namespace riffle {

void StoredRows::Writer::begin_stretch() {
  flush();
  const std::scoped_lock lock(store_.mutex_);
  stretch_ = &store_.stretches_.emplace_back();
}

void StoredRows::Writer::add(std::string_view text, Kind kind) {
  add(text.empty() ? Cell() : Cell{arena.add(text), kind});
}

void StoredRows::Writer::end_row() {
  constexpr size_t kPageSize = size_t{32} << 10;
  ++rows_;
  arena.clear();
  if (bytes_.size() >= kPageSize) flush();
}

void StoredRows::Writer::flush() {
  if (rows_ == 0) return;
  stretch_->push_back({store_.spill_.append(bytes_.view()), std::exchange(rows_, 0)});
  bytes_.clear();
}

class StoredRows::Reader final : public riffle::Reader {
 public:
  Reader(Pages pages, size_t block_size) : pages_(std::move(pages)), block_size_(block_size) {}

  bool next(Batch& batch) override {
    Bytes& packed = batch.storage.raw;
    batch.storage.first_line = line_;
    while (packed.size() < block_size_) {
      const uint64_t rows = pages_(packed);
      if (rows == 0) break;
      line_ += rows;
    }
    return !packed.empty();
  }

  void decode(Batch& batch, Turn& /*turn*/) override {
    Bytes& packed = batch.storage.raw;
    Bytes& text = batch.storage.text;
    const char* from = packed.data();
    for (uint32_t row = 0; from != packed.end(); batch.end_row(row++)) {
      for (size_t column = 0; column < batch.width(); ++column) {
        const Cell cell = take_cell(from);
        text.set_end(copy_padded(text.room(cell.text.size()), cell.text));
        // Only its quotes tell the text \N from no value.
        const bool is_text = cell.quoted && cell.text == "\\N";
        batch.end_field(is_text ? Kind::string : cell.kind, cell.style, cell.highlight);
      }
    }
    packed.clear();
  }

 private:
  Pages pages_;
  size_t block_size_;
  uint64_t line_ = 1;
};

class StoredRows::Rows final : public ComputedSource {
 public:
  Rows(const StoredRows& store, Schema columns, const std::string& name)
      : ComputedSource(name, std::move(columns)), store_(store) {}

  [[nodiscard]] std::unique_ptr<riffle::Reader> open(const ReadRequest& request) const override {
    return std::make_unique<Reader>(store_.pages(), request.block_size);
  }

 private:
  const StoredRows& store_;
};

StoredRows::StoredRows(Context& context)
    : spill_(context, context.budget().streaming_memory() / 4) {}

StoredRows::Pages StoredRows::pages() const {
  if (elsewhere_) return elsewhere_();
  std::vector<Page> all;
  for (const std::vector<Page>& stretch : stretches_) {
    all.insert(all.end(), stretch.begin(), stretch.end());
  }
  return [this, all = std::move(all), next = size_t{0},
          scratch = std::make_shared<Bytes>()](Bytes& out) mutable -> uint64_t {
    if (next == all.size()) return 0;
    scratch->clear();
    out.append(spill_.read(all[next].extent, *scratch));
    return all[next++].rows;
  };
}

std::unique_ptr<Source> StoredRows::as_source(Schema columns, const std::string& name) const {
  return std::make_unique<Rows>(*this, std::move(columns), name);
}

}  // namespace riffle
