#include "formats/fixed/copybook/copybook.h"

#include <vector>

#include "formats/fixed/copybook/items.h"
#include "formats/fixed/copybook/placement.h"
#include "formats/fixed/copybook/sentences.h"
#include "util/fail.h"

namespace riffle::fixed::copybook {
namespace {

// Nothing marks the form of a source, so it has the one in which it makes sense. Free form comes
// first, as it ignores no text, and so fails on any sequence number or identification.
std::optional<std::vector<Item>> parse_either_form(std::string_view source,
                                                   std::optional<char> decimal_mark) {
  std::optional<Refusal> furthest;
  for (const Form form : {Form::free, Form::fixed}) {
    if (form == Form::fixed && !may_be_fixed(source)) break;
    const std::vector<Sentence> sentences = read_sentences(source, form);
    if (!describes_data(sentences)) continue;
    try {
      return parse_records(sentences, decimal_mark);
    } catch (const Refusal& refusal) {
      if (!furthest || refusal.line >= furthest->line) furthest = refusal;
    }
  }
  if (furthest) throw Refusal(*furthest);
  return std::nullopt;
}

}  // namespace

std::optional<Layout> read_copybook(std::string_view source, const std::string& path,
                                    const InputOptions& options) {
  try {
    const auto records = parse_either_form(source, options.decimal_mark);
    if (!records) return std::nullopt;
    Layout layout = records->empty() ? Layout() : place_records(*records, path, options.max_record);
    if (layout.fields.empty())
      fail_at({path}, "{} describes no named item in a record. Name one.", path);
    return layout;
  } catch (const Refusal& refusal) {
    fail_at({path, refusal.line}, "{}, line {}: {}", path, refusal.line, refusal.reason);
  }
}

}  // namespace riffle::fixed::copybook
