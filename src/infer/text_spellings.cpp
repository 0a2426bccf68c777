#include "infer/text_spellings.h"

#include <algorithm>
#include <bit>
#include <iterator>

#include "infer/column_reader.h"
#include "infer/survey.h"
#include "util/fail.h"

namespace riffle {
namespace {

using Group = SpellingPoll::Group;
using Purpose = Respelling::Purpose;

// A spelling that some source has shown to be its own.
struct Witness {
  Spelling spelling;
  const Source* source;
};

std::vector<Witness> witnesses(const ColumnSurvey& survey) {
  std::vector<Witness> found;
  for (const Group& group : survey.poll.groups()) {
    if (!std::has_single_bit(group.evidence.readings)) continue;
    found.push_back({survey.poll.spelling(group, {}), group.sources.front()});
  }
  return found;
}

// 'd', 'm' or 'y' for dates that only their order explains, such as 03/04/24; otherwise 0.
char first_field(const Spelling& spelling) {
  const std::string& pattern = spelling.date_format;
  const bool is_plain = pattern.find("%b") != pattern.npos || pattern.starts_with("%Y") ||
                        !DateFormat(pattern).is_complete();
  return is_plain ? '\0' : pattern[1];
}

bool are_misread_together(const Spelling& a, const Spelling& b) {
  return a.decimal_mark != b.decimal_mark ||
         (first_field(a) != first_field(b) && first_field(a) != 0 && first_field(b) != 0);
}

bool has_text_source(const Table& table) {
  for (size_t i = 0; i < table.source_count(); ++i) {
    const Format::Traits& traits = table.source(i).format.traits;
    if (traits.text && !traits.kinds) return true;
  }
  return false;
}

// The decimal mark of a table's columns, if all that show one agree.
std::optional<char> common_mark(std::span<const ColumnSurvey> surveys) {
  std::optional<char> mark;
  for (const ColumnSurvey& survey : surveys) {
    if (survey.type != KeyType::number) continue;
    for (const Witness& witness : witnesses(survey)) {
      const char own = witness.spelling.decimal_mark;
      if (mark.value_or(own) != own) return std::nullopt;
      mark = own;
    }
  }
  return mark;
}

// The format of a table's first column of dates, without a time of day.
std::optional<std::string> first_date_format(std::span<const ColumnSurvey> surveys) {
  for (const ColumnSurvey& survey : surveys) {
    if (survey.type != KeyType::date) continue;
    for (const Witness& witness : witnesses(survey)) {
      std::string pattern = witness.spelling.date_format;
      const size_t clock = std::min(pattern.find("%H"), pattern.find("%I"));
      if (clock != pattern.npos && clock > 0) pattern.resize(clock - 1);
      if (DateFormat(pattern).is_complete()) return pattern;
    }
  }
  return std::nullopt;
}

// Decides for one column of numbers or dates.
class Reconciler {
 public:
  Reconciler(Table& table, ColumnSurvey& survey)
      : table_(table),
        survey_(survey),
        column_(table.columns()[survey.column]),
        type_(*survey.type) {}

  std::optional<Respelling> asked(const OutputOptions& options) {
    if (type_ == KeyType::number) {
      return plan(Purpose::asked, {.decimal_mark = options.decimal_mark.value_or('.')});
    }
    // A format's own dates are all typed cells, which encoders respell faster.
    if (column_.type == Type::date && !column_.is_declared) return std::nullopt;
    return plan(Purpose::asked, {.date_format = options.date_format});
  }

  // `mark` is that of the old table's other columns.
  std::optional<Respelling> appended(const ColumnSurvey& old, std::optional<char> mark) {
    const std::vector<Group>& groups = old.poll.groups();
    const std::vector<Witness> told = witnesses(old);
    if (old.type != type_ || groups.empty()) return joined();
    if (column_.type != Type::unknown && !column_.spelling_varies)
      survey_.poll = SpellingPoll(type_);
    survey_.poll.add(*groups.front().sources.front(), groups.front().evidence);
    if (!told.empty()) return plan(Purpose::appending, told.front().spelling);
    if (mark && type_ == KeyType::number) return plan(Purpose::appending, {.decimal_mark = *mark});
    // The new values must not settle how the old ones are read, unless those follow them anyway.
    const bool is_in_doubt = !groups.front().evidence.doubtful.empty();
    if (is_in_doubt && type_ == KeyType::date && has_typed_values()) {
      return plan(Purpose::joining, {});
    }
    if (is_in_doubt && (has_typed_values() || !witnesses(survey_).empty())) require_no_doubt();
    return joined();
  }

  std::optional<Respelling> joined() {
    const std::vector<Witness> told = witnesses(survey_);
    for (const Witness& first : told) {
      for (const Witness& second : told) {
        if (are_misread_together(first.spelling, second.spelling)) refuse(first, second);
      }
    }
    if (!survey_.has_typed_values) return std::nullopt;
    const auto special = std::ranges::find_if(
        told, [](const Witness& witness) { return witness.spelling != Spelling(); });
    if (special != told.end()) return plan(Purpose::joining, special->spelling);
    if (type_ == KeyType::number && told.empty()) require_no_doubt();
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool has_typed_values() const {
    return survey_.has_typed_values || (column_.type != Type::unknown && !column_.is_declared);
  }

  void require_no_doubt() const {
    if (const std::string doubt = survey_.poll.doubt(column_.name); !doubt.empty())
      throw Error(doubt, {.column = column_.name});
  }

  [[noreturn]] void refuse(const Witness& first, const Witness& second) const {
    fail_at(
        {second.source->input.name(), 0, column_.name},
        "column {} has {} in {} and {} in {}, so together they would be misread. Say how to write "
        "them, as with {}.",
        shown(column_.name), describe(first.spelling, type_), first.source->input.name(),
        describe(second.spelling, type_), second.source->input.name(),
        type_ == KeyType::date ? "--date-format %Y-%m-%d" : "--out-decimal-mark '.'");
  }

  std::optional<Respelling> plan(Purpose purpose, Spelling to) {
    Respelling respelling{.type = type_, .purpose = purpose, .to = std::move(to)};
    respelling.to.first_year = table_.options.first_year.value_or(0);
    if (column_.type != Type::unknown) {
      respelling.from = ColumnReader(table_, survey_.column).spellings();
      return respelling;
    }
    // A month, or a day of no year, cannot be written as a whole date.
    for (const Witness& witness : witnesses(survey_)) {
      if (!DateFormat(witness.spelling.date_format).is_complete()) return std::nullopt;
    }
    if (purpose != Purpose::joining) {
      require_no_doubt();
      survey_.poll.note_followers(column_.name, table_.context);
    }
    respelling.from = survey_.poll.spellings(
        {.unit = std::string(survey_.style.unit), .first_year = respelling.to.first_year});
    return respelling;
  }

  Table& table_;
  ColumnSurvey& survey_;
  const Column& column_;
  KeyType type_;
};

}  // namespace

std::vector<Respelling> reconcile_text(Table& table, std::span<const size_t> columns,
                                       const Table* existing, const OutputOptions& options) {
  const bool has_option = !options.date_format.empty() || options.decimal_mark;
  if (columns.empty() || (!has_option && existing == nullptr &&
                          (table.source_count() < 2 || !has_text_source(table)))) {
    return {};
  }
  // The columns whose values must be asked come first.
  std::vector<size_t> order(columns.begin(), columns.end());
  const auto known = std::ranges::stable_partition(order, [&](size_t column) {
    const Column& working = table.columns()[table.output()[column]];
    return working.type == Type::unknown || working.spelling_varies;
  });
  std::vector<ColumnSurvey> surveys;
  std::vector<ColumnSurvey> old;
  for (const size_t column : order) {
    const Type type = table.columns()[table.output()[column]].type;
    surveys.push_back({.column = table.output()[column]});
    if (type != Type::unknown) surveys.back().type = key_type_of(type);
    if (existing != nullptr) old.push_back({.column = existing->output()[column]});
  }
  const bool respells = has_option || existing != nullptr;
  survey_columns(table, std::span(surveys).first(order.size() - known.size()),
                 respells ? Depth::thorough : Depth::glance);
  if (existing != nullptr) survey_columns(*existing, old, Depth::thorough);
  const std::optional<char> old_mark = common_mark(old);

  std::vector<Respelling> respellings;
  for (size_t i = 0; i < surveys.size(); ++i) {
    const bool is_date = surveys[i].type == KeyType::date;
    if (!is_date && surveys[i].type != KeyType::number) continue;
    Reconciler reconciler(table, surveys[i]);
    const bool is_asked = is_date ? !options.date_format.empty() : options.decimal_mark.has_value();
    std::optional<Respelling> found = is_asked              ? reconciler.asked(options)
                                      : existing != nullptr ? reconciler.appended(old[i], old_mark)
                                                            : reconciler.joined();
    if (!found) continue;
    found->column = order[i];
    respellings.push_back(std::move(*found));
  }
  return respellings;
}

void spell_as_inputs_do(Table& table, std::span<const size_t> columns,
                        std::vector<Respelling>& respellings) {
  std::vector<size_t> added;
  std::ranges::copy_if(columns, std::back_inserter(added), [&](size_t column) {
    return table.is_added(table.output()[column]) &&
           std::ranges::count(respellings, column, &Respelling::column) == 0;
  });
  if (added.empty()) return;
  std::vector<ColumnSurvey> surveys;
  for (size_t column = 0; !table.is_added(column); ++column) surveys.push_back({.column = column});
  survey_columns(table, surveys, Depth::glance);

  const Spelling standard;
  const Spelling own{
      .decimal_mark = common_mark(surveys).value_or(table.options.decimal_mark.value_or('.')),
      .date_format = first_date_format(surveys).value_or(standard.date_format),
      .first_year = table.options.first_year.value_or(0)};
  for (const size_t column : added) {
    if (own.decimal_mark != standard.decimal_mark) {
      respellings.push_back({column, KeyType::number, Purpose::joining, {}, own});
    }
    if (own.date_format != standard.date_format) {
      respellings.push_back({column, KeyType::date, Purpose::joining, {}, own});
    }
  }
}

}  // namespace riffle
