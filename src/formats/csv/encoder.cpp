#include "formats/csv/encoder.h"

#include <algorithm>

#include "formats/csv/delimiter.h"
#include "formats/csv/detect.h"
#include "formats/csv/field_writer.h"
#include "formats/csv/parser.h"
#include "formats/csv/redelimiter.h"
#include "formats/csv/value_encoder.h"
#include "formats/csv/vector_encoder.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle::csv {
namespace {

Dialect output_dialect(const WriteRequest& request) {
  const OutputOptions& options = request.options;
  Dialect dialect;
  if (request.like != nullptr) {
    dialect = request.like->dialect;
    if (request.appending) return dialect;
  } else {
    dialect.delimiter = usual_delimiter(request.extension);
  }
  dialect.delimiter = options.delimiter.value_or(dialect.delimiter);
  dialect.line_end = options.line_end.value_or(dialect.line_end);
  dialect.bom |= options.bom;
  if (options.quote_all && !dialect.has_quote()) {
    dialect.quote = dialect.escape = '"';
    dialect.dump = Dump::none;
  }
  check_delimiter(dialect.delimiter, dialect.dump, "--out-delimiter");
  if (dialect.delimiter.holds(dialect.quote) || dialect.delimiter.holds(dialect.escape)) {
    fail_usage("--out-delimiter cannot hold the quote or the escape.");
  }
  return dialect;
}

bool has_derived_column(const Batch& batch) {
  for (size_t column = 0; column < batch.width(); ++column) {
    if (batch.is_derived(column)) return true;
  }
  return false;
}

// Works at the least depth that gives the right bytes: a whole block as it stands, slices of raw
// fields, or value by value.
class CsvEncoder final : public Encoder {
 public:
  explicit CsvEncoder(const WriteRequest& request)
      : schema_(request.schema),
        dialect_(output_dialect(request)),
        fields_(dialect_, request.options, schema_.size(), request.like != nullptr),
        values_(schema_, dialect_, fields_, request.options.date_format),
        has_header_(!request.options.no_header && !request.is_headless()),
        keeps_fields_(request.like != nullptr && !request.options.quote_all &&
                      !request.options.escape_formulas),
        may_merge_(dialect_.delimiter.is_long() || dialect_.has_escape()) {
    line_end_.append(spelling(dialect_.line_end));
  }

  [[nodiscard]] std::string header() const override {
    Bytes line;
    if (dialect_.bom) line.append(kBom);
    if (!has_header_ || schema_.empty()) return std::string(line.view());
    // With no quotes, a header that has no names would be read as an empty row.
    const bool is_nameless =
        std::ranges::all_of(schema_, [](const Column& column) { return column.name.empty(); });
    for (const Column& column : schema_) {
      const Kind kind =
          column.name.empty() && !is_nameless && !dialect_.is_dump() ? Kind::null : Kind::string;
      const Cell name{column.name, kind, column.quoted};
      const char* end = fields_.write(line.room(FieldWriter::room_for(name.text)), name,
                                      fields_.special().occurs_in(name.text));
      if (end == nullptr) fail("the column name {}", unquotable(name));
      line.set_end(end);
      line.append(&column == &schema_.back() ? line_end_.view() : values_.separator());
    }
    return std::string(line.view());
  }

  [[nodiscard]] InputOptions read_back() const override {
    InputOptions options{.delimiter = dialect_.delimiter,
                         .dialect = dialect_.dump,
                         .skip = 0,
                         .no_header = !has_header_,
                         .keep_empty_rows = true};
    if (dialect_.is_dump()) {
      options.header = has_header_;
    } else {
      options.quote = dialect_.quote;
      options.escape = dialect_.escape;
    }
    return options;
  }

  [[nodiscard]] bool may_reject() const override {
    return !dialect_.has_quote() && !dialect_.is_dump();
  }
  [[nodiscard]] bool takes_vectors() const override { return !values_.respells_dates(); }

  void encode(Batch& batch, Records& out) const override {
    if (batch.storage.has_vectors && encode_vectors(batch, dialect_, fields_, out)) return;
    batch.spell_vectors();
    const Dialect* dialect = batch.storage.dialect;
    const bool is_alike =
        keeps_fields_ && dialect != nullptr && dialect->spells_fields_like(dialect_);
    if (is_alike && batch.is_unshaped()) {
      if (!borrow_block(batch, out)) copy_rows(batch, out);
    } else if (is_alike && !dialect_.space_after_delimiter && schema_.size() > 1 &&
               !has_derived_column(batch)) {
      copy_fields(batch, out);
    } else if (!redelimit(batch, dialect_, fields_, out)) {
      values_.encode(batch, out);
    }
  }

 private:
  bool borrow_block(const Batch& batch, Records& out) const {
    if (batch.size() == 0) return true;
    const char* text = batch.storage.raw.data();
    const uint32_t* bounds = batch.storage.bounds.data();
    const auto width = static_cast<uint32_t>(schema_.size());
    const auto line_end_size = static_cast<uint32_t>(line_end_.size());
    const char line_end = line_end_[0];
    const uint32_t gap = batch.storage.gap();
    const uint32_t begin = batch.storage.rows[0].raw_begin;
    uint32_t* ends = out.borrow(text + begin, batch.size()).data();
    uint32_t previous_end = begin;
    for (const Batch::Row& row : batch.storage.rows) {
      const uint32_t fields_end = bounds[row.first + row.count] - gap;
      if (row.raw_begin != previous_end || row.count != width || fields_end == row.raw_begin ||
          fields_end + line_end_size != row.raw_end || text[fields_end] != line_end) {
        out.clear();
        return false;
      }
      previous_end = row.raw_end;
      *ends++ = row.raw_end - begin;
    }
    return true;
  }

  void copy_rows(Batch& batch, Records& out) const {
    const std::string& delimiter = dialect_.delimiter.text();
    Bytes& bytes = out.bytes();
    for (size_t i = 0; i < batch.size(); ++i) {
      const Batch::Row row = batch.storage.rows[i];
      const uint32_t* const last = batch.storage.bounds.data() + row.first + row.count - 1;
      const uint32_t size = last[1] - dialect_.delimiter.size() - row.raw_begin;
      char* to =
          copy_padded(bytes.room(size + 4), {batch.storage.raw.data() + row.raw_begin, size});
      if (size == 0 && schema_.size() == 1) to = fields_.write(to, {}, false);
      if (row.count < schema_.size()) {
        bytes.set_end(to);
        if (may_merge_) part_from_delimiter(batch, i, row.count - 1, bytes);
        for (size_t column = row.count; column < schema_.size(); ++column) bytes.append(delimiter);
        to = bytes.room(line_end_.size());
      }
      end_record(to, out);
    }
  }

  void copy_fields(Batch& batch, Records& out) const {
    const char* const text = batch.storage.raw.data();
    const std::span<const int32_t> columns = batch.columns();
    const char delimiter = dialect_.delimiter.front();
    const uint32_t gap = dialect_.delimiter.size();
    const bool may_merge = may_merge_;
    // Fields that stay neighbours are copied as one.
    std::vector<uint32_t> neighbours(columns.size(), 1);
    for (size_t column = columns.size() - 1; column-- > 0;) {
      if (!may_merge && columns[column] >= 0 && columns[column + 1] == columns[column] + 1) {
        neighbours[column] += neighbours[column + 1];
      }
    }
    const std::vector<Bytes> constants = encode_constants(batch);
    Bytes& bytes = out.bytes();
    for (size_t i = 0; i < batch.size(); ++i) {
      const Batch::Row row = batch.storage.rows[i];
      const uint32_t* const bounds = batch.storage.bounds.data() + row.first;
      for (size_t column = 0, count = 0; column < columns.size(); column += count) {
        const auto field = static_cast<uint32_t>(columns[column]);
        count = field < row.count ? std::min(neighbours[column], row.count - field) : 1;
        const std::string_view value =
            field < row.count ? std::string_view(text + bounds[field],
                                                 bounds[field + count] - gap - bounds[field])
                              : constants[column].view();
        char* to = copy_padded(bytes.room(value.size() + 2), value);
        if (may_merge) [[unlikely]] {
          bytes.set_end(to);
          if (field == row.count - 1) part_from_delimiter(batch, i, column, bytes);
          bytes.set_end(copy_padded(bytes.room(gap), values_.separator()));
        } else {
          *to = delimiter;
          bytes.set_end(to + 1);
        }
      }
      end_record(bytes.end() - gap, out);
    }
  }

  // `out` ends in a copy of a row's last field, which a delimiter is to follow. If the two would
  // merge, as a| and || do, the field is written anew.
  void part_from_delimiter(Batch& batch, size_t row, size_t column, Bytes& out) const {
    const Batch::Row& record = batch.storage.rows[row];
    const std::string_view field = raw_field(
        batch.storage.raw.view(), &batch.storage.bounds[record.first + record.count - 1], dialect_);
    const bool ends_in_escape = dialect_.has_escape() && field.ends_with(dialect_.escape);
    if (!ends_in_escape && !runs_into(field, dialect_.delimiter)) return;
    const Cell cell = batch.cell(row, column);
    out.resize(out.size() - field.size());
    if (const char* end = fields_.write(out.room(FieldWriter::room_for(cell.text)), cell, true)) {
      out.set_end(end);
    } else {
      batch.reject(row, schema_[column].name, unquotable(cell));
    }
  }

  // The field for each column where a row has none of its own.
  std::vector<Bytes> encode_constants(Batch& batch) const {
    std::vector<Bytes> constants(schema_.size());
    for (size_t column = 0; column < constants.size(); ++column) {
      const bool is_constant = batch.is_constant(column) && batch.size() > 0;
      const Cell cell = is_constant ? batch.cell(0, column) : Cell();
      const char* end = fields_.write(constants[column].room(FieldWriter::room_for(cell.text)),
                                      cell, fields_.special().occurs_in(cell.text));
      if (end == nullptr) fail("the value {}", unquotable(cell));
      constants[column].set_end(end);
    }
    return constants;
  }

  void end_record(char* to, Records& out) const {
    std::memcpy(to, line_end_.data(), 2);
    out.bytes().set_end(to + line_end_.size());
    out.end_record();
  }

  Schema schema_;
  Dialect dialect_;
  FieldWriter fields_;
  ValueEncoder values_;
  Bytes line_end_;
  bool has_header_;
  bool keeps_fields_;
  bool may_merge_;  // the end of a raw field, with a delimiter that is put after it
};

}  // namespace

std::unique_ptr<Encoder> make_encoder(const WriteRequest& request) {
  return std::make_unique<CsvEncoder>(request);
}

}  // namespace riffle::csv
