#pragma once

#include <vector>

#include "pipeline/feed.h"
#include "sort/deduplicator.h"
#include "sort/keys.h"
#include "sort/ordering.h"
#include "util/parallel.h"

namespace riffle {

// The far end of a sort or a merge: drops duplicates if asked, and writes the rest.
class SortedOutput {
 public:
  SortedOutput(const Keys& keys, bool unique, Writer& writer, size_t threads);

  // The values to sort for prepared work: its records, each after its identity if one is needed.
  const Records& values(const Work& work, size_t worker);

  [[nodiscard]] SortedConsumer consumer();
  [[nodiscard]] uint64_t duplicates() const { return deduplicator_.dropped(); }

 private:
  void write(Items& sorted, Turn& turn);

  const Keys& keys_;
  bool unique_;
  bool has_identity_;
  Writer& writer_;
  std::vector<PerWorker<Records>> values_;
  std::vector<PerWorker<Records>> sorted_;
  Deduplicator deduplicator_;
};

}  // namespace riffle
