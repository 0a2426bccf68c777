#include "operators/lookup.h"

#include "sort/key_folder.h"

namespace riffle {
namespace {

using Entry = RowIndex::Entry;

class HashLookup final : public Lookup {
 public:
  HashLookup(std::unique_ptr<KeyedRows> right, const RowIndex& index, const Request& request)
      : right_(std::move(right)), index_(index) {
    if (!request.on_unmatched) return;
    read_keys(request.left, request.keys, [&](Work& work, Turn&) { find(work.keys); });
    for (size_t segment = 0; segment < index.segment_count(); ++segment) {
      index.for_each_in(segment, [&](const Entry& entry) {
        if (entry.finder.load() == RowId()) request.on_unmatched(entry.value());
      });
    }
  }

  [[nodiscard]] std::unique_ptr<Cursor> look_up(const Batch& /*batch*/,
                                                const Records& keys) const override {
    return std::make_unique<Chains>(find(keys));
  }

  [[nodiscard]] uint64_t matched_right_rows() const override { return matched_; }

  [[nodiscard]] std::vector<bool> matched_marks() const override {
    std::vector<bool> marks;
    for (size_t segment = 0; segment < index_.segment_count(); ++segment) {
      index_.for_each_in(
          segment, [&](const Entry& entry) { marks.push_back(entry.finder.load() != RowId()); });
    }
    return marks;
  }

 private:
  class Chains final : public Cursor {
   public:
    explicit Chains(Buffer<const Entry*> entries) : entries_(std::move(entries)) {}

    bool take_only_matches(std::vector<std::string_view>& out) override {
      out.resize(entries_.size());
      for (size_t row = 0; row < entries_.size(); ++row) {
        const Entry* entry = entries_[row];
        if (entry != nullptr && entry->next() != nullptr) return false;
        out[row] = entry != nullptr ? entry->value() : std::string_view();
      }
      return true;
    }

    void next(size_t row, size_t most, std::vector<std::string_view>& out,
              Arena& /*arena*/) override {
      for (const Entry*& entry = entries_[row]; entry != nullptr && most-- > 0;
           entry = entry->next()) {
        out.push_back(entry->value());
      }
    }

   private:
    Buffer<const Entry*> entries_;
  };

  // Marks and counts what it finds for the first time.
  Buffer<const Entry*> find(const Records& keys) const {
    const RowId any(0, 1);
    Buffer<const Entry*> found;
    index_.find(keys, found);
    uint64_t fresh = 0;
    for (size_t row = 0; row < keys.size(); ++row) {
      if (keys[row].empty()) found[row] = nullptr;
      const Entry* entry = found[row];
      if (entry == nullptr || entry->finder.load(std::memory_order_relaxed) == any) continue;
      if (entry->finder.exchange(any, std::memory_order_relaxed) == any) continue;
      for (; entry != nullptr; entry = entry->next(), ++fresh) {
        entry->finder.store(any, std::memory_order_relaxed);
      }
    }
    matched_ += fresh;
    return found;
  }

  std::unique_ptr<KeyedRows> right_;
  const RowIndex& index_;
  mutable std::atomic<uint64_t> matched_ = 0;
};

// In the sort, a left row is these bytes and its id. No packed number is spelled so.
constexpr std::string_view kLeftRow("\x80\0", 2);

// Pairs off the rows of one key. The right's come first, as they were added first, and wait.
class Pairing {
 public:
  struct Shared {
    const Lookup::Request& request;
    Spill spill;  // for a key whose rows outgrow the memory
  };
  struct Output : Matches::Collector {
    uint64_t matched = 0;
  };

  explicit Pairing(Shared& shared) : shared_(shared) {}
  Pairing(const Pairing& other) : shared_(other.shared_) {}

  static std::string_view key_of(const Item& item) { return item.key(); }

  void add(const Item& item, Output& out) {
    if (!item.value().starts_with(kLeftRow)) return hold(item.value());
    const char* id = item.value().data() + kLeftRow.size();
    pair_with(RowId::unpack(id), out);
    is_matched_ = true;
  }

  void end(Output& out) {
    if (is_matched_) out.matched += count_;
    if (!is_matched_ && shared_.request.on_unmatched) pair_with(Lookup::kNoRow, out);
    held_.clear();
    spilled_.clear();
    count_ = 0;
    is_matched_ = false;
  }

 private:
  void hold(std::string_view row) {
    constexpr size_t kMostHeld = size_t{128} << 10;
    if (count_++ > 0 && !shared_.request.wants_all_matches) return;
    append_sized(row, held_);
    if (held_.size() < kMostHeld) return;
    spilled_.push_back(shared_.spill.append(held_.view()));
    held_.clear();
  }

  void pair_with(RowId left, Output& out) {
    const auto pair_all = [&](std::string_view rows) {
      while (!rows.empty()) {
        const std::string_view row = take_sized(rows);
        const char* id = row.data();
        out.add(left, count_ == 1 && left != Lookup::kNoRow ? RowId() : RowId::unpack(id), row);
      }
    };
    for (const Spill::Extent extent : spilled_) {
      scratch_.clear();
      pair_all(shared_.spill.read(extent, scratch_));
    }
    pair_all(held_.view());
  }

  Shared& shared_;
  Bytes held_;
  std::vector<Spill::Extent> spilled_;
  Bytes scratch_;
  uint64_t count_ = 0;
  bool is_matched_ = false;
};

class SortedLookup final : public Lookup {
 public:
  SortedLookup(std::unique_ptr<KeyedRows> right, const Request& request)
      : matches_(request.left.context, request.left.context.budget().memory / 5 * 2) {
    add_left_keys(request, right->sorter());
    matched_ = pair_off(request, right->sorter(), matches_);
    right.reset();
    matches_.finish();
    Matches::Cursor unmatched(matches_, kNoRow);
    while (const auto row = unmatched.next(kNoRow)) request.on_unmatched(*row);
  }

  [[nodiscard]] std::unique_ptr<Cursor> look_up(const Batch& batch,
                                                const Records& /*keys*/) const override {
    return std::make_unique<Stored>(matches_, batch);
  }

  [[nodiscard]] uint64_t matched_right_rows() const override { return matched_; }

 private:
  class Stored final : public Cursor {
   public:
    Stored(const Matches& matches, const Batch& batch) : batch_(batch), cursor_(matches, id(0)) {}

    void next(size_t row, size_t most, std::vector<std::string_view>& out, Arena& arena) override {
      for (std::optional<std::string_view> match; most-- > 0 && (match = cursor_.next(id(row)));) {
        out.push_back(arena.add(*match));
      }
    }

   private:
    [[nodiscard]] RowId id(size_t row) const { return {batch_.source_number, batch_.line(row)}; }

    const Batch& batch_;
    Matches::Cursor cursor_;
  };

  Matches matches_;
  uint64_t matched_ = 0;
};

}  // namespace

void add_left_keys(const Lookup::Request& request, Sorter& sorter) {
  read_keys(request.left, request.keys, [&](Work& work, Turn& turn) {
    std::vector<uint32_t> without_key;
    for (uint32_t row = 0; row < work.keys.size(); ++row) {
      if (work.keys[row].empty()) {
        without_key.push_back(row);
        continue;
      }
      work.records.bytes().append(kLeftRow);
      RowId(work.batch.source_number, work.batch.line(row)).pack(work.records.bytes());
      work.records.end_record();
    }
    work.keys.erase(without_key);
    sorter.add(work.keys, work.records, turn);
  });
}

uint64_t pair_off(const Lookup::Request& request, Sorter& sorter, Matches& matches) {
  std::atomic<uint64_t> matched = 0;
  Pairing::Shared shared{request, {request.left.context, 0}};
  fold_keys(sorter, Pairing(shared), [&](size_t worker, auto fold) {
    Pairing::Output out{{matches, worker}};
    fold(out);
    out.flush();
    matched += out.matched;
  });
  return matched;
}

std::unique_ptr<Lookup> Lookup::make(std::unique_ptr<KeyedRows> right, const Request& request) {
  if (const RowIndex* index = right->finish()) {
    return std::make_unique<HashLookup>(std::move(right), *index, request);
  }
  return std::make_unique<SortedLookup>(std::move(right), request);
}

}  // namespace riffle
