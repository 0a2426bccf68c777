#include "formats/fixed/encoder.h"

#include <algorithm>

#include "formats/fixed/arrangement.h"
#include "formats/fixed/field_writer.h"
#include "formats/fixed/mainframe/encoder.h"
#include "formats/fixed/mainframe/source.h"
#include "formats/fixed/source.h"
#include "simd/marks.h"
#include "util/fail.h"

namespace riffle::fixed {
namespace {

[[noreturn]] void fail_without_layout() {
  fail_usage("fixed width needs its columns. Name them with --out-layout FILE.");
}

class FixedEncoder final : public Encoder {
 public:
  // Records that were read in `kept` are written as they are, unless their columns have changed.
  FixedEncoder(const WriteRequest& request, Arrangement arrangement, const Layout* kept,
               Widths widths, Context& context)
      : options_(request.options),
        input_(request.input),
        layout_(std::move(arrangement.layout)),
        kept_(kept),
        ruler_(widths, options_.encoding, context),
        changes_line_ends_(request.appending || options_.line_end) {
    if (request.like != nullptr) dialect_ = request.like->dialect;
    if (!request.appending) {
      dialect_.line_end = options_.line_end.value_or(dialect_.line_end);
      dialect_.has_line_ends |= options_.line_end.has_value();
    }
    dialect_.bom = (dialect_.bom || options_.bom) && !request.appending;
    line_end_ = dialect_.has_line_ends ? spelling(dialect_.line_end) : "";
    if (request.schema.empty()) return;
    for (const size_t index : layout_.by_start()) {
      const Field& field = layout_.fields[index];
      const size_t column = arrangement.columns[index].value_or(index);
      slots_.push_back({field, column, {field, request.schema[column], input_.nulls}});
    }
  }

  [[nodiscard]] std::string header() const override {
    return std::string(dialect_.bom ? kBom : "");
  }

  [[nodiscard]] InputOptions read_back() const override {
    return {.keep_empty_rows = true,
            .layout = kept_ != nullptr ? input_.layout : options_.layout,
            .widths = input_.widths,
            .no_line_ends = !dialect_.has_line_ends,
            .pad_short_lines = true,
            .nulls = input_.nulls};
  }

  void encode(Batch& batch, Records& out) const override {
    const auto* source = dynamic_cast<const FixedSource*>(&batch.source());
    if (source != nullptr && &source->layout == kept_ && batch.is_unshaped()) {
      copy_records(*source, batch, out);
      return;
    }
    const Marks marks(batch.storage.fields(),
                      {.bytes = {'\n', '\r', '\n', '\r'}, .non_ascii = true});
    Bytes scratch;
    for (size_t row = 0; row < batch.size(); ++row) {
      uint32_t position = 0;
      for (const Slot& slot : slots_) {
        pad(slot.field.start - std::exchange(position, slot.field.end()), out.bytes());
        write_field(slot, batch, row, marks, scratch, out.bytes());
      }
      out.bytes().append(line_end_);
      out.end_record();
    }
  }

 private:
  struct Slot {
    const Field& field;
    size_t column;
    FieldWriter writer;
  };

  static void pad(size_t count, Bytes& out) {
    out.set_end(std::fill_n(out.room(count), count, ' '));
  }

  void copy_records(const FixedSource& source, const Batch& batch, Records& out) const {
    const bool has_line_ends = source.dialect.has_line_ends;
    const bool is_verbatim = !changes_line_ends_ && !batch.storage.is_last;
    if (is_verbatim && borrow_raw_records(batch, out)) return;
    Bytes& bytes = out.bytes();
    for (size_t row = 0; row < batch.size(); ++row) {
      const std::string_view raw = batch.raw(row);
      const std::string_view record = has_line_ends ? without_line_end(raw) : raw;
      const bool keeps_line_end =
          !changes_line_ends_ && has_line_ends && raw.ends_with(source.dialect.last_of_line());
      bytes.append(keeps_line_end ? raw : record);
      if (!dialect_.has_line_ends) {
        const size_t length = source.ruler(source.widths.value_or(Widths::bytes)).measure(record);
        pad(kept_->length - std::min<size_t>(length, kept_->length), bytes);
      }
      if (!keeps_line_end) bytes.append(line_end_);
      out.end_record();
    }
  }

  void write_field(const Slot& slot, Batch& batch, size_t row, const Marks& marks, Bytes& scratch,
                   Bytes& out) const {
    const Field& field = slot.field;
    const Cell cell = batch.cell(row, slot.column);
    const std::optional<std::string_view> text = slot.writer.spell(cell, scratch);
    if (!text) {
      batch.reject(row, field.column.name, slot.writer.complaint(cell));
      return;
    }
    const bool is_plain = !marks.any_in(*text);
    if (!is_plain && dialect_.has_line_ends && std::ranges::any_of(*text, is_line_end)) {
      batch.reject(row, field.column.name,
                   fmt::format("{} holds a line end, which would cut the record in two. Remove it.",
                               shown(*text)));
      return;
    }
    const size_t length = is_plain ? text->size() : ruler_.measure(*text);
    if (length > field.length) {
      batch.reject(
          row, field.column.name,
          fmt::format("{} needs {}, and the column has {}. Shorten it, or lengthen the column.",
                      shown(*text),
                      counted(length, ruler_.widths() == Widths::bytes ? "byte" : "character"),
                      field.length));
      return;
    }
    if (field.aligns_right) pad(field.length - length, out);
    out.append(*text);
    if (!field.aligns_right) pad(field.length - length, out);
  }

  const OutputOptions& options_;
  const InputOptions& input_;
  Layout layout_;
  const Layout* kept_;
  Ruler ruler_;
  bool changes_line_ends_;
  Dialect dialect_;
  std::string_view line_end_;
  std::vector<Slot> slots_;
};

std::unique_ptr<Encoder> make_text_encoder(const WriteRequest& request, Arrangement arrangement,
                                           const Layout* kept, Context& context) {
  const auto* like = dynamic_cast<const FixedSource*>(request.like);
  const std::optional<Widths> seen = like != nullptr ? like->widths : std::nullopt;
  const Widths widths = request.input.widths.value_or(seen.value_or(Widths::characters));
  if (request.appending && like != nullptr && !like->first_line_fits) {
    fail_at(
        {like->input.name(), 1},
        "cannot append to {}, as its first line does not have the layout's length, {}. Write to "
        "another file.",
        like->input.name(), like->layout.length);
  }
  return std::make_unique<FixedEncoder>(request, std::move(arrangement), kept, widths, context);
}

const Layout& layout_of_first(const WriteRequest& request) {
  if (const auto* first = dynamic_cast<const FixedSource*>(request.first)) return first->layout;
  if (const auto* first = dynamic_cast<const MainframeSource*>(request.first)) return first->layout;
  fail_without_layout();
}

}  // namespace

std::unique_ptr<Encoder> make_encoder(const WriteRequest& request, Context& context) {
  if (!request.options.layout.empty()) {
    Arrangement arrangement = arrange_by_out_layout(request, context);
    return arrangement.layout.is_mainframe() || request.input.rdw
               ? make_mainframe_encoder(request, std::move(arrangement), context)
               : make_text_encoder(request, std::move(arrangement), nullptr, context);
  }
  const Layout& layout = layout_of_first(request);
  const bool is_whole = has_all_columns(layout, request);
  if (request.options.append && !is_whole) {
    fail_usage(
        "to append some of the columns, give the layout of the file that they join with "
        "--out-layout.");
  }
  if (!request.first->has_binary_records)
    return make_text_encoder(request, arrange_side_by_side(layout, request), &layout, context);
  return make_mainframe_encoder(request,
                                is_whole ? Arrangement{layout, request.origins, &layout}
                                         : arrange_side_by_side(layout, request),
                                context);
}

std::vector<Type> layout_types(const WriteRequest& request, Context& context) {
  if (request.options.layout.empty()) return {};
  const Layout& layout = load_layout(request.options.layout, request.input, context);
  const std::vector<std::optional<size_t>> columns = match_columns(layout, request);
  std::vector<Type> types(request.schema.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    if (const std::optional<size_t> column = columns[i])
      types[*column] = layout.fields[i].column.type;
  }
  return types;
}

void describe_existing(const JobOptions& job, InputOptions& existing) {
  const bool keeps_layout = job.output.layout.empty();
  existing.layout = keeps_layout ? job.input.layout : job.output.layout;
  existing.widths = job.input.widths;
  existing.rdw = job.input.rdw;
  existing.floats = job.input.floats;
  existing.byte_order = job.input.byte_order;
  existing.no_line_ends = keeps_layout && job.input.no_line_ends;
  if (existing.layout.empty()) fail_without_layout();
}

}  // namespace riffle::fixed
