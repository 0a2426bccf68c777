#include "formats/fixed/record_parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "formats/fixed/walk.h"

namespace riffle::fixed {

// The parsing of one batch.
class RecordParser::Pass {
 public:
  Pass(const RecordParser& parser, Batch& batch, const ByteClasses& classes, const Ruler& ruler)
      : parser_(parser),
        source_(parser.source_),
        batch_(batch),
        text_(batch.storage.raw.view()),
        classes_(classes),
        ruler_(ruler),
        offsets_(parser.positions_.size()),
        is_unusual_(source_.options.keep_spaces) {}

  void add_record(uint32_t line, uint32_t begin, uint32_t end) {
    line_ = line;
    raw_ = {text_.data() + begin, end - begin};
    record_ = source_.dialect.has_line_ends ? without_line_end(raw_) : raw_;
    end = begin + static_cast<uint32_t>(record_.size());
    if (is_left_out(begin, end)) [[unlikely]]
      return;
    const bool is_ascii = classes_.is_all_ascii || classes_.non_ascii.first(begin, end) == end;
    const uint32_t* offsets = parser_.positions_.data();
    if (!is_ascii || record_.size() != source_.layout.length) [[unlikely]] {
      if (!find_offsets(begin, end)) return;
      offsets = offsets_.data();
    }
    if (is_unusual_ || !add_row(begin, offsets)) [[unlikely]] {
      add_unusual_row(begin, offsets);
    }
  }

 private:
  bool is_left_out(uint32_t begin, uint32_t end) {
    if (raw_.size() > source_.options.max_record) {
      batch_.faults.push_back(too_long(batch_.storage.first_line + line_, source_.options,
                                       "Add --no-line-ends if records lie back to back"));
      return true;
    }
    if (source_.is_comment(record_)) {
      ++batch_.omitted.skipped;
      return true;
    }
    const bool is_empty =
        classes_.filled.first(begin, end) == end || record_ == std::string_view(&kEndOfDosFile, 1);
    if (!is_empty || source_.options.keep_empty_rows) return false;
    ++batch_.omitted.empty;
    return true;
  }

  // For a record in which positions are not offsets. Returns false if it is no row at all.
  bool find_offsets(uint32_t begin, uint32_t end) {
    const Layout& layout = source_.layout;
    Walk walk(text_, classes_, ruler_, begin, end);
    uint32_t cut_character = 0;
    for (size_t i = 0; i < offsets_.size(); ++i) {
      const uint32_t position = parser_.positions_[i];
      walk.advance_to(position);
      offsets_[i] = walk.offset() - begin;
      if (walk.units() > position && cut_character == 0) cut_character = position;
    }
    if (classes_.filled.first(walk.offset(), end) != end) {
      // Its start says nothing of the other records that such a line may hold.
      if (source_.dialect.has_line_ends && record_.size() >= 2 * size_t{layout.length}) {
        batch_.faults.push_back(
            length_fault("Correct it, or add --no-line-ends if records lie back to back."));
        return false;
      }
      set_fault(length_fault("Correct the record or the layout."));
    } else if (walk.units() < layout.least_length && !source_.options.pad_short_lines &&
               classes_.filled.first(begin, end) != end) {
      set_fault(length_fault("Correct it, or add --pad-short-lines."));
      cut_at_ = walk.units();
    } else if (cut_character != 0) {
      set_fault(fault(
          "", fmt::format("a column ends at byte {}, inside a character. Add --widths chars if "
                          "the layout counts characters, or name the file's --encoding.",
                          cut_character)));
    }
    return true;
  }

  // Adds the row or its fault. Returns false if it is bad, and must be a row all the same.
  bool add_row(uint32_t begin, const uint32_t* offsets) {
    Batch::Storage& storage = batch_.storage;
    const size_t width = parser_.slots_.size();
    const char* const text = text_.data();
    const ByteClasses& classes = classes_;
    char* to = storage.text.room(parser_.sharing_ * record_.size() + parser_.row_room_);
    const char* const cells = storage.text.data();
    uint32_t* bounds = storage.bounds.room(width);
    Batch::Tag* tags = storage.tags.room(width);
    for (const Slot& slot : parser_.slots_) {
      const uint32_t start = offsets[slot.begin];
      const auto [first, size] = classes.filled.trimmed(begin + start, offsets[slot.end] - start);
      const std::string_view value(text + first, size);
      Kind kind = Kind::null;
      if (!value.empty()) to = slot.reader.write(to, value, first, classes, kind);
      if (to == nullptr) [[unlikely]] {
        if (batch_.may_defer) return false;
        const Field& field = source_.layout.fields[&slot - parser_.slots_.data()];
        batch_.faults.push_back(fault(field.column.name, slot.reader.complaint(value)));
        return true;
      }
      *to++ = ',';
      *bounds++ = static_cast<uint32_t>(to - cells);
      *tags++ = {kind, 0};
    }
    start_row(begin);
    storage.text.set_end(to);
    storage.bounds.set_end(bounds);
    storage.tags.set_end(tags);
    return true;
  }

  // Keeps the spaces, if asked. A bad record becomes a row too, with its bad values as they stand,
  // because --where may drop it.
  void add_unusual_row(uint32_t begin, const uint32_t* offsets) {
    if (fault_ && !batch_.may_defer) {
      batch_.faults.push_back(*std::exchange(fault_, std::nullopt));
    } else {
      add_cells(begin, offsets);
    }
    cut_at_ = 0;
    is_unusual_ = source_.options.keep_spaces;
  }

  void add_cells(uint32_t begin, const uint32_t* offsets) {
    start_row(begin);
    for (size_t column = 0; column < parser_.slots_.size(); ++column) {
      const Slot& slot = parser_.slots_[column];
      add_cell(column, begin + offsets[slot.begin], begin + offsets[slot.end]);
    }
    if (fault_) batch_.deferred.push_back(*std::exchange(fault_, std::nullopt));
  }

  void add_cell(size_t column, uint32_t begin, uint32_t end) {
    const Field& field = source_.layout.fields[column];
    const FieldReader& reader = parser_.slots_[column].reader;
    const std::string_view whole = text_.substr(begin, end - begin);
    const auto [first, size] = classes_.filled.trimmed(begin, end - begin);
    const std::string_view value = text_.substr(first, size);
    const bool keeps_spaces = source_.options.keep_spaces;
    if (reader.is_text() && keeps_spaces && !whole.empty()) return batch_.add(whole, reader.kind());
    if (value.empty()) return batch_.add("", Kind::null);
    // The start of a number must not pass for a smaller one.
    if (!reader.is_text() && field.start < cut_at_ && cut_at_ < field.end()) {
      return batch_.add(std::string(value) + "...", Kind::untyped);
    }
    Kind kind = Kind::null;
    char* const to = scratch_.room(value.size() + reader.growth());
    const char* const written = reader.write(to, value, first, classes_, kind);
    if (written == nullptr) {
      if (!fault_) fault_ = fault(field.column.name, reader.complaint(value));
      return batch_.add(value, Kind::untyped);
    }
    const std::string_view cell(to, written);
    const bool is_spaced = keeps_spaces && kind == Kind::untyped && trim(whole) == cell;
    batch_.add(is_spaced ? whole : cell, kind);
  }

  // Its fields are those that come next.
  void start_row(uint32_t begin) {
    Batch::Storage& storage = batch_.storage;
    storage.rows.push_back({.first = static_cast<uint32_t>(storage.tags.size()),
                            .count = static_cast<uint32_t>(parser_.slots_.size()),
                            .line = line_,
                            .raw_begin = begin,
                            .raw_end = begin + static_cast<uint32_t>(raw_.size())});
  }

  void set_fault(Fault fault) {
    fault_ = std::move(fault);
    is_unusual_ = true;
  }

  [[nodiscard]] Fault length_fault(std::string_view remedy) const {
    const bool counts_bytes =
        ruler_.widths() == Widths::bytes && !std::ranges::all_of(record_, is_ascii);
    return fault("",
                 fmt::format("the record has {} where the layout has {}. {}",
                             counted(ruler_.measure(record_), counts_bytes ? "byte" : "character"),
                             source_.layout.length, remedy));
  }

  [[nodiscard]] Fault fault(std::string_view column, std::string reason) const {
    return {.line = batch_.storage.first_line + line_,
            .column = std::string(column),
            .reason = std::move(reason),
            .record = std::string(record_)};
  }

  const RecordParser& parser_;
  const FixedSource& source_;
  Batch& batch_;
  std::string_view text_;
  const ByteClasses& classes_;
  const Ruler& ruler_;
  std::vector<uint32_t> offsets_;  // of the positions, in the present record

  uint32_t line_ = 0;
  std::string_view raw_;
  std::string_view record_;  // without its line end
  bool is_unusual_;
  std::optional<Fault> fault_;
  uint32_t cut_at_ = 0;  // where a short record ends
  Bytes scratch_;
};

RecordParser::RecordParser(const FixedSource& source) : source_(source) {
  const std::vector<Field>& fields = source.layout.fields;
  for (const Field& field : fields) positions_.insert(positions_.end(), {field.start, field.end()});
  std::ranges::sort(positions_);
  positions_.erase(std::ranges::unique(positions_).begin(), positions_.end());
  const auto index_of = [&](uint32_t position) {
    return static_cast<uint32_t>(std::ranges::lower_bound(positions_, position) -
                                 positions_.begin());
  };
  uint32_t furthest = 0;
  for (const size_t index : source.layout.by_start()) {
    if (fields[index].start < furthest) ++sharing_;
    furthest = std::max(furthest, fields[index].end());
  }
  readers_.reserve(fields.size());
  for (const Field& field : fields) {
    const FieldReader& reader = readers_.emplace_back(field, source.options, source.context);
    slots_.push_back({reader, index_of(field.start), index_of(field.end())});
    row_room_ += reader.growth() + 1;
  }
  size_t lengths = 0;
  for (const Field& field : fields) lengths += field.end() - field.start;
  usual_.emplace(source, readers_, lengths + row_room_);
}

void RecordParser::parse(Batch& batch, std::span<const uint32_t> starts, const ByteClasses& classes,
                         const Ruler& ruler) const {
  batch.storage.is_comma_separated = true;
  Pass pass(*this, batch, classes, ruler);
  for (uint32_t line = 0; line + 1 < starts.size(); ++line) {
    line = usual_->add_rows(batch, starts, line, classes);
    if (line + 1 < starts.size()) pass.add_record(line, starts[line], starts[line + 1]);
  }
}

}  // namespace riffle::fixed
