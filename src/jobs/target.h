#pragma once

#include <memory>
#include <string>

#include "io/transaction.h"
#include "pipeline/table.h"

namespace riffle {

// Whether an output follows the first input where its name leaves the choice open.
enum class Style { like_input, standard };

// How an output is to be written.
struct Target {
  const Format* format;
  std::string extension;         // the one that decides the dialect
  const Source* like = nullptr;  // the source whose dialect is kept
  bool is_piece = false;         // of a split, which has at least one source
};

Target choose_target(const std::string& path, const Table& table, Style style,
                     const OutputOptions& options);

// The format that it would choose. This makes no notes.
const Format& output_format(const std::string& path, const Table& table, Style style,
                            const OutputOptions& options);

// Whether the output that these options ask for needs to know what its cells mean, and not only
// their text.
bool interprets_values(const Table& table, Style style, const OutputOptions& options);

// The extension that a source has or, as a pipe or under a wrong name, counts as having.
std::string extension_of(const Source& source);

}  // namespace riffle
