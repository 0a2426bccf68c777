#include "formats/jsonl/encoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "formats/jsonl/object_source.h"
#include "formats/jsonl/value_writer.h"
#include "nested/syntax.h"
#include "table/cell_loop.h"
#include "table/names.h"
#include "table/plain_day.h"
#include "table/utf8.h"
#include "util/json.h"
#include "util/short_copy.h"

namespace riffle::jsonl {
namespace {

constexpr std::string_view kNull = "null";

// Whether padded text is a positive whole number of up to 16 digits, with no branch on how many.
[[gnu::always_inline]] inline bool is_short_count(std::string_view text) {
  constexpr size_t kWord = sizeof(uint64_t);
  const size_t first = std::min(text.size(), kWord);
  const uint64_t others =
      non_digits(load_word(text.data())) | non_digits(load_word(text.data() + text.size() - first));
  return text.size() - 1 < 2 * kWord && others << 8 * (kWord - first) == 0 && text.front() != '0';
}

[[gnu::always_inline]] inline char* write_quoted(char* to, std::string_view text) {
  *to = '"';
  to = copy_short(to + 1, text);
  *to = '"';
  return to + 1;
}

// One column of the objects.
struct Member {
  static constexpr size_t kKinds = static_cast<size_t>(Kind::json) + 1;

  std::string_view lead;  // what stands before its value: {"id": or ,"name":
  bool holds_integers;
  // By a cell's kind, what it is copied as if it has JSON's spelling; untyped if it never is.
  std::array<Kind, kKinds> copied_as;
};

Member make_member(std::string_view lead, Type type, const ValueWriter& writer,
                   const InputOptions& input) {
  Member member{lead, type == Type::int32 || type == Type::int64};
  for (size_t i = 0; i < Member::kKinds; ++i) {
    const Kind kind = writer.kind_for(static_cast<Kind>(i));
    const bool is_respelled = (kind == Kind::number || kind == Kind::date) && !writer.is_standard();
    member.copied_as.at(i) = is_respelled || !input.nulls.empty() ? Kind::untyped : kind;
  }
  return member;
}

// For encode_cells().
struct MemberSpeller {
  [[nodiscard]] size_t margin() const { return most_added; }

  [[gnu::always_inline]] char* copy(char* to, size_t column, std::string_view text,
                                    Kind kind) const {
    const Member& member = members[column];
    to = copy_short(to, member.lead);
    if (kind == Kind::null) return std::ranges::copy(kNull, to).out;
    kind = member.copied_as[static_cast<size_t>(kind)];
    if (kind == Kind::string) return escaped.any_in(text) ? nullptr : write_quoted(to, text);
    if (kind == Kind::number) {
      const bool is_plain = (member.holds_integers && is_short_count(text)) ||
                            (PlainNumber(text.data(), '.').size == text.size() && !text.empty());
      return is_plain ? copy_short(to, text) : nullptr;
    }
    if (kind == Kind::date) return is_plain_day(text) ? write_quoted(to, text) : nullptr;
    if (kind != Kind::boolean || !is_boolean(text)) return nullptr;
    const uint64_t lower_case = load_word(text.data()) | ' ' * kEachByte;
    std::memcpy(to, &lower_case, sizeof lower_case);
    return to + text.size();
  }

  void append(size_t row, size_t column, Bytes& out) const {
    const std::string_view lead = members[column].lead;
    out.set_end(copy_short(out.room(lead.size()), lead));
    writers[column].append(batch->cell(row, column), out);
  }

  char* end_record(char* to) const { return copy_short(to, closing); }

  const Batch* batch;
  MarkedText escaped;
  const Member* members;
  const ValueWriter* writers;
  size_t most_added;
  std::string_view closing;
};

class ObjectEncoder final : public Encoder {
 public:
  ObjectEncoder(const WriteRequest& request, Layout layout, Context& context)
      : schema_(request.schema),
        input_(request.input),
        like_(request.like),
        is_appending_(request.appending),
        keeps_columns_(
            std::ranges::equal(request.origins, std::views::iota(size_t{0}, schema_.size()))),
        is_array_(layout == Layout::array) {
    require_utf8_names(schema_);
    const Dialect dialect = like_ != nullptr ? like_->dialect : Dialect();
    line_end_ = spelling(request.appending ? dialect.line_end
                                           : request.options.line_end.value_or(dialect.line_end));
    if (is_array_) separator_ = ",";
    before_ = is_array_ ? separator_ + std::string(line_end_) : "";
    after_ = is_array_ ? "" : line_end_;
    has_bom_ = dialect.bom || request.options.bom;
    for (const std::string& name : distinct_names(schema_, context)) {
      leads_.bytes().append(leads_.empty() ? before_ + '{' : ",");
      append_json_string(name, leads_.bytes());
      leads_.add(":");
    }
    closing_.append("}" + std::string(after_));
    for (size_t i = 0; i < schema_.size(); ++i) {
      members_.push_back(make_member(leads_[i], schema_[i].type,
                                     writers_.emplace_back(schema_[i], request), input_));
    }
  }

  [[nodiscard]] std::string header() const override {
    return fmt::format("{}{}", has_bom_ ? kBom : "", is_array_ ? "[" : "");
  }
  [[nodiscard]] std::string footer() const override {
    return is_array_ ? fmt::format("{0}]{0}", line_end_) : "";
  }
  [[nodiscard]] std::string separator() const override { return separator_; }

  [[nodiscard]] size_t overhead() const override { return leads_.view().size(); }

  // A job that keeps its input's format keeps each object as it is, if nothing in it changes.
  [[nodiscard]] bool copies_records_of(const Source& source) const override {
    return like_ != nullptr && &source.format == &like_->format &&
           dynamic_cast<const ObjectSource*>(&source) != nullptr && input_.nulls.empty() &&
           input_.schema.empty() && input_.types.empty() &&
           std::ranges::equal(source.schema, schema_, {}, &Column::name, &Column::name);
  }

  void encode(Batch& batch, Records& out) const override {
    const bool is_old = is_appending_ && &batch.source() == like_;
    if (is_old || (is_as_read(batch) && copies_records_of(batch.source()))) {
      return copy_objects(batch, out);
    }
    reject_invalid_utf8(batch, schema_);
    // A value that is copied grows by two quotes at most, or from nothing to a null.
    const size_t most_added = overhead() + kNull.size() * schema_.size() + closing_.size();
    const Marks escaped(batch.storage.fields(), nested::kEscaped);
    encode_cells(batch,
                 MemberSpeller{&batch, MarkedText(escaped, batch.storage.fields()), members_.data(),
                               writers_.data(), most_added, closing_.view()},
                 out);
  }

 private:
  // A sparse source's batch has its fields in an order of its own, so it never seems unshaped.
  [[nodiscard]] bool is_as_read(const Batch& batch) const {
    const auto is_derived = [&](size_t column) { return batch.is_derived(column); };
    if (batch.is_unshaped()) return true;
    return keeps_columns_ &&
           std::ranges::none_of(std::views::iota(size_t{0}, batch.width()), is_derived);
  }

  void copy_objects(const Batch& batch, Records& out) const {
    Bytes& bytes = out.bytes();
    for (size_t row = 0; row < batch.size(); ++row) {
      const std::string_view object = without_line_end(batch.raw(row));
      bytes.append(before_);
      if (is_array_ && object.find(batch.source().dialect.last_of_line()) != object.npos) {
        bytes.set_end(nested::write_compact(bytes.room(object.size()), object));
      } else {
        bytes.append(object);
      }
      out.add(after_);
    }
  }

  Schema schema_;
  const InputOptions& input_;
  const Source* like_;
  bool is_appending_;
  bool keeps_columns_;  // those of the first input, in their order
  bool is_array_;
  std::string_view line_end_;
  std::string separator_;
  std::string before_;  // each object
  std::string_view after_;
  bool has_bom_;
  Records leads_;
  Bytes closing_;
  std::vector<Member> members_;
  std::vector<ValueWriter> writers_;
};

}  // namespace

std::unique_ptr<Encoder> make_encoder(const WriteRequest& request, Layout layout,
                                      Context& context) {
  return std::make_unique<ObjectEncoder>(request, layout, context);
}

}  // namespace riffle::jsonl
