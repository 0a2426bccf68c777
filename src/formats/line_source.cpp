#include "formats/line_source.h"

#include "io/input.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle {
namespace {

// Passes over --skip, which may reach past the head.
void skip_lines(LineSource& source) {
  constexpr size_t kChunk = size_t{64} << 10;
  const uint64_t wanted = source.options.skip.value_or(0);
  if (wanted == 0) return;
  const std::unique_ptr<Stream> stream = open_text(source.input, source.options, Pass::preview);
  Bytes chunk;
  uint64_t offset = 0;
  for (bool more = true; more; offset += chunk.size()) {
    chunk.clear();
    more = read_more(*stream, kChunk, chunk);
    for (size_t end = 0; (end = chunk.view().find(source.dialect.last_of_line(), end) + 1) != 0;) {
      source.body_offset = offset + end;
      if (++source.skip == wanted) return;
    }
  }
  if (std::exchange(source.body_offset, offset) < offset) ++source.skip;
}

}  // namespace

std::string_view LineSource::find_body(const Head& head) {
  const std::string_view text = head.text();
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    fail("{} is UTF-16 text. Add --encoding utf-16.", input.name());
  }
  dialect.bom = head.bom_size > 0;
  const size_t lf = text.find('\n');
  if (dialect.cr_ends_line) {
    dialect.line_end = LineEnd::cr;
  } else if (lf != text.npos && text.substr(0, lf).ends_with('\r')) {
    dialect.line_end = LineEnd::crlf;
  }
  body_offset = head.bom_size;
  if (dialect.has_line_ends) {
    skip_lines(*this);
    trailer = options.skip_last;
  }
  return head.bytes.view().substr(std::min<uint64_t>(body_offset, head.bytes.size()));
}

BodyBlocks::BodyBlocks(const LineSource& source, const ReadRequest& request,
                       std::unique_ptr<Stream> text, Blocks::Cutter cutter,
                       std::optional<ByteRange> range)
    : blocks_(source.input, std::move(text),
              {.start = source.body_offset,
               .block_size = request.block_size,
               .max_record = source.options.max_record,
               .cutter = std::move(cutter),
               .range = range},
              source.context),
      skipped_(blocks_.starts_midway() ? 0 : source.skip) {}

bool BodyBlocks::next(Batch& batch) {
  if (!blocks_.next(batch.storage)) return false;
  batch.omitted.skipped += std::exchange(skipped_, 0);
  return true;
}

bool borrow_raw_records(const Batch& batch, Records& out) {
  if (batch.size() == 0) return true;
  const uint32_t begin = batch.storage.rows[0].raw_begin;
  uint32_t* ends = out.borrow(batch.storage.raw.data() + begin, batch.size()).data();
  uint32_t previous_end = begin;
  for (const Batch::Row& row : batch.storage.rows) {
    if (row.raw_begin != std::exchange(previous_end, row.raw_end)) {
      out.clear();
      return false;
    }
    *ends++ = row.raw_end - begin;
  }
  return true;
}

Blocks::Cutter cut_after_lines(const Dialect& dialect) {
  return [last = dialect.last_of_line()](std::string_view window, size_t) {
    return window.rfind(last) + 1;
  };
}

bool has_only_cr(const Head& head) {
  const std::string_view text = head.text();
  // An LF may follow the last byte of a head.
  return text.find('\n') == text.npos && text.find('\r') < text.size() - (head.is_whole ? 0 : 1);
}

}  // namespace riffle
