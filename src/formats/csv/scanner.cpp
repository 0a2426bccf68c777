#include "formats/csv/scanner.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "util/strings.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/csv/scanner.cpp"
#include <hwy/foreach_target.h>

#include "simd/word-inl.h"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

// What one word of text means. Bit i stands for byte i.
struct Meaning {
  uint64_t separators;  // outside quotes: the starts of delimiters, and all bytes of line ends
  uint64_t line_ends;   // inside quotes too
  uint64_t doubled;     // the second quote of each escaped pair
  uint64_t irregular;   // where counting quotes stops being the same as parsing
};

// Where the delimiters in a word lie.
struct Delimiters {
  uint64_t starts;
  uint64_t bytes;
};

class ShortDelimiter {
 public:
  explicit ShortDelimiter(const Delimiter& delimiter) : byte_(delimiter.front()) {}

  HWY_INLINE Delimiters find(const char* word) const {
    const uint64_t bits = bits_equal(word, byte_);
    return {bits, bits};
  }

 private:
  char byte_;
};

// One of two to kWord bytes. It must be shown the words in order. Unless `kSize` is 0 that is its
// size, and the loops over its bytes unroll.
template <size_t kSize>
class LongDelimiter {
 public:
  explicit LongDelimiter(const Delimiter& delimiter) : text_(delimiter.text()) {}

  HWY_INLINE Delimiters find(const char* word) {
    uint64_t matches = bits_equal(word, text_[0]) & bits_equal(word + 1, text_[1]);
    for (size_t i = 2; i < size(); ++i) matches &= bits_equal(word + i, text_[i]);
    // Matches may overlap, as three of || do in ||||. Each round takes those that no earlier one
    // overlaps, and rules out those that they overlap.
    Delimiters found{.starts = 0, .bytes = spilled_};
    matches &= ~found.bytes;
    do {
      const uint64_t firsts = matches & ~tails_of(matches);
      found.starts |= firsts;
      found.bytes |= firsts | tails_of(firsts);
      matches &= ~found.bytes;
    } while (matches != 0);
    spilled_ = found.starts >> (kWord - 1);
    for (size_t i = 2; i < size(); ++i) spilled_ |= found.starts >> (kWord - i);
    return found;
  }

 private:
  [[nodiscard]] HWY_INLINE size_t size() const { return kSize > 0 ? kSize : text_.size(); }

  // All bytes but the first of the delimiters that start at these bits.
  [[nodiscard]] HWY_INLINE uint64_t tails_of(uint64_t starts) const {
    uint64_t tails = starts << 1;
    for (size_t i = 2; i < size(); ++i) tails |= starts << i;
    return tails;
  }

  std::string_view text_;
  uint64_t spilled_ = 0;  // the bytes of the next word that belong to a delimiter in the last
};

// Reads words in order. A quoted stretch is where an odd number of quotes have been seen, which
// holds as long as quotes open only at the start of a field and close only at its end.
//
// The usual dialect has no escape or comments, which leaves a loop that fits the registers.
template <class Finder, bool kIsUsual>
class WordReader {
 public:
  explicit WordReader(const Dialect& dialect)
      : delimiter_(dialect.delimiter),
        quote_(dialect.quote),
        escape_(dialect.escape),
        has_escape_(dialect.has_escape()),
        is_dump_(dialect.is_dump()),
        comments_(dialect.comment),
        if_quotes_(dialect.has_quote() ? ~uint64_t{0} : 0),
        if_cr_ends_(dialect.cr_ends_line ? ~uint64_t{0} : 0) {}

  // Most text has no CR, which saves a quarter of the work.
  template <bool kMayHaveCr>
  HWY_INLINE Meaning read(const char* word) {
    const uint64_t quotes = bits_equal(word, quote_) & if_quotes_;
    const uint64_t lfs = bits_equal(word, '\n');
    const uint64_t crs = kMayHaveCr ? bits_equal(word, '\r') : 0;
    const uint64_t crlfs = crs & bits_equal(word + 1, '\n');
    const uint64_t line_ends = lfs | (crs & ~crlfs & if_cr_ends_);
    const Delimiters delimiters = delimiter_.find(word);
    const uint64_t breaks = delimiters.bytes | line_ends | crlfs;

    const uint64_t quoted = prefix_xor(quotes) ^ in_quotes_;
    in_quotes_ = static_cast<uint64_t>(static_cast<int64_t>(quoted) >> 63);
    const uint64_t opening = quotes & quoted;
    const uint64_t after_closing = shift_in(quotes & ~quoted, closed_);
    const uint64_t field_starts = shift_in(breaks & ~quoted, separated_);

    uint64_t irregular =
        (opening & ~(field_starts | after_closing)) | (after_closing & ~(breaks | quotes));
    if (!kIsUsual && has_escape_) {
      // A dump has many escapes, and only one before a break can move a field's end.
      const uint64_t escapes = bits_equal(word, escape_);
      irregular |= is_dump_ ? shift_in(escapes, escaped_) & breaks : escapes;
    }
    for (const std::string& comment : comments_.first(kIsUsual ? 0 : comments_.size())) {
      irregular |= bits_equal(word, comment[0]) & field_starts;
    }
    return {.separators = (delimiters.starts | line_ends | crlfs) & ~quoted,
            .line_ends = line_ends,
            .doubled = opening & after_closing,
            .irregular = irregular};
  }

 private:
  // Moves each bit to the byte after it, across words.
  static HWY_INLINE uint64_t shift_in(uint64_t bits, uint64_t& carry) {
    return bits << 1 | std::exchange(carry, bits >> 63);
  }

  Finder delimiter_;
  char quote_, escape_;
  bool has_escape_, is_dump_;
  std::span<const std::string> comments_;
  uint64_t if_quotes_, if_cr_ends_;
  uint64_t in_quotes_ = 0, closed_ = 0, escaped_ = 0, separated_ = 1;
};

// A few kilobytes of text, taken in three short loops: to masks, to positions, to rows. None has a
// branch that depends on the length of a field or a record, which could not be predicted.
class Stretch {
 public:
  static constexpr uint32_t kWords = 64;
  static constexpr uint32_t kSize = kWords * kWord;

  // Returns false if it stopped at an irregular byte, or at the end of the text.
  template <bool kMayHaveCr, class Reader>
  bool read(Batch::Storage& block, uint32_t start, Reader& shared_reader) {
    Reader reader = shared_reader;  // a local one stays in registers
    const char* const text = block.raw.data() + start;
    const size_t size = block.raw.size() - start;
    uint64_t doubled = 0;
    uint64_t irregular = 0;
    uint32_t count = 0;
    const size_t most = std::min<size_t>(kWords, size / kWord + 1);
    for (; count < most && irregular == 0; ++count) {
      const Meaning word = reader.template read<kMayHaveCr>(text + count * kWord);
      irregular = word.irregular;
      words_[count].separators = word.separators;
      words_[count].line_ends = word.line_ends;
      doubled |= word.doubled;
    }
    if (count * kWord > size) irregular |= uint64_t{1} << size % kWord;
    words_[count - 1].separators &= below_lowest(irregular);
    block.has_escapes |= doubled != 0;
    shared_reader = reader;
    start_ = start;
    word_count_ = count;
    return irregular == 0;
  }

  // Adds the bounds, and notes where records end. `lines` counts line ends.
  void locate(Buffer<uint32_t>& bounds, uint32_t gap, uint32_t& lines) {
    uint32_t* bound = bounds.room(kSize + kWord);
    const uint32_t* const first_bound = bounds.data();
    uint32_t* end = ends_.data();
    uint32_t line = lines;
    const uint32_t first_after = start_ + gap;
    for (uint32_t i = 0, count = word_count_; i < count; ++i) {
      Word& word = words_[i];
      const uint64_t separators = word.separators;
      const uint64_t line_ends = word.line_ends;
      word.bounds_before = static_cast<uint32_t>(bound - first_bound);
      word.lines_before = line;
      line += count_bits(line_ends);
      bound = write_positions<8>(separators, first_after + i * kStep, bound);
      end = write_positions<2>(separators & line_ends, i * kStep, end);
    }
    bounds.set_end(bound);
    end_count_ = static_cast<size_t>(end - ends_.data());
    lines = line;
  }

  // Adds the rows that end here. `open` is the row that has begun, before and after.
  template <bool kMayHaveCr>
  void add_rows(Batch::Storage& block, Batch::Row& open) const {
    const char* const text = block.raw.data();
    Batch::Row* row = block.rows.room(end_count_);
    uint32_t first = open.first;
    uint32_t line = open.line;
    uint32_t begin = open.raw_begin;
    for (const uint32_t at : std::span(ends_.data(), end_count_)) {
      const Word& word = words_[at / kWord];
      const uint64_t before = (uint64_t{1} << at % kWord) - 1;
      const uint32_t next_first = word.bounds_before + count_bits(word.separators & before);
      const uint32_t last = start_ + at;
      const bool is_crlf =
          kMayHaveCr && last > begin && text[last - 1] == '\r' && text[last] == '\n';
      *row++ = {first, next_first - first - (is_crlf ? 1 : 0), line, begin, last + 1};
      first = next_first;
      line = word.lines_before + count_bits(word.line_ends & before) + 1;
      begin = last + 1;
    }
    block.rows.set_end(row);
    open = {.first = first, .line = line, .raw_begin = begin};
  }

 private:
  static constexpr uint32_t kStep = kWord;

  struct Word {
    uint64_t separators;
    uint64_t line_ends;
    uint32_t bounds_before;
    uint32_t lines_before;
  };

  uint32_t start_;
  uint32_t word_count_;
  size_t end_count_;
  std::array<Word, kWords> words_;
  std::array<uint32_t, kSize + kWord> ends_;
};

template <class Finder, bool kIsUsual = false, bool kMayHaveCr = true>
HWY_NOINLINE void scan_with(Batch::Storage& block, const Dialect& dialect, csv::Scan& scan) {
  WordReader<Finder, kIsUsual> reader(dialect);
  Stretch stretch;
  Batch::Row open{.first = static_cast<uint32_t>(block.bounds.size() - 1),
                  .line = scan.lines,
                  .raw_begin = scan.consumed};
  uint32_t lines = scan.lines;
  bool goes_on = true;
  for (uint32_t at = scan.consumed; goes_on; at += Stretch::kSize) {
    goes_on = stretch.read<kMayHaveCr>(block, at, reader);
    stretch.locate(block.bounds, dialect.delimiter.size(), lines);
    stretch.add_rows<kMayHaveCr>(block, open);
  }
  block.bounds.resize(open.first + 1);
  scan.consumed = open.raw_begin;
  scan.lines = open.line;
}

// A line end is shorter than a long delimiter, so the bound after a row's last field is not where
// the next row starts. This gives each row from `first_row` on a first bound of its own.
void separate_rows(Batch::Storage& block, size_t first_row) {
  size_t shift = block.rows.size() - first_row;
  block.bounds.resize(block.bounds.size() + shift);
  uint32_t* const bounds = block.bounds.data();
  bounds[block.bounds.size() - 1] = block.rows.back().raw_end;
  while (shift-- > 0) {
    Batch::Row& row = block.rows[first_row + shift];
    std::memmove(bounds + row.first + shift, bounds + row.first, (row.count + 1) * sizeof *bounds);
    row.first += static_cast<uint32_t>(shift);
    bounds[row.first] = row.raw_begin;
  }
}

}  // namespace

// Scans on from `scan.consumed`, and stops before the first record that is irregular or unfinished.
void scan_regular(Batch::Storage& block, const Dialect& dialect, bool has_cr, csv::Scan& scan) {
  const bool is_usual = !dialect.has_escape() && dialect.comment.empty();
  const size_t size = dialect.delimiter.size();
  if (size == 1 && is_usual && !has_cr) {
    return scan_with<ShortDelimiter, true, false>(block, dialect, scan);
  }
  if (size == 1) {
    return is_usual ? scan_with<ShortDelimiter, true>(block, dialect, scan)
                    : scan_with<ShortDelimiter>(block, dialect, scan);
  }
  const size_t first_row = block.rows.size();
  if (is_usual && size == 2) {
    scan_with<LongDelimiter<2>, true>(block, dialect, scan);
  } else if (is_usual && size == 3) {
    scan_with<LongDelimiter<3>, true>(block, dialect, scan);
  } else {
    scan_with<LongDelimiter<0>>(block, dialect, scan);
  }
  if (block.rows.size() > first_row) separate_rows(block, first_row);
}

}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {

HWY_EXPORT(scan_regular);

namespace csv {
namespace {

// Returns false if the record needs bytes that the block lacks.
bool scan_one(Batch::Storage& block, const Dialect& dialect, Scan& scan) {
  const auto first = static_cast<uint32_t>(block.bounds.size() - 1);
  const ParsedRecord record = parse_record(block.raw.view(), scan.consumed, dialect, block.bounds);
  if (!record.has_line_end && !block.is_last) return false;
  if (record.oddity != Oddity::none) scan.oddities.emplace_back(block.rows.size(), record.oddity);
  const auto end = static_cast<uint32_t>(record.end);
  block.rows.push_back({first, record.fields, scan.lines, scan.consumed, end});
  block.has_escapes |= record.has_escapes;
  scan.consumed = end;
  scan.lines += record.lines;
  return true;
}

// The end of the last line in `text`; 0 if there is none. A final CR may be half of a CRLF.
size_t after_last_line(std::string_view text, const Dialect& dialect) {
  if (!dialect.cr_ends_line) return text.rfind('\n') + 1;
  if (text.ends_with('\r')) text.remove_suffix(1);
  return text.find_last_of("\r\n") + 1;
}

// The last line end, of those up to `last_line`, that has no backslash before it.
size_t after_last_dumped_record(std::string_view text, size_t last_line) {
  size_t cut = last_line;
  while (text.substr(0, cut).ends_with("\\\n")) cut = text.rfind('\n', cut - 2) + 1;
  return cut > 0 ? cut : last_line;
}

// Where the field seems to open in whose quotes `text` ends; npos if it seems to end outside.
size_t likely_open_quote(std::string_view text, const Dialect& dialect) {
  const auto is_break = [&](char c) { return dialect.delimiter.holds(c) || is_line_end(c); };
  for (size_t last = text.rfind(dialect.quote); last != text.npos && last > 0;) {
    const size_t before = text.find_last_not_of(dialect.quote, last);
    if (before == text.npos) break;
    if ((last - before) % 2 == 1) {
      return is_break(text[before]) && !is_break(text[last + 1]) ? before + 1 : text.npos;
    }
    last = text.rfind(dialect.quote, before);
  }
  return text.npos;
}

}  // namespace

Scan scan(Batch::Storage& block, const Dialect& dialect) {
  block.dialect = &dialect;
  block.has_escapes = dialect.space_after_delimiter || dialect.is_dump();
  block.rows.clear();
  block.bounds.resize(1);
  const size_t look_ahead = dialect.delimiter.size();
  std::fill_n(block.raw.room(look_ahead), kPadding + look_ahead, '\0');
  // A run of spaces as one delimiter is beyond the scanner, and so is one longer than its words.
  const bool can_scan = (!dialect.space_after_delimiter || dialect.delimiter.front() != ' ') &&
                        look_ahead <= kPadding;
  const bool has_cr = block.raw.view().find('\r') != std::string_view::npos;
  Scan scan;
  do {
    if (can_scan) HWY_DYNAMIC_DISPATCH(scan_regular)(block, dialect, has_cr, scan);
  } while (scan.consumed < block.raw.size() && scan_one(block, dialect, scan));
  return scan;
}

size_t likely_record_end(std::string_view window, const Dialect& dialect) {
  constexpr size_t kLookBack = 4096;
  const size_t last_line = after_last_line(window, dialect);
  if (dialect.is_dump()) return after_last_dumped_record(window, last_line);
  if (!dialect.has_quote()) return last_line;
  for (size_t cut = last_line; cut > 0;) {
    const size_t from = cut - std::min(cut, kLookBack);
    const size_t open = likely_open_quote(window.substr(from, cut - from), dialect);
    if (open == window.npos) return cut;
    cut = after_last_line(window.substr(0, from + open + 1), dialect);
  }
  return last_line;
}

}  // namespace csv
}  // namespace riffle
#endif
