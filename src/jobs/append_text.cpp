#include "jobs/append_text.h"

#include <algorithm>
#include <cstring>

#include "finder/footer.h"
#include "formats/csv/landmarks.h"
#include "formats/csv/parser.h"
#include "io/input.h"
#include "io/text_stream.h"
#include "io/transcoder.h"
#include "pipeline/feed.h"
#include "pipeline/ledger.h"
#include "riffle/text.h"
#include "table/utf8.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle {
namespace {

// Decoded records are UTF-8, and the file that they join may be in the encoding that they left.
void refuse_mixed_encodings(const Source& old, const JobOptions& options) {
  if (options.input.encoding.empty() || !options.output.encoding.empty()) return;
  const Head head(old.input, {});
  const std::string_view text = head.text();
  if (is_utf8(head.is_whole ? text : text.substr(0, text.find_last_of("\r\n") + 1))) return;
  fail_at(
      {old.input.name()},
      "cannot append UTF-8 to {}, which is not UTF-8. Name its encoding, as in --out-encoding {}.",
      old.input.name(), printable(options.input.encoding));
}

// Whether a quote may be open after `text`, if one `may_be_open` before it. Most last quotes follow
// a value's own text, so they open nothing, and the file need not be parsed.
bool may_leave_quote_open(std::string_view text, const Dialect& dialect, bool may_be_open) {
  const auto* quote = static_cast<const char*>(memrchr(text.data(), dialect.quote, text.size()));
  if (quote == nullptr) return may_be_open;
  if (quote == text.data()) return true;
  const char before = quote[-1];
  return before <= ' ' || !is_ascii(before) || dialect.delimiter.holds(before) ||
         before == dialect.quote || before == dialect.escape;
}

void refuse_open_quote(const Table& existing) {
  const Source& source = existing.source(0);
  const Gate gate;
  read_all(existing, Pass::preview, "examining", [&](Work& work, Turn& turn) {
    turn.in_order(gate, [&] {
      for (const Fault& fault : work.batch.faults) {
        csv::RecordCursor cursor(fault.record, source.dialect);
        const bool is_open = cursor.next() && cursor.record().oddity == csv::Oddity::unclosed_quote;
        if (!is_open && !fault.fatal) continue;
        fail_at({source.input.name(), fault.line}, "cannot append to {}: {}",
                source.locate(fault.line, ""),
                is_open ? "a quote opens here and never closes, so it would swallow the new "
                          "records. Close it."
                        : fault.reason);
      }
    });
    return true;
  });
}

// Below new records, a total would be a record too. `ending` is the last of the file's bytes.
void refuse_footer(const Table& existing, std::string_view ending) {
  const Source& source = existing.source(0);
  if (!source.format.traits.delimited || source.schema.size() < 2) return;
  if (existing.options.encoding.empty() && !csv::may_end_in_footer(ending, source.dialect)) return;
  read_all(existing, Pass::preview, "examining", [](Work& work, Turn&) {
    for (const Fault& fault : work.batch.faults) {
      if (fault.fatal) refuse_fault(work.batch.source(), fault);
    }
    return true;
  });
  if (std::ranges::count(source.input.losses(), finder::kFooterLoss) == 0) return;
  fail_at(
      {source.input.name()},
      "cannot append to {}, as it ends in a total or in notes. Convert it to a file without them, "
      "or add --keep-footer to take them for records.",
      source.input.name());
}

void copy_bytes(Input& input, Sink& sink, Context& context) {
  const std::unique_ptr<Stream> stream = input.open(Pass::last);
  context.begin_phase("copying", input.status().size);
  Bytes block;
  Turn alone;
  for (bool more = true; more; block.clear()) {
    more = read_more(*stream, context.budget().block_size, block);
    sink.write(block.view(), alone);
  }
}

}  // namespace

void copy_for_append(const Table& existing, Sink& sink, const JobOptions& options) {
  const Source& source = existing.source(0);
  Context& context = existing.context;
  if (source.has_binary_records) return copy_bytes(source.input, sink, context);
  constexpr size_t kTail = 16;  // holds a line end and a Ctrl-Z in any encoding
  constexpr size_t kEnding = 4096;
  const std::string& encoding = options.output.encoding;
  std::optional<Transcoder> transcoder;
  if (!encoding.empty()) transcoder = Transcoder::to(encoding);
  const auto encoded = [&](std::string_view text) {
    return transcoder ? transcoder->converted(text) : std::string(text);
  };

  refuse_mixed_encodings(source, options);
  const std::unique_ptr<Stream> stream = source.input.open(Pass::last);
  context.begin_phase("copying", source.input.status().size);
  Bytes block;
  bool more = read_more(*stream, kTail, block);
  if (transcoder && !block.view().starts_with(transcoder->preamble())) {
    fail_at({source.input.name()},
            "cannot append to {}, as its byte order is in doubt. Name it, as in --out-encoding "
            "utf-16be.",
            source.input.name());
  }
  const bool has_quotes = source.format.traits.delimited && source.dialect.has_quote();
  bool may_be_in_quote = false;
  const auto follow_quotes = [&] {
    may_be_in_quote =
        has_quotes &&
        (transcoder || may_leave_quote_open(block.view(), source.dialect, may_be_in_quote));
  };
  follow_quotes();
  std::string ending(block.view());
  Turn alone;
  while (more) {
    more = read_more(*stream, context.budget().block_size, block);
    follow_quotes();
    ending += block.view().substr(std::max(kTail, block.size() - std::min(block.size(), kEnding)));
    ending.erase(0, ending.size() - std::min(ending.size(), kEnding));
    sink.write(block.view().substr(0, block.size() - kTail), alone);
    std::memmove(block.data(), block.end() - kTail, kTail);
    block.resize(kTail);
  }
  if (may_be_in_quote) refuse_open_quote(existing);
  refuse_footer(existing, ending);

  std::string_view tail = block.view();
  const auto remove = [&](std::string_view text) {
    const std::string suffix = encoded(text);
    if (tail.ends_with(suffix)) tail.remove_suffix(suffix.size());
  };
  if (!source.format.traits.verbatim) remove({&kEndOfDosFile, 1});
  if (!source.dialect.has_line_ends) {
    remove("\n");
    remove("\r");
  }
  sink.write(tail, alone);
  const bool ends_line = tail.ends_with(encoded("\n")) || tail.ends_with(encoded("\r")) ||
                         (transcoder && is_ebcdic(encoding) && tail.ends_with(encoded(kNextLine)));
  if (source.dialect.has_line_ends && !ends_line)
    sink.write(encoded(spelling(source.dialect.line_end)), alone);
}

}  // namespace riffle
