#include "infer/infer.h"

#include <fmt/format.h>

#include <algorithm>

#include "infer/column_reader.h"
#include "pipeline/rows.h"
#include "table/units.h"

namespace riffle {
namespace {

using Purpose = Respelling::Purpose;

// How many of `most` first rows a wide table can afford to look at closely.
uint64_t affordable_rows(uint64_t most, size_t columns) {
  constexpr uint64_t kMostCells = 200'000;
  return std::clamp<uint64_t>(kMostCells / (columns + 1), 2, most);
}

size_t rows_below(uint64_t limit, uint64_t done, const Batch& batch) {
  return std::min<uint64_t>(batch.size(), limit - std::min(limit, done));
}

size_t count_parts(const Table& table) {
  const Budget& budget = table.context.budget();
  const size_t part_size = (table.output().size() + 1) * sizeof(ColumnProfile);
  return budget.streaming_memory() / part_size > budget.threads + 1 ? budget.threads : 0;
}

bool has_spelling(const Column& column) { return key_type_of(column.type) != KeyType::text; }

// Adds the spellings of the numbered column, if the table itself knows its type.
bool set_known_spellings(OutputColumns& output, size_t column, Table& table) {
  const Column& known = table.columns()[table.output()[column]];
  if (!has_spelling(known) || !has_spelling(output.schema[column])) return false;
  // A format's own times are typed cells.
  if (is_time(known.type) && !known.is_declared) return true;
  const ColumnReader reader(table, table.output()[column]);
  set_spellings(output, column, reader.type(), reader.spellings());
  return true;
}

// Shows `visit` each output column's number and type. A column has no type where its sources
// declare different ones. It must then hold them all, so those are shown too.
template <class Visit>
void for_each_declared_type(const Table& table, Visit visit) {
  const std::span<const size_t> output = table.output();
  for (size_t i = 0; i < output.size(); ++i) visit(i, table.columns()[output[i]]);
  for (size_t source = 0; source < table.source_count(); ++source) {
    const Schema& own = table.source(source).schema;
    if (std::ranges::count(own, Type::unknown, &Column::type) == std::ssize(own)) continue;
    const auto fields = ColumnFinder(own).match(table.columns());
    for (size_t i = 0; i < output.size(); ++i) {
      const std::optional<size_t> field = fields[output[i]];
      if (field && table.columns()[output[i]].type == Type::unknown) visit(i, own[*field]);
    }
  }
}

}  // namespace

TableProfile::TableProfile(Table& table, Typing typing)
    : table_(table),
      reading_(&table),
      typing_(typing),
      parts_(count_parts(table)),
      sections_(table.output().size()),
      choosers_(table.output().size()) {
  for (size_t i = 0; i < table.output().size(); ++i) {
    if (!table.columns()[table.output()[i]].is_unmeasured) continue;
    unmeasured_.resize(table.output().size());
    unmeasured_[i] = ColumnReader(table, table.output()[i]).parsers();
  }
  if (!table.shape.where.empty()) survey_all_records();
}

// The one record that tells day-first from month-first may be one that the filter drops.
void TableProfile::survey_all_records() {
  std::vector<ColumnSurvey> surveys;
  std::vector<TypeChooser*> choosers;
  for (size_t i = 0; i < choosers_.size(); ++i) {
    const size_t column = table_.output()[i];
    if (table_.columns()[column].type != Type::unknown) continue;
    surveys.push_back({.column = column});
    choosers.push_back(&choosers_[i]);
  }
  survey_columns(table_, surveys, Depth::glance);
  for (size_t i = 0; i < surveys.size(); ++i) choosers[i]->heed(surveys[i]);
}

// A thread that gets no batch costs no memory.
void TableProfile::begin_source(Part& part, const Source& source) const {
  part.source = &source;
  for (ColumnProfile& profile : part.profiles) profile.forget_spellings();
  if (!part.profiles.empty()) return;
  part.profiles.reserve(reading_->output().size());
  for (const size_t column : reading_->output()) {
    part.profiles.emplace_back(reading_->columns()[column], reading_->options, typing_);
  }
}

void TableProfile::add_to(Part& part, const Batch& batch, size_t column) const {
  const bool is_unmeasured = !unmeasured_.empty() && unmeasured_[column];
  part.profiles[column].add(batch, reading_->output()[column],
                            is_unmeasured ? &unmeasured_[column]->of(batch.source()) : nullptr);
}

void TableProfile::add(const Batch& batch, Turn& turn) {
  Part* const own = parts_.empty() ? nullptr : &parts_[turn.worker()];
  if (own != nullptr) {
    if (own->source != &batch.source()) begin_source(*own, batch.source());
    for (size_t i = 0; i < choosers_.size(); ++i) add_to(*own, batch, i);
  }
  if (nested_) nested_->add(batch, reading_->output(), turn);
  turn.in_order(gate_, [&] {
    if (whole_.source != &batch.source()) {
      end_source();
      begin_source(whole_, batch.source());
    }
    for (size_t i = 0; i < choosers_.size(); ++i) {
      if (own == nullptr || !whole_.profiles[i].merge_if_alike(own->profiles[i])) {
        add_to(whole_, batch, i);
      }
      if (expected_ != nullptr && whole_.profiles[i].belies((*expected_)[i])) is_surprised_ = true;
    }
    add_first_rows(batch);
  });
}

void TableProfile::add_first_rows(const Batch& batch) {
  constexpr uint64_t kTellingRows = 200;
  constexpr uint64_t kMostSections = 2000;
  const size_t width = choosers_.size();
  const size_t telling = rows_below(affordable_rows(kTellingRows, width), rows_, batch);
  const size_t sections = rows_below(affordable_rows(kMostSections, width), rows_of_source_, batch);
  rows_ += batch.size();
  rows_of_source_ += batch.size();
  for (size_t i = 0; i < width && telling + sections > 0; ++i) {
    const size_t column = reading_->output()[i];
    if (reading_->columns()[column].type != Type::unknown) continue;
    for (size_t row = 0; row < telling; ++row) {
      choosers_[i].add_first_cell(batch.cell(row, column), reading_->options);
    }
    const NumberProfile* numbers = whole_.profiles[i].numbers();
    if (numbers != nullptr && numbers->fits() && numbers->reading('.').style.has_fraction) {
      sections_[i].add(batch, column, sections);
    }
  }
}

void TableProfile::end_source() {
  rows_of_source_ = 0;
  if (whole_.source == nullptr) return;
  for (size_t i = 0; i < choosers_.size(); ++i) {
    choosers_[i].add(*whole_.source, whole_.profiles[i], sections_[i].conclude());
  }
}

void TableProfile::end_table() {
  end_source();
  whole_ = {};
  std::ranges::fill(parts_, Part());
  for_each_declared_type(*reading_,
                         [&](size_t i, const Column& type) { choosers_[i].admit(type); });
}

void TableProfile::find_fields(const Schema& schema, const Table* other) {
  nested_.emplace(schema);
  const auto admit = [&](size_t i, const Column& type) { nested_->admit(i, type); };
  if (other != nullptr) for_each_declared_type(*other, admit);
  for_each_declared_type(table_, admit);
}

void TableProfile::preview() {
  read_rows(*reading_, Pass::preview, "inferring types", [&](Work& work, Turn& turn) {
    add(work.batch, turn);
    return true;
  });
}

void TableProfile::preview(const Table& other) {
  end_table();
  reading_ = &other;
  unmeasured_.clear();
  preview();
}

OutputColumns TableProfile::conclude(Schema schema, Context& context) {
  end_table();
  OutputColumns output{std::move(schema)};
  for (size_t i = 0; i < output.schema.size(); ++i) {
    Column& column = output.schema[i];
    Spellings spellings = choosers_[i].conclude(column, table_.options, context);
    if (set_known_spellings(output, i, table_) || !has_spelling(column)) continue;
    Purpose purpose = typing_ == Typing::by_column ? Purpose::typing : Purpose::cell_by_cell;
    if (choosers_[i].has_markers_among_words()) purpose = Purpose::among_words;
    set_spellings(output, i, key_type_of(column.type), std::move(spellings), purpose);
  }
  if (nested_) nested_->conclude(output.schema, context);
  return output;
}

OutputColumns known_columns(Schema schema, Table& table) {
  OutputColumns output{std::move(schema)};
  for (size_t i = 0; i < output.schema.size(); ++i) set_known_spellings(output, i, table);
  return output;
}

OutputColumns infer_columns(Table& table, const Table* existing, Context& context,
                            const Format::Traits& traits) {
  Schema schema = table.output_schema();
  if (existing != nullptr) {
    const Schema old = existing->output_schema();
    for (size_t i = 0; i < schema.size(); ++i) {
      merge_type(schema[i], old[i]);
      schema[i].name = old[i].name;
    }
  }
  const bool needs_fields = traits.nests && std::ranges::any_of(schema, may_have_unknown_fields);
  if (!needs_fields && std::ranges::all_of(schema, is_settled)) {
    return known_columns(std::move(schema), table);
  }
  TableProfile profile(table, traits.sheets ? Typing::cell_by_cell : Typing::by_column);
  if (needs_fields) profile.find_fields(schema, existing);
  profile.preview();
  if (existing != nullptr) profile.preview(*existing);
  return profile.conclude(std::move(schema), context);
}

HeadTypes infer_from_head(Table& table, const Resources& resources, bool finds_fields) {
  constexpr size_t kHeadBatches = 16;
  TableProfile profile(table);
  if (finds_fields) profile.find_fields(table.output_schema(), nullptr);
  std::atomic<size_t> batches = 0;
  std::atomic<bool> has_faults = false;
  read_rows(table, Pass::preview, "inferring types", [&](Work& work, Turn& turn) {
    profile.add(work.batch, turn);
    if (!work.batch.faults.empty()) has_faults = true;
    return ++batches < kHeadBatches;
  });
  const Observer silent;
  Context unheard(resources, silent);
  return {profile.conclude(table.output_schema(), unheard), has_faults};
}

void set_spellings(OutputColumns& output, size_t column, KeyType type, Spellings spellings,
                   Purpose purpose) {
  const Spelling& usual = spellings.usual;
  Column& spelled = output.schema[column];
  spelled.decimal_mark = usual.decimal_mark;
  spelled.unit = usual.unit;
  spelled.date_format = usual.date_format;
  spelled.spelling_varies = !spellings.exceptions.empty();
  const DateFormat format(usual.date_format);
  if (spelled.spelling_varies || !usual.unit.empty() || format.has_short_year() ||
      !format.has_year() || type == KeyType::time || purpose == Purpose::among_words) {
    output.respellings.push_back({column, type, purpose, std::move(spellings)});
  }
}

Spellings spellings_in(const OutputColumns& output, size_t column) {
  const auto found = std::ranges::find(output.respellings, column, &Respelling::column);
  return found != output.respellings.end() ? found->from
                                           : Spellings{spelling_of(output.schema[column])};
}

void drop_stale_respellings(OutputColumns& output) {
  std::erase_if(output.respellings, [&](const Respelling& respelling) {
    return respelling.type != key_type_of(output.schema[respelling.column].type);
  });
}

void note_lost_units(const Schema& schema, Context& context) {
  for (const Column& column : schema) {
    if (column.unit.empty() || is_string(column.type)) continue;
    context.note(fmt::format("column {} is written as {}.", shown(column.name),
                             column.unit == kPercent ? "fractions, so 12.5% is 0.125"
                                                     : "numbers, without its " + column.unit));
  }
}

}  // namespace riffle
