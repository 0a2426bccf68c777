#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/fixed/byte_classes.h"
#include "formats/fixed/mainframe/decoding_plan.h"
#include "formats/fixed/mainframe/platform.h"
#include "riffle/format/batch.h"

namespace riffle::fixed {

// Decodes the records of one block, which lies in a Buffer.
class FieldDecoder {
 public:
  // Where the cells of a row go. The text has the plan's room.
  struct Cells {
    const char* base;  // from which the bounds count
    char* text;
    uint32_t* bounds;
    Batch::Tag* tags;
  };

  // The arguments outlive the decoder.
  FieldDecoder(const DecodingPlan& plan, const Platform& platform, const InputOptions& options,
               std::string_view block);

  // The block with each ASCII character as such.
  [[nodiscard]] std::string_view ascii() const { return ascii_; }
  [[nodiscard]] bool is_blank(uint32_t begin, uint32_t end) const {
    return classes_.filled.first(begin, end) == end;
  }

  // Writes the cells of the record from `begin` up to `end`, each with a comma after it, and moves
  // `cells.text` past them. If it returns false the record is bad, and its bad values are spelled
  // so that no filter can take them for good ones.
  bool decode(uint32_t begin, uint32_t end, Cells& cells);

  // After decode() has failed. It has no reason if the record ends before a column does.
  [[nodiscard]] Complaint complaint() const;

 private:
  using Slot = DecodingPlan::Slot;

  // A field that did not decode.
  struct Failure {
    const Slot* slot = nullptr;
    uint32_t at = 0;
    std::optional<int64_t> count;  // if that is the fault
  };

  // What the fields of one record or element have met so far.
  struct Progress {
    void start(const DecodingPlan& plan) {
      failed.clear();
      causes.clear();
      shifts.resize(plan.slots.size());
    }
    // The bytes that tables before a place have left unused.
    [[nodiscard]] uint32_t shift(std::optional<size_t> follows) const {
      return follows ? shifts[*follows] : 0;
    }

    std::vector<size_t> failed;    // fields
    std::vector<Failure> causes;   // for each of those; it may lie in an element of the field
    std::vector<uint32_t> shifts;  // for each table: those at its end
  };

  enum class Mode : uint8_t {
    strict,    // text with control characters is no text, where it overlays a binary field
    lenient,   // it is, as nothing else decodes
    spelling,  // the record is bad
  };

  bool decode_usual(uint32_t begin, Cells& cells);
  bool decode_any(uint32_t begin, Cells& cells);
  char* write_field(const Slot& slot, size_t index, uint32_t base, Progress& progress, char* to,
                    Kind& kind);
  char* write_value(const Slot& slot, uint32_t at, uint32_t length, char* to, Kind& kind);
  char* write_any_text(const Slot& slot, uint32_t at, uint32_t length, char* to, Kind& kind);
  char* write_table(const Slot& slot, uint32_t at, uint32_t& unused, char* to);
  char* write_element(const Slot& table, uint32_t& at, char* to);
  char* write_json(Kind kind, char* begin, char* end);
  bool are_all_excused(const Area& area, const Progress& progress);

  const DecodingPlan& plan_;
  const CodePage& page_;
  const InputOptions& options_;
  std::string_view block_;
  std::string_view ascii_;
  const ByteClasses& classes_;

  uint32_t end_ = 0;  // of the present record
  Mode mode_ = Mode::strict;
  std::deque<Progress> progress_;  // by depth
  size_t depth_ = 0;
  std::vector<int64_t> counts_;  // by counter
  Failure failure_;              // the latest
  Bytes scratch_;
};

}  // namespace riffle::fixed
