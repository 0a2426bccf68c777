#include "formats/fixed/mainframe/source.h"

#include <algorithm>
#include <deque>
#include <functional>

#include "formats/fixed/mainframe/evidence.h"
#include "formats/fixed/mainframe/reader.h"
#include "formats/fixed/streams.h"
#include "io/text_stream.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle::fixed {
namespace {

// Thousands of inputs may share one.
const Platform& shared_platform(const InputOptions& options, Context& context) {
  const std::string key = fmt::format(
      "platform {} {} {}", options.floats ? static_cast<int>(*options.floats) : -1,
      options.byte_order ? static_cast<int>(*options.byte_order) : -1, options.encoding);
  return context.once(key, [&] { return Platform(options.encoding, options, context); });
}

}  // namespace

MainframeSource::MainframeSource(const Format& format, Input& input, const Layout& layout,
                                 const InputOptions& options, Context& context)
    : DivisibleLineSource(format, input, options, context),
      layout(layout),
      platform(shared_platform(options, context)),
      framing(Framing::Style::back_to_back, layout) {
  if (options.widths == InputOptions::Widths::characters)
    fail_usage("the lengths of {} count bytes. Leave out --widths.", options.layout);
  note_byte_order(layout, platform, options, context);
  schema = layout.columns_as_read();
  has_binary_records = true;
  dialect.has_line_ends = false;

  // The head must reach past two line ends.
  const Head head(input, {}, std::max(Head::kSize, 2 * (size_t{layout.length} + 2)));
  const bool is_text = layout.is_text() && !options.rdw;
  if (is_text && !platform.page.is_ebcdic()) body_offset = head.bom_size;
  const std::string_view body = head.bytes.view().substr(body_offset);
  framing = Framing::detect(body, head.is_whole, layout, platform.page, options);
  if (!platform.page.is_ebcdic()) {
    const std::vector<std::string_view> records = first_records(body, framing);
    if (options.encoding.empty() && look_like_ebcdic(records, layout)) {
      fail_at({input.name()},
              "{} is not UTF-8, and is padded as EBCDIC is. Name its code page, as in --encoding "
              "cp037.",
              input.name());
    }
    signs = usual_signs(records, layout, platform);
  }
  skip_records();
}

std::unique_ptr<ByteRangeReader> MainframeSource::open_range(const ReadRequest& request,
                                                             std::optional<ByteRange> range) const {
  return make_mainframe_reader(*this, request, range);
}

bool MainframeSource::is_divisible() const {
  return open_body(Pass::preview)->extent().has_value();
}

std::string MainframeSource::show_record(std::string_view raw) const {
  const std::string_view body = framing.body_of(raw);
  if (layout.is_text()) {
    std::string text(CodePage::kGrowth * body.size(), '\0');
    if (const char* end = platform.page.decode(body, text.data())) return {text.c_str(), end};
  }
  return in_hexadecimal(body);
}

std::unique_ptr<Stream> MainframeSource::open_body(Pass pass) const {
  std::unique_ptr<Stream> stream = input.open(pass);
  if (body_end_) stream = first_bytes_of(std::move(stream), *body_end_);
  return framing.can_cut_anywhere() ? std::move(stream) : read_serially(std::move(stream));
}

BodyBlocks MainframeSource::blocks(const ReadRequest& request,
                                   std::optional<ByteRange> range) const {
  return {*this, request, open_body(request.pass), std::bind_front(&Framing::last_end, &framing),
          range};
}

void MainframeSource::load(BodyBlocks& blocks, Batch& batch, Buffer<uint32_t>& starts) const {
  blocks.load(batch);
  Bytes& raw = batch.storage.raw;
  framing.find_starts(raw.view(), batch.storage.is_last, starts);
  if (!batch.storage.is_last || raw.empty()) return;
  const uint32_t last = starts[starts.size() - 2];
  const std::string_view frame = raw.view().substr(last);
  if (framing.is_complete(frame)) return;
  if (without_final_marks(frame, platform.page).empty()) {
    raw.resize(last);
    starts.resize(starts.size() - 1);
  } else if (framing.style() == Framing::Style::lines && frame.ends_with(kEndOfDosFile) &&
             (frame.size() > layout.length || layout.is_text())) {
    raw.resize(--starts[starts.size() - 1]);
  }
}

bool MainframeSource::ends_cleanly() const {
  BodyBlocks all = blocks({.pass = Pass::preview, .block_size = context.budget().block_size});
  Buffer<uint32_t> starts;
  for (Batch batch; all.next(batch); batch.storage.raw.clear()) {
    all.load(batch);
    const std::string_view block = batch.storage.raw.view();
    framing.find_starts(block, batch.storage.is_last, starts);
    if (!block.empty() && !framing.is_complete(block.substr(starts[starts.size() - 2])))
      return false;
  }
  return true;
}

// Padding may follow the trailer.
bool MainframeSource::is_padding(std::string_view frame) const {
  const std::string blanks = {platform.page.byte_of(' '), '\0'};
  const std::string_view body = framing.body_of(frame);
  return (layout.is_text() || body.size() != layout.length) &&
         body.find_first_not_of(blanks) == body.npos;
}

void MainframeSource::skip_records() {
  const uint64_t wanted = options.skip.value_or(0);
  if (wanted == 0 && options.skip_last == 0) return;
  BodyBlocks all = blocks({.pass = Pass::preview, .block_size = context.budget().block_size});
  std::deque<uint64_t> last_starts;
  Buffer<uint32_t> starts;
  for (Batch batch; (skip < wanted || options.skip_last > 0) && all.next(batch);
       batch.storage.raw.clear()) {
    load(all, batch, starts);
    const Batch::Storage& block = batch.storage;
    for (size_t i = 0; i + 1 < starts.size(); ++i) {
      const std::string_view frame = block.raw.view().substr(starts[i], starts[i + 1] - starts[i]);
      // The reader must come upon it.
      if (framing.is_broken(frame)) return;
      if (skip < wanted) {
        ++skip;
        body_offset = block.offset + starts[i + 1];
      } else if (!is_padding(frame)) {
        last_starts.push_back(block.offset + starts[i]);
        if (last_starts.size() > options.skip_last) last_starts.pop_front();
      }
    }
  }
  trailer_records = last_starts.size();
  if (trailer_records > 0) body_end_ = last_starts.front();
}

std::string in_hexadecimal(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string text;
  text.reserve(2 * bytes.size());
  for (const char byte : bytes) {
    text += kDigits[byte >> 4 & 0xF];
    text += kDigits[byte & 0xF];
  }
  return text;
}

}  // namespace riffle::fixed
