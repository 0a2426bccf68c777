#include "packed/inlet.h"

#include "io/blocks.h"
#include "io/input.h"
#include "jobs/inputs.h"
#include "pipeline/ledger.h"
#include "riffle/text.h"
#include "table/values.h"
#include "util/fail.h"

namespace riffle {
namespace {

class CallerInlet final : public Inlet {
 public:
  CallerInlet(const detail::FromCaller& from, Context& context) : from_(from), context_(context) {}

  void open(size_t block_size) override { block_size_ = block_size; }

  bool next(Block& block) override {
    detail::Packed& packed = block.packed;
    packed.clear();
    while (!has_ended_ && packed.footprint() < block_size_) has_ended_ = !from_.add(packed);
    context_.advance(packed.footprint());
    return !packed.keys.empty();
  }

 private:
  const detail::FromCaller& from_;
  Context& context_;
  size_t block_size_ = 0;
  bool has_ended_ = false;
};

class FileInlet final : public Inlet {
 public:
  FileInlet(const detail::FromFile& from, Context& context)
      : from_(from), context_(context), input_(make_input(from.path, context)) {}

  void open(size_t block_size) override {
    Blocks::Request request{.block_size = block_size, .cutter = Blocks::after_last_line};
    if (const size_t size = from_.record_size) {
      request.cutter = [size](std::string_view window, size_t offset) {
        return std::max((offset + window.size()) / size * size, offset) - offset;
      };
    }
    blocks_.emplace(*input_, input_->open(Pass::last), std::move(request), context_);
  }

  void close() override { blocks_.reset(); }

  bool next(Block& block) override {
    block.work.batch.storage.raw.clear();
    return blocks_->next(block.work.batch.storage);
  }

  void decode(Block& block, Turn& /*turn*/) override {
    Batch::Storage& storage = block.work.batch.storage;
    blocks_->load(storage);
    block.packed.clear();
    if (from_.record_size == 0) {
      add_lines(storage, block.packed);
    } else {
      add_binary(storage.raw.view(), block.packed);
    }
  }

  [[nodiscard]] const Input* input() const override { return input_.get(); }

 private:
  void add_lines(const Batch::Storage& storage, detail::Packed& out) const {
    const uint64_t longest = Blocks::Request().max_record;
    std::string_view text = storage.raw.view();
    if (storage.offset == 0 && text.starts_with(kBom)) text.remove_prefix(kBom.size());
    while (!text.empty()) {
      std::string_view line = text.substr(0, text.find('\n'));
      if (line.size() > longest) {
        fail_at({input_->name()}, "{} has a line longer than {}.", input_->name(),
                show_size(longest));
      }
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      if (line.ends_with('\r')) line.remove_suffix(1);
      from_.add(line, out);
    }
  }

  void add_binary(std::string_view bytes, detail::Packed& out) const {
    const size_t size = from_.record_size;
    for (; bytes.size() >= size; bytes.remove_prefix(size)) from_.add(bytes.substr(0, size), out);
    if (!bytes.empty()) {
      fail_at({input_->name()},
              "{} ends {} into a record of {}. It is cut short, or holds records of another type.",
              input_->name(), counted(bytes.size(), "byte"), size);
    }
  }

  const detail::FromFile& from_;
  Context& context_;
  std::unique_ptr<Input> input_;
  std::optional<Blocks> blocks_;
};

class TableInlet final : public Inlet {
 public:
  TableInlet(const detail::FromTable& from, Context& context)
      : from_(from),
        table_(inspect_inputs({&from.path, 1}, from.options, context), from.options, context) {
    if (table_.first_source() == nullptr) return;
    for (const Column& column : from.schema) columns_.push_back(table_.use(column.name));
  }

  void open(size_t block_size) override {
    feed_.emplace(table_, Pass::last, block_size, 0, table_.source_count());
  }

  void close() override { feed_.reset(); }

  bool next(Block& block) override { return feed_->next(block.work); }

  void decode(Block& block, Turn& turn) override {
    feed_->decode(block.work, turn);
    Batch& batch = block.work.batch;
    block.packed.clear();
    block.packed.skipped = batch.omitted.empty + batch.omitted.skipped;
    std::vector<Cell> cells(columns_.size());
    for (size_t row = 0; row < batch.size(); ++row) {
      for (size_t field = 0; field < cells.size(); ++field) cells[field] = cell(batch, row, field);
      const size_t field = from_.add(cells, block.packed);
      if (field == cells.size()) continue;
      batch.reject(row, table_.columns()[columns_[field]].name,
                   fmt::format("{} does not fit the record's field. Mend it, or change the field.",
                               shown(cells[field].text)));
      break;
    }
    refuse_faults(batch);
  }

  [[nodiscard]] const Input* input() const override { return table_.inputs.files.front().get(); }

  [[nodiscard]] bool is_heavy() const override {
    return !table_.inputs.sources.front()->format.traits.streamed;
  }

 private:
  // A field's cell, in the one spelling that the caller's side reads.
  [[nodiscard]] Cell cell(const Batch& batch, size_t row, size_t field) const {
    const Cell cell = batch.cell(row, columns_[field]);
    const Type type = from_.schema[field].type;
    if (is_string(type)) return is_null(cell, from_.options.nulls) ? Cell{""} : cell;
    if (is_missing(cell, from_.options.nulls)) return {""};
    const std::optional<bool> truth =
        type == Type::boolean ? ValueParser::boolean(cell) : std::nullopt;
    return {truth ? (*truth ? "true" : "false") : trim(cell.text), cell.kind};
  }

  const detail::FromTable& from_;
  Table table_;
  std::vector<size_t> columns_;  // the table's column for each field
  std::optional<Feed> feed_;
};

}  // namespace

std::unique_ptr<Inlet> make_inlet(const detail::Origin& origin, Context& context) {
  if (const auto* file = std::get_if<detail::FromFile>(&origin)) {
    return std::make_unique<FileInlet>(*file, context);
  }
  if (const auto* table = std::get_if<detail::FromTable>(&origin)) {
    return std::make_unique<TableInlet>(*table, context);
  }
  return std::make_unique<CallerInlet>(std::get<detail::FromCaller>(origin), context);
}

}  // namespace riffle
