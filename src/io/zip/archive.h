#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "io/zip/reader.h"
#include "riffle/format/context.h"

namespace riffle::zip {

// What replacing a zip would lose, as Input::losses() has it.
inline constexpr std::string_view kOtherMembers = "the other files in its zip";

// A zip that is read like a folder. Its member 2024/jan.csv has the path NAME/2024/jan.csv.
// Thread-safe.
class Archive {
 public:
  // Null if the input is no zip, or is a document such as a workbook. Throws if it is damaged.
  static std::shared_ptr<const Archive> open(std::shared_ptr<Input> input);
  // The same for a path, once in a job. Null too for what is not a regular file.
  static std::shared_ptr<const Archive> at(const std::string& path, Context& context);

  Archive(std::shared_ptr<Input> input, const Directory& directory);

  // Its files by their names, which have / between folders and none at the start.
  [[nodiscard]] const std::map<std::string, Entry>& members() const { return members_; }
  [[nodiscard]] const std::string& name() const { return input_->name(); }

  // The member is inflated anew for each pass.
  [[nodiscard]] std::unique_ptr<Input> make_input(const std::string& member,
                                                  Context& context) const;

 private:
  std::shared_ptr<Input> input_;
  std::map<std::string, Entry> members_;
};

// For a path that leads into a zip and names a member; otherwise null.
std::unique_ptr<Input> find_member(const std::string& path, Context& context);

// Whether its name ends in .zip.
bool has_zip_name(std::string_view path);

}  // namespace riffle::zip
