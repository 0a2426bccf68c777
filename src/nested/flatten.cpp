#include "nested/flatten.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "nested/fields.h"
#include "nested/flat_fields.h"
#include "nested/reshaped_source.h"
#include "util/pool.h"

namespace riffle::nested {
namespace {

constexpr size_t kUsualWidth = 100;

class FlatSource final : public ReshapedSource {
 public:
  FlatSource(std::unique_ptr<Source> source, std::vector<FlatField> flat_fields)
      : ReshapedSource(std::move(source)), fields(std::move(flat_fields)) {
    schema.clear();
    for (const FlatField& field : fields) {
      const Column& whole = inner().schema[field.path.column];
      schema.push_back(as_column(field.has_fields ? nullptr : find_field(whole, field.path.keys),
                                 name_of_field(whole.name, field.path.keys)));
    }
  }

  [[nodiscard]] std::unique_ptr<Reader> open(const ReadRequest& request) const override;

  const std::vector<FlatField> fields;
};

// Flattens the rows of one batch.
class Flattener {
 public:
  Flattener(const FlatSource& source, const std::vector<bool>& used) : source_(source) {
    for (size_t i = 0; i < source.fields.size(); ++i) {
      const FlatField& field = source.fields[i];
      Part& part = parts_.emplace_back(Part{.is_used = used[i]});
      if (!used[i] || (field.path.keys.empty() && !field.has_fields)) continue;
      const std::string name = std::to_string(field.path.column);
      part.top = &walker_.want(walker_.root(), {&name, 1});
      part.key = &walker_.want(*part.top, field.path.keys);
    }
  }

  void add_row(const Batch& from, size_t row, Batch& to) {
    const Key* last_top = nullptr;
    bool is_object = false;
    for (size_t i = 0; i < parts_.size(); ++i) {
      const Part& part = parts_[i];
      const FlatField& field = source_.fields[i];
      Cell cell = part.is_used ? from.cell(row, field.path.column) : Cell();
      if (part.top != nullptr) {
        if (std::exchange(last_top, part.top) != part.top) is_object = read(cell, i);
        if (is_object) cell = typed_cell(walker_, *part.key, source_.schema[i].type, scratch_);
        const bool is_elsewhere = field.has_fields && holds_object(cell);
        if (is_elsewhere || (!is_object && part.key != part.top)) cell = {};
      }
      add_cell(to, cell);
    }
    const Batch::Row& record = from.storage.rows[row];
    to.end_row(record.line, to.storage.raw.view().substr(record.raw_begin, from.raw(row).size()));
    if (!fault_) return;
    to.reject(row, fault_->column, std::move(fault_->reason));
    fault_.reset();
  }

 private:
  struct Part {
    bool is_used = false;
    Key* top = nullptr;  // null if the cell is taken whole
    const Key* key = nullptr;
  };

  static bool holds_object(const Cell& cell) {
    return cell.kind == Kind::json && cell.text.starts_with('{');
  }

  bool read(const Cell& cell, size_t field) {
    if (!holds_object(cell)) return false;
    Key& top = *parts_[field].top;
    if (walker_.read(cell.text, top)) return true;
    const Column& column = source_.inner().schema[source_.fields[field].path.column];
    if (!fault_) fault_ = explain_unread(column.name, cell.text, walker_, top);
    return false;
  }

  const FlatSource& source_;
  Walker walker_{Walker::Learns::nothing};
  std::vector<Part> parts_;
  Bytes scratch_;
  std::optional<Fault> fault_;
};

class FlatReader final : public Reader {
 public:
  FlatReader(const FlatSource& source, const ReadRequest& request)
      : source_(source), used_(request.used) {
    // A record may have few of the fields, and then grows with their number.
    ReadRequest inner = inner_request(request);
    inner.block_size = request.block_size / (source.fields.size() / kUsualWidth + 1) + 1;
    inner.used.resize(source.inner().schema.size());
    for (size_t i = 0; i < used_.size(); ++i) {
      if (used_[i]) inner.used[source.fields[i].path.column] = true;
    }
    reader_ = source.inner().open(inner);
  }

  bool next(Batch& batch) override {
    batch.reset(source_.inner(), source_.inner().schema.size());
    return reader_->next(batch);
  }

  void decode(Batch& batch, Turn& turn) override {
    reader_->decode(batch, turn);
    batch.remove_rejected();
    batch.spell_vectors();
    const auto lease = spares_.lease();
    if (!lease->flattener) lease->flattener.emplace(source_, used_);
    Batch& flat = lease->batch;
    flat.reset(source_, source_.schema.size());
    take_over_accounts(batch, flat);
    for (size_t row = 0; row < batch.size(); ++row) lease->flattener->add_row(batch, row, flat);
    std::swap(batch, flat);
  }

 private:
  // Rows keep their lines and their raw text.
  static void take_over_accounts(Batch& from, Batch& to) {
    to.storage.raw.append(from.storage.raw.view());
    to.storage.file_lines.swap(from.storage.file_lines);
    to.storage.first_line = from.storage.first_line;
    to.storage.offset = from.storage.offset;
    to.storage.is_last = from.storage.is_last;
    to.faults.swap(from.faults);
    to.deferred.swap(from.deferred);
    to.may_defer = from.may_defer;
    to.omitted = from.omitted;
    to.padded = from.padded;
    to.first_padded_line = from.first_padded_line;
    to.source_number = from.source_number;
  }

  struct Spare {
    Batch batch;
    std::optional<Flattener> flattener;
  };

  const FlatSource& source_;
  std::vector<bool> used_;
  std::unique_ptr<Reader> reader_;
  Pool<Spare> spares_{SIZE_MAX};  // one for each thread that takes part
};

// Has the inner source find the fields as it reads, so that no object is walked twice.
class PathReader final : public Reader {
 public:
  PathReader(const FlatSource& source, const ReadRequest& request)
      : columns_(source.fields.size(), Batch::kAbsent) {
    ReadRequest inner = inner_request(request);
    inner.used.resize(source.inner().schema.size());
    for (size_t i = 0; i < columns_.size(); ++i) {
      const FieldPath& path = source.fields[i].path;
      if (!request.used[i]) continue;
      if (path.keys.empty()) {
        columns_[i] = static_cast<int32_t>(path.column);
        inner.used[path.column] = true;
      } else {
        columns_[i] = static_cast<int32_t>(inner.used.size() + inner.paths.size());
        inner.paths.push_back(path);
      }
    }
    reader_ = source.inner().open(inner);
  }

  bool next(Batch& batch) override { return reader_->next(batch); }

  void decode(Batch& batch, Turn& turn) override {
    reader_->decode(batch, turn);
    batch.set_columns(columns_, {});
  }

 private:
  std::vector<int32_t> columns_;
  std::unique_ptr<Reader> reader_;
};

std::unique_ptr<Reader> FlatSource::open(const ReadRequest& request) const {
  // A field that holds both objects and other values must tell them apart, which a path does not.
  if (inner().follows_paths() && fields.size() <= kUsualWidth &&
      std::ranges::none_of(fields, &FlatField::has_fields)) {
    return std::make_unique<PathReader>(*this, request);
  }
  return std::make_unique<FlatReader>(*this, request);
}

}  // namespace

bool flatten(std::unique_ptr<Source>& source, const InputOptions& options, Context& context) {
  std::vector<FlatField> fields = find_flat_fields(*source, options, context);
  if (fields.empty()) return false;
  source = std::make_unique<FlatSource>(std::move(source), std::move(fields));
  return true;
}

}  // namespace riffle::nested
