#include "jobs/subtotals.h"

#include "finder/subtotals.h"
#include "riffle/format.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle {

void refuse_subtotals(const Batch& batch) {
  const Source& source = batch.source();
  const auto* const table = dynamic_cast<const finder::FoundTable*>(&source);
  const auto found = table != nullptr ? table->subtotals.find_first(batch) : std::nullopt;
  if (!found) return;
  const uint64_t line = batch.line(found->row);
  fail_at({source.input.name(), line},
          "{}: {} is a subtotal, whose records would be counted twice. Leave all subtotals out "
          "with --where, or count them as records with --keep-footer.",
          source.locate(line, ""), shown(found->label));
}

}  // namespace riffle
