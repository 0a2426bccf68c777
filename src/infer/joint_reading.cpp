#include "infer/joint_reading.h"

#include <algorithm>
#include <map>
#include <utility>

#include "infer/column_reader.h"
#include "infer/survey.h"

namespace riffle {
namespace {

using Part = JointReading::Part;
using Surveys = std::map<const Part*, ColumnSurvey>;

const Column& column_of(const Part& part) { return part.table->columns()[part.column]; }

bool is_known_as(const Part& part, std::optional<KeyType> type) {
  const Column& column = column_of(part);
  return column.type != Type::unknown && key_type_of(column.type) == type;
}

// Surveys the parts that are not yet surveyed as their reading's type.
void survey_parts(std::span<const JointReading> readings, Surveys& surveys) {
  std::map<Table*, std::pair<std::vector<const Part*>, std::vector<ColumnSurvey>>> by_table;
  std::vector<Table*> order;
  for (const JointReading& reading : readings) {
    for (const Part& part : reading.parts) {
      const auto done = surveys.find(&part);
      if (reading.type == KeyType::text || is_known_as(part, reading.type) ||
          (done != surveys.end() && done->second.type == reading.type)) {
        continue;
      }
      if (!by_table.contains(part.table)) order.push_back(part.table);
      by_table[part.table].first.push_back(&part);
      by_table[part.table].second.push_back({.column = part.column, .type = reading.type});
    }
  }
  for (Table* table : order) {
    auto& [parts, found] = by_table[table];
    survey_columns(*table, found, Depth::thorough);
    for (size_t i = 0; i < parts.size(); ++i)
      surveys.insert_or_assign(parts[i], std::move(found[i]));
  }
}

void settle_spellings(JointReading& reading, const Surveys& surveys) {
  if (reading.type == KeyType::text) return;
  SpellingPoll poll(*reading.type);
  NumberStyle style;
  for (Part& part : reading.parts) {
    if (is_known_as(part, reading.type)) {
      part.spellings = ColumnReader(*part.table, part.column).spellings();
      reading.has_typed_values |= !column_of(part).is_declared;
      continue;
    }
    const ColumnSurvey& survey = surveys.at(&part);
    for (const SpellingPoll::Group& group : survey.poll.groups()) {
      for (const Source* source : group.sources) poll.add(*source, group.evidence);
    }
    style.merge(survey.style);
    reading.has_typed_values |= survey.has_typed_values;
  }
  if (!style.other_unit.empty()) reading.type = KeyType::text;
  if (reading.type == KeyType::text) return;
  reading.doubt = poll.doubt(column_of(reading.parts.front()).name);
  for (Part& part : reading.parts) {
    if (is_known_as(part, reading.type)) continue;
    part.spellings = poll.spellings({.unit = std::string(style.unit),
                                     .first_year = part.table->options.first_year.value_or(0)});
  }
}

void infer_jointly(std::span<JointReading> readings) {
  for (JointReading& reading : readings) {
    for (const Part& part : reading.parts) {
      const Type known = column_of(part).type;
      if (!reading.type && known != Type::unknown) reading.type = key_type_of(known);
    }
  }
  Surveys surveys;
  survey_parts(readings, surveys);
  for (JointReading& reading : readings) {
    for (const Part& part : reading.parts) {
      if (!reading.type && surveys.at(&part).type != KeyType::text)
        reading.type = surveys.at(&part).type;
    }
    reading.type = reading.type.value_or(KeyType::text);
  }
  survey_parts(readings, surveys);
  for (JointReading& reading : readings) settle_spellings(reading, surveys);
}

// The answers that tables keep, each in the table of its first part. There may be one for each of
// very many columns, so they are not searched one by one.
class KnownReadings {
 public:
  const InferenceCache::Joint* find(const JointReading& asked) {
    const Table* table = asked.parts.front().table;
    const std::vector<InferenceCache::Joint>& all = table->inferred.joint;
    auto& [indexed, places] = indexes_[table];
    for (; indexed < all.size(); ++indexed)
      places.try_emplace({all[indexed].columns, all[indexed].given}, indexed);
    const auto found = places.find({columns_of(asked), asked.type});
    return found == places.end() ? nullptr : &all[found->second];
  }

  static void add(const JointReading& asked, const JointReading& answer) {
    InferenceCache::Joint joint{.columns = columns_of(asked),
                                .given = asked.type,
                                .type = answer.type.value_or(KeyType::text),
                                .doubt = answer.doubt,
                                .has_typed_values = answer.has_typed_values};
    for (const Part& part : answer.parts) joint.spellings.push_back(part.spellings);
    asked.parts.front().table->inferred.joint.push_back(std::move(joint));
  }

 private:
  struct Index {
    size_t indexed = 0;
    std::map<std::pair<std::vector<size_t>, std::optional<KeyType>>, size_t> places;
  };

  static std::vector<size_t> columns_of(const JointReading& reading) {
    std::vector<size_t> columns;
    for (const Part& part : reading.parts) columns.push_back(part.column);
    return columns;
  }

  std::map<const Table*, Index> indexes_;
};

}  // namespace

void JointReading::share() const {
  for (const Part& part : parts) {
    if (is_known_as(part, type)) continue;
    std::vector<InferenceCache::Reading>& known = part.table->inferred.readings;
    known.insert(known.begin(), {.column = part.column,
                                 .given = type,
                                 .type = *type,
                                 .spellings = part.spellings,
                                 .doubt = doubt});
  }
}

void read_jointly(std::span<JointReading> readings) {
  KnownReadings known;
  std::vector<JointReading> fresh;
  for (const JointReading& reading : readings) {
    if (known.find(reading) == nullptr) fresh.push_back(reading);
  }
  std::vector<JointReading> answers = fresh;
  infer_jointly(answers);
  for (size_t i = 0; i < fresh.size(); ++i) KnownReadings::add(fresh[i], answers[i]);

  for (JointReading& reading : readings) {
    const InferenceCache::Joint& answer = *known.find(reading);
    reading.type = answer.type;
    reading.doubt = answer.doubt;
    reading.has_typed_values = answer.has_typed_values;
    for (size_t i = 0; i < reading.parts.size(); ++i)
      reading.parts[i].spellings = answer.spellings[i];
  }
}

}  // namespace riffle
