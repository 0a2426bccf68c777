#include "formats/jsonl/key_survey.h"

#include <algorithm>
#include <mutex>

#include "pipeline/column_guess.h"
#include "table/names.h"
#include "util/fail.h"
#include "util/parallel.h"
#include "util/stop_early.h"
#include "util/strings.h"

namespace riffle::jsonl {
namespace {

// Finds the keys. Each thread learns them for itself, and hands over the new ones in input order.
class KeySurvey {
 public:
  KeySurvey(ObjectSource& source, bool is_head_only)
      : source_(source), options_(source.options), is_head_only_(is_head_only) {}

  // Blocks that end by the offset `checked` are known to have no new key.
  void run(size_t threads, uint64_t checked = 0) {
    const auto blocks = source_.blocks(Pass::preview, source_.context.budget().block_size);
    std::vector<PerWorker<Part>> parts(threads);
    const Gate gate;
    run_ordered(
        threads,
        [&](Turn& turn) {
          Batch::Storage& block = parts[turn.worker()].block;
          block.raw.clear();
          return blocks->next(block);
        },
        [&](Turn& turn) {
          Part& part = parts[turn.worker()];
          if (checked > 0 && part.block.offset + part.block.raw.size() <= checked) return;
          const Findings findings = examine(*blocks->open(part.block, part.walker), part.walker);
          turn.in_order(gate, [&] { hand_over(findings); });
        });
  }

  // An input with no columns counts as empty and is never read, which would hide its records.
  void keep_records_in_sight() {
    if (first_fault_ && objects_ == 0) {
      source_.schema = numbered_columns(1);
      source_.nameless_fault = first_fault_;
      return;
    }
    if (first_fault_) {
      fail_at({source_.input.name(), first_fault_->line, first_fault_->column}, "{}: {}",
              source_.locate(first_fault_->line, first_fault_->column), first_fault_->reason);
    }
    if (objects_ > 0)
      fail("{}: no object has a key, so there are no columns.", source_.input.name());
  }

  [[nodiscard]] bool has_seen_all() const { return has_seen_all_; }

 private:
  struct Part {
    Batch::Storage block;
    nested::Walker walker{nested::Walker::Learns::root_keys};
  };

  struct Findings {
    std::vector<const nested::Key*> new_keys;
    size_t shortest_record = SIZE_MAX;
    uint64_t records = 0;
    uint64_t objects = 0;
    uint64_t bytes = 0;
    std::optional<Fault> first_fault;
    bool is_enough = false;
  };

  [[nodiscard]] Findings examine(ObjectCursor& cursor, const nested::Walker& walker) const {
    using enum ObjectCursor::Found;
    Findings found;
    // A head or a sample is read by one thread, which may therefore look at the totals.
    const uint64_t most_objects = options_.sample ? *options_.sample - objects_ : UINT64_MAX;
    const uint64_t most_bytes = is_head_only_ ? Head::kSize - bytes_ : UINT64_MAX;
    for (auto record = cursor.next(); record != end; record = cursor.next()) {
      if (record == bad) {
        Fault fault = cursor.take_fault();
        found.is_enough = fault.fatal;
        if (!found.first_fault) found.first_fault = std::move(fault);
      } else if (record == object) {
        for (const nested::Key* key : walker.new_keys()) found.new_keys.push_back(key);
        found.shortest_record = std::min(found.shortest_record, cursor.raw().size());
        found.is_enough = ++found.objects == most_objects;
      }
      found.bytes += cursor.raw().size();
      found.is_enough |= found.bytes >= most_bytes;
      if (found.is_enough) break;
    }
    found.records = cursor.count();
    return found;
  }

  void hand_over(const Findings& found) {
    for (const nested::Key* key : found.new_keys) {
      if (!source_.columns.emplace(key->name, source_.keys.size()).second) continue;
      source_.keys.push_back(key->name);
    }
    if (source_.keys.size() > kMostColumns) {
      fail("{}: a table can have at most {}, and here every key is one.", source_.input.name(),
           counted(kMostColumns, "column"));
    }
    if (found.first_fault && !first_fault_) {
      first_fault_ = found.first_fault;
      first_fault_->line += source_.first_line() + records_;
    }
    source_.shortest_record = std::min(source_.shortest_record, found.shortest_record);
    records_ += found.records;
    objects_ += found.objects;
    bytes_ += found.bytes;
    source_.is_sparse =
        source_.keys.size() > ObjectSource::kFewKeys && source_.keys.size() * objects_ > bytes_;
    if (!found.is_enough) return;
    has_seen_all_ = false;
    throw StopEarly();
  }

  ObjectSource& source_;
  const InputOptions& options_;
  bool is_head_only_;
  bool has_seen_all_ = true;
  uint64_t records_ = 0;
  uint64_t objects_ = 0;
  uint64_t bytes_ = 0;
  std::optional<Fault> first_fault_;
};

// Whether each name that the job needs is a key of the head, or a path that starts with one.
bool head_has_needed_keys(ObjectSource& source) {
  const std::vector<std::string>& needed = source.options.needed;
  if (needed.empty()) return false;
  KeySurvey(source, true).run(1);
  return std::ranges::all_of(needed, [&](const std::string& name) {
    return source.columns.contains(name) || source.columns.contains(name.substr(0, name.find('.')));
  });
}

// Null unless the job has one for this input, and a pass is worth saving.
ColumnGuess* guess_for(const ObjectSource& source) {
  constexpr uint64_t kSmallFile = uint64_t{8} << 20;
  const Input& input = source.input;
  const bool is_suited = input.status().type == FileStatus::Type::regular && !input.is_stdin() &&
                         input.status().size >= kSmallFile && source.options.paths.size() == 1 &&
                         source.options.paths[0] == input.name();
  return is_suited ? ColumnGuess::of(source.context) : nullptr;
}

// Rows that have few of their fields need smaller blocks, which only a whole survey can size.
bool guess_keys(ObjectSource& source, ColumnGuess& guess) {
  if (!guess.is_allowed && guess.checked == 0) return false;
  KeySurvey(source, true).run(1);
  const size_t width = source.keys.size();
  const bool is_dense =
      width > 0 && width <= ObjectSource::kFewKeys && width <= source.shortest_record;
  // That is all that the reader checks of the records that it meets.
  if (is_dense) source.shortest_record = width;
  source.has_guessed_keys = guess.is_pending = guess.is_allowed && is_dense;
  return source.has_guessed_keys;
}

}  // namespace

void find_columns(ObjectSource& source) {
  const InputOptions& options = source.options;
  ColumnGuess* const guess = guess_for(source);
  if (head_has_needed_keys(source)) {
    source.has_all_keys = false;
  } else if (guess == nullptr || !guess_keys(source, *guess)) {
    // Inputs are inspected side by side. One at a time gets all threads, or they would multiply.
    static std::mutex all_threads;
    const std::unique_lock lock(all_threads, std::try_to_lock);
    const bool is_parallel = lock.owns_lock() && !options.head_only && !options.sample;
    KeySurvey survey(source, options.head_only);
    survey.run(is_parallel ? source.context.budget().threads : 1,
               guess != nullptr ? guess->checked : 0);
    source.has_all_keys = survey.has_seen_all();
    if (source.keys.empty() && !options.head_only) survey.keep_records_in_sight();
  }
  for (const std::string& key : source.keys) source.schema.push_back({.name = key});
}

}  // namespace riffle::jsonl
