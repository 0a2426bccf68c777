#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace riffle::cli {

// Keeps a folder of similar files from filling a screen. Notes are alike if they start with an
// input's name, and what follows differs only in quoted text.
class RepeatedNotes {
 public:
  // Whether the note is to be shown, as few like it have been. If not, it is counted.
  bool admits(std::string_view note);

  // A note for each kind that was held back, in order of first appearance. It forgets them all.
  std::vector<std::string> take_summaries();

 private:
  struct Kind {
    uint64_t count = 0;
    std::string last;
  };

  std::map<std::string, size_t> numbers_;  // of kinds_, by the text that such notes share
  std::vector<Kind> kinds_;
};

}  // namespace riffle::cli
