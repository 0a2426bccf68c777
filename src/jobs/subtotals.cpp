#include "jobs/subtotals.h"

#include "util/fail.h"
#include "util/strings.h"

namespace riffle {

void refuse_subtotals(const Job& job) {
  if (!job.options.shape.where.empty()) return;
  for (size_t i = 0; i < job.table.source_count(); ++i) {
    const Source& source = job.table.source(i);
    if (source.subtotal.empty()) continue;
    fail_at({source.input.name()},
            "{} has subtotals among its records, such as {}, which a sum would count twice. Leave "
            "them out with --where, or count them as records with --keep-footer.",
            source.input.name(), shown(source.subtotal));
  }
}

}  // namespace riffle
