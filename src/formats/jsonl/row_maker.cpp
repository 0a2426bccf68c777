#include "formats/jsonl/row_maker.h"

#include <algorithm>
#include <cmath>

#include "pipeline/column_guess.h"
#include "util/fail.h"
#include "util/short_copy.h"
#include "util/strings.h"

namespace riffle::jsonl {
namespace {

size_t dense_width(const ObjectSource& source, const ReadRequest& request) {
  if (!request.paths.empty()) return source.keys.size();
  const auto last = std::find(request.used.rbegin(), request.used.rend(), true);
  return std::min(static_cast<size_t>(request.used.rend() - last), source.keys.size());
}

void check_unknown_key(const ObjectSource& source, const std::string& key) {
  if (source.has_all_keys) {
    fail_at({source.input.name()},
            "{} changed while it was being read. Try again once it is complete.",
            source.input.name());
  }
  if (key.find('.') == key.npos) return;
  // Had it been in the head, this key would have come before the path that it spells.
  for (const std::string& name : source.options.needed) {
    if (source.columns.contains(name) || !folded(name + '.').starts_with(folded(key + '.')))
      continue;
    fail_at({source.input.name(), 0, std::string(key)},
            "{}: {} is a path in the first records, and a key in a later one. Tell them apart with "
            "--rename '{}=NEW', which renames the key.",
            source.input.name(), shown(key), printable(key));
  }
}

}  // namespace

RowMaker::RowMaker(const ObjectSource& source, const ReadRequest& request)
    : source_(source), request_(request) {
  if (source.is_sparse) return;
  const auto key_of = [&](size_t column) -> nested::Key& {
    return walker.want(walker.root(), {&source.keys[column], 1});
  };
  for (size_t column = 0, width = dense_width(source, request); column < width; ++column) {
    fields_.push_back(request.used[column] ? &key_of(column) : &unused_);
  }
  for (const FieldPath& path : request.paths) {
    fields_.push_back(&walker.want(key_of(path.column), path.keys));
  }
}

size_t RowMaker::block_size(const ObjectSource& source, const ReadRequest& request) {
  const size_t usual = request.block_size;
  const size_t width = source.is_sparse
                           ? static_cast<size_t>(std::ranges::count(request.used, true))
                           : dense_width(source, request);
  if (source.shortest_record >= width) return usual;
  size_t size = usual * source.shortest_record / width;
  if (source.is_sparse) {
    // Both the rows and the keys of a block grow with its size. A key takes a few bytes at least.
    constexpr size_t kShortMember = 10;
    const auto square = static_cast<double>(usual * source.shortest_record * kShortMember);
    size = std::max(size, static_cast<size_t>(std::sqrt(square)));
  }
  return std::clamp<size_t>(size, 1, usual);
}

void RowMaker::begin_batch() {
  has_empty_string_ = false;
  if (!source_.is_sparse) return;
  walker.forget_keys();
  fields_.clear();
  columns_.assign(source_.keys.size(), Batch::kAbsent);
}

void RowMaker::take_new_keys(const Batch& batch) {
  for (const nested::Key* key : walker.new_keys()) {
    if (key->parent != &walker.root()) continue;
    const auto column = source_.columns.find(key->name);
    if (column == source_.columns.end()) {
      if (source_.has_guessed_keys) throw ColumnGuess::Wrong(batch.storage.offset);
      check_unknown_key(source_, key->name);
    } else if (source_.is_sparse && request_.used[column->second]) {
      columns_[column->second] = static_cast<int32_t>(fields_.size());
      fields_.push_back(key);
    }
  }
}

void RowMaker::add_row(Batch& batch, uint32_t line, std::string_view raw) {
  if (!walker.new_keys().empty()) take_new_keys(batch);
  Batch::Storage& storage = batch.storage;
  if (raw.size() < source_.shortest_record && source_.has_guessed_keys) [[unlikely]] {
    throw ColumnGuess::Wrong(storage.offset);
  }
  // Each path may repeat bytes that another field has.
  char* to = storage.text.room(raw.size() * (request_.paths.size() + 1) + fields_.size());
  const char* const text = storage.text.data();
  uint32_t* bound = storage.bounds.room(fields_.size());
  Batch::Tag* tag = storage.tags.room(fields_.size());
  const uint64_t reading = walker.reading();
  bool has_empty_string = has_empty_string_;
  for (const nested::Key* key : fields_) {
    const Kind kind = key->reading == reading ? key->kind : Kind::null;
    *tag++ = {kind, 0};
    if (kind != Kind::null) {
      const std::string_view value = key->text;
      has_empty_string |= value.empty();
      to = copy_short(to, value);
    }
    *to++ = ',';
    *bound++ = static_cast<uint32_t>(to - text);
  }
  has_empty_string_ = has_empty_string;
  storage.text.set_end(to);
  storage.bounds.set_end(bound);
  storage.tags.set_end(tag);
  batch.end_row(line, raw);
}

void RowMaker::end_batch(Batch& batch) const {
  if (source_.is_sparse) batch.set_columns(columns_, {});
  batch.storage.is_comma_separated = !has_empty_string_ && !source_.is_sparse &&
                                     !source_.options.keep_empty_rows &&
                                     fields_.size() >= source_.keys.size();
}

}  // namespace riffle::jsonl
