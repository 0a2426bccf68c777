#include "formats/fixed/mainframe/encoder.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "formats/fixed/mainframe/record_builder.h"
#include "formats/fixed/mainframe/source.h"
#include "util/fail.h"

namespace riffle::fixed {
namespace {

// The source whose ways the output keeps: the file that it joins, or an input in its layout.
const MainframeSource* model_of(const WriteRequest& request, const Arrangement& arrangement) {
  const auto* model =
      dynamic_cast<const MainframeSource*>(request.appending ? request.like : request.first);
  const bool is_kept = model != nullptr && (request.appending || request.options.layout.empty() ||
                                            &model->layout == arrangement.original);
  return is_kept ? model : nullptr;
}

Framing choose_framing(const WriteRequest& request, const Layout& layout,
                       const MainframeSource* model, const CodePage& page) {
  using enum Framing::Style;
  if (request.appending && model != nullptr) return model->framing;
  if (request.input.rdw) {
    if (request.options.line_end)
      fail_usage("with --rdw, records have no line ends. Leave out --line-end.");
    return {descriptors, layout};
  }
  const bool is_text = !layout.is_copybook && layout.is_text();
  const bool has_lines = model != nullptr ? model->framing.style() == lines : is_text;
  if (!has_lines && !request.options.line_end) return {back_to_back, layout};
  if (model != nullptr && !request.options.line_end && model->platform.page.is_like(page))
    return {lines, layout, model->framing.line_end()};
  std::string line_end;
  for (const char c : spelling(request.options.line_end.value_or(LineEnd::lf)))
    line_end += page.byte_of(c);
  return {lines, layout, line_end};
}

// COBOL on a PC has signs of its own. Other text with zoned numbers is usually EBCDIC's,
// translated.
Platform::Signs choose_signs(const WriteRequest& request, const Layout& layout,
                             const MainframeSource* model) {
  if (request.options.signs) return *request.options.signs;
  if (model != nullptr && model->signs) return *model->signs;
  return layout.is_copybook ? Platform::Signs::ascii : Platform::Signs::ebcdic;
}

Schema columns_by_field(const Arrangement& arrangement, const Schema& schema) {
  Schema columns;
  for (const std::optional<size_t> column : arrangement.columns)
    columns.push_back(column ? schema[*column] : Column());
  columns.resize(arrangement.layout.fields.size());
  return columns;
}

class MainframeEncoder final : public Encoder {
 public:
  MainframeEncoder(const WriteRequest& request, Arrangement arrangement,
                   const MainframeSource* model, Context& context)
      : input_(request.input),
        layout_path_(request.options.layout.empty() ? input_.layout : request.options.layout),
        arrangement_(std::move(arrangement)),
        layout_(arrangement_.layout),
        platform_(request.options.encoding.empty() && model != nullptr ? model->options.encoding
                                                                       : request.options.encoding,
                  input_, context),
        framing_(choose_framing(request, layout_, model, platform_.page)),
        plan_(layout_, columns_by_field(arrangement_, request.schema),
              {platform_, choose_signs(request, layout_, model), input_.nulls}) {
    note_byte_order(layout_, platform_, input_, context);
    if (request.options.bom) context.note("--bom has no effect on mainframe records.");
  }

  [[nodiscard]] bool applies_encoding() const override { return true; }
  [[nodiscard]] size_t overhead() const override { return layout_.length; }

  [[nodiscard]] InputOptions read_back() const override {
    return {.encoding = platform_.page.name(),
            .keep_empty_rows = true,
            .layout = layout_path_,
            .no_line_ends = framing_.style() == Framing::Style::back_to_back,
            .pad_short_lines = true,
            .rdw = input_.rdw,
            .floats = input_.floats,
            .byte_order = input_.byte_order,
            .nulls = input_.nulls};
  }

  void encode(Batch& batch, Records& out) const override {
    const auto* source = dynamic_cast<const MainframeSource*>(&batch.source());
    const bool is_alike = source != nullptr && &source->layout == arrangement_.original &&
                          source->platform.is_like(platform_);
    std::vector<size_t> changed;
    for (size_t field = 0; field < arrangement_.columns.size(); ++field) {
      const std::optional<size_t> column = arrangement_.columns[field];
      if (!is_alike || (column && batch.columns()[*column] != static_cast<int32_t>(field)))
        changed.push_back(field);
    }
    const bool has_all = std::ranges::count(arrangement_.columns, std::optional<size_t>()) == 0;
    if (is_alike && has_all && changed.empty()) {
      copy_records(*source, batch, out);
    } else if (is_alike && has_all && !plan_.has_variable_table) {
      patch_records(*source, changed, batch, out);
    } else {
      build_records(batch, out);
    }
  }

 private:
  void copy_records(const MainframeSource& source, Batch& batch, Records& out) const {
    const bool is_verbatim = source.framing == framing_ && batch.size() > 0 &&
                             framing_.is_complete(batch.raw(batch.size() - 1));
    if (is_verbatim && borrow_raw_records(batch, out)) return;
    Bytes record;
    for (size_t row = 0; row < batch.size(); ++row) {
      if (source.framing == framing_ && framing_.is_complete(batch.raw(row))) {
        out.add(batch.raw(row));
      } else {
        const size_t used = copy_body(source, batch.raw(row), record);
        add_record(record.view(), used, batch, row, out);
      }
    }
  }

  // FILLER, and the very bytes of the values that stay, are kept.
  void patch_records(const MainframeSource& source, std::span<const size_t> fields, Batch& batch,
                     Records& out) const {
    RecordBuilder builder(plan_);
    std::vector<Value> values(layout_.fields.size());
    Bytes record;
    for (size_t row = 0; row < batch.size(); ++row) {
      size_t used = copy_body(source, batch.raw(row), record);
      for (const size_t field : fields) {
        if (!load_value(batch, row, field, values[field]) || values[field].cell.text.empty())
          continue;
        used = std::max<size_t>(used, layout_.fields[field].end());
      }
      if (!batch.is_rejected(row) && !builder.patch(values, fields, record.data()))
        batch.reject(row, builder.complaint().column, builder.complaint().reason);
      add_record(record.view(), used, batch, row, out);
    }
  }

  void build_records(Batch& batch, Records& out) const {
    RecordBuilder builder(plan_);
    std::vector<Value> values(layout_.fields.size());
    Bytes record;
    record.resize(layout_.length);
    for (size_t row = 0; row < batch.size(); ++row) {
      for (size_t field = 0; field < values.size(); ++field)
        load_value(batch, row, field, values[field]);
      if (!batch.is_rejected(row) && !builder.build(values, record.data()))
        batch.reject(row, builder.complaint().column, builder.complaint().reason);
      add_record(record.view(), builder.used_length(), batch, row, out);
    }
  }

  // Returns false, and rejects the row, if it is a list that does not fit.
  bool load_value(Batch& batch, size_t row, size_t field, Value& value) const {
    const std::optional<size_t> column = arrangement_.columns[field];
    value.cell = column ? batch.cell(row, *column) : Cell();
    const EncodingPlan::Slot& slot = plan_.slots[field];
    if (!slot.element) return true;
    if (is_null(value.cell, input_.nulls)) value.cell = {};
    std::optional<std::string> problem = parse_list(slot, value, batch.arena);
    if (problem) batch.reject(row, slot.field.column.name, *problem);
    return !problem;
  }

  // Pads it to the layout's length, and returns how much of that it had.
  size_t copy_body(const MainframeSource& source, std::string_view frame, Bytes& record) const {
    const std::string_view body = source.framing.body_of(frame).substr(0, layout_.length);
    record.resize(layout_.length);
    std::fill(std::ranges::copy(body, record.data()).out, record.end(), plan_.space);
    return body.size();
  }

  void add_record(std::string_view record, size_t used, Batch& batch, size_t row,
                  Records& out) const {
    if (framing_.style() == Framing::Style::descriptors) record = record.substr(0, used);
    if (batch.is_rejected(row)) return out.end_record();
    if (const std::string_view problem = framing_.obstacle_to(record); !problem.empty())
      batch.reject(row, "", std::string(problem));
    framing_.append_frame(record, out.bytes());
    out.end_record();
  }

  const InputOptions& input_;
  std::string layout_path_;
  Arrangement arrangement_;
  const Layout& layout_;
  Platform platform_;
  Framing framing_;
  EncodingPlan plan_;
};

}  // namespace

std::unique_ptr<Encoder> make_mainframe_encoder(const WriteRequest& request,
                                                Arrangement arrangement, Context& context) {
  const MainframeSource* const model = model_of(request, arrangement);
  if (request.appending && model != nullptr && !model->ends_cleanly()) {
    fail_at({model->input.name()},
            "cannot append to {}, as it does not end with a whole record of the layout. Write to "
            "another file.",
            model->input.name());
  }
  return std::make_unique<MainframeEncoder>(request, std::move(arrangement), model, context);
}

}  // namespace riffle::fixed
