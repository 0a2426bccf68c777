#pragma once

#include <span>
#include <string>
#include <vector>

#include "riffle/format/context.h"
#include "table/names.h"

namespace riffle {

// What --rename does to the columns of each input.
class Renaming {
 public:
  // Throws a usage Error unless each item of the lists is OLD=NEW.
  explicit Renaming(std::span<const std::string> lists);

  // All names change at once, so two can be swapped. Throws if a new name is taken.
  Schema apply(Schema schema, const std::string& input);

  // After the last apply(): an old name that no input had is an error, or gets a note if the table
  // has the new one already. It is enough that the job's `other` table had it.
  void check(const Schema& columns, Context& context, const Renaming* other) const;

 private:
  struct Rule {
    std::string from;
    std::string to;
    bool has_applied = false;
  };

  std::vector<Rule> rules_;
};

}  // namespace riffle
